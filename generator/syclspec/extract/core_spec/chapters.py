"""The numbers of the core specification's sections, and which of them declare API."""

import re
from collections import Counter
from string import ascii_uppercase

from syclspec.asciidoc import Section
from syclspec.extract.sections import Place, Zone

_DECLARES = re.compile(
    r"programming interface|architecture|information descriptors|device compiler", re.IGNORECASE
)
_BACKEND = re.compile(r"(\w+) backend specification", re.IGNORECASE)
_EXAMPLES = re.compile(r"examples?( usage)?", re.IGNORECASE)
_UNNUMBERED = {"preface", "abstract", "dedication", "glossary", "bibliography", "colophon", "index"}


class Outline:
    """Gives each section its place, when called for them in order."""

    def __init__(self) -> None:
        self._counts: Counter[Place] = Counter()
        self._appendices = iter(ascii_uppercase)

    def __call__(self, section: Section, parent: Place) -> Place:
        heading = section.heading.plain
        if parent.parent is None:
            declares = _DECLARES.search(heading) or _BACKEND.fullmatch(heading)
            zone = Zone.NORMATIVE if declares else Zone.INFORMATIVE
        elif parent.zone is Zone.NORMATIVE and _EXAMPLES.fullmatch(heading):
            zone = Zone.EXAMPLES
        else:
            zone = parent.zone
        return Place(heading, zone, parent, self._number(section, parent))

    def _number(self, section: Section, parent: Place) -> str:
        if section.style == "appendix":
            return f"{next(self._appendices, '')}."
        if section.style in _UNNUMBERED or (parent.parent and not parent.number):
            return ""
        self._counts[parent] += 1
        return f"{parent.number}{self._counts[parent]}."


def chapter_of(place: Place) -> str:
    return place.outwards()[-2].heading if place.parent else ""


def backend_of(place: Place) -> str:
    """ "opencl" within that backend's specification."""
    match = _BACKEND.fullmatch(chapter_of(place))
    return match[1].lower() if match else ""


def is_reference(place: Place) -> bool:
    """Whether blocks and tables declare here. Elsewhere only the synopsis headers do."""
    return "programming interface" in chapter_of(place).lower() or bool(backend_of(place))
