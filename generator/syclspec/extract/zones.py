"""Which sections of a spec are normative."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from syclspec.asciidoc import Paragraph, Section


class Zone(Enum):
    NORMATIVE = auto()
    OVERVIEW = auto()  # older specs declare things here; newer ones only illustrate
    EXAMPLES = auto()
    INFORMATIVE = auto()


@dataclass(frozen=True, eq=False)
class Place:
    """A section, as the things within it see it."""

    heading: str
    zone: Zone
    parent: "Place | None" = None

    def outwards(self) -> list["Place"]:
        return [self, *(self.parent.outwards() if self.parent else [])]


_NUMBERING = re.compile(r"^(appendix( \w)?\W+|[\d.]+\s+)")
_EXAMPLES = re.compile(r"\bexamples?\b|\bsample (code|usage|program)|^(code )?samples?$|^usage$")
_INFORMATIVE = re.compile(
    r"""^((open|known|resolved|unresolved|outstanding)\ )?(issues|questions)\b
    |^(notice|contacts?|contributors?|acknowledge?ments?|status|dependencies|references|glossary
        |rationale|faq|to-?do(\ list)?|end\ matter|changelog|implementation|backend\ support\ status)$
    |\brevision\ history|^(version|change|document)\ history|\bnon-?normative|\binformative\b
    |^future\b|\bfuture\ (direction|work|extension|consideration|plan|improvement|feature)
    |\bimplementation\ (note|detail|status|limitation|consideration|guid|strateg|in\b|sketch)
    |\b(possible|sample|reference|prototype)\ implementation|\bnotes?\ (for|to|on)\ implement
    |^design\ (consideration|note|decision|rationale|discussion|alternative)|^alternatives?\b
    |\balternatives?\ considered""",
    re.VERBOSE,
)
_OVERVIEW = re.compile(r"^(overview|introduction|motivation|background|goals|abstract|summary)$")
_DISCLAIMER = re.compile(
    r"^(note: )?(this|the (contents? of|information in) this|the following) "
    r"(non-?normative|((sub-?)?section|appendix) (is|are) (non-?normative|informative|not normative))"
)


def place_of(section: Section, parent: Place) -> Place:
    heading = section.heading.plain
    return Place(heading, _zone(section, heading, parent), parent)


def _zone(section: Section, heading: str, parent: Place) -> Zone:
    words = _NUMBERING.sub("", heading.lower()).strip(" :.#")
    prose = re.sub(r"`[^`]*`", "", words)
    if parent.zone is Zone.INFORMATIVE:
        return parent.zone
    if parent.zone is Zone.EXAMPLES or _EXAMPLES.search(prose):
        return Zone.EXAMPLES
    first = section.blocks[0] if section.blocks else None
    opening = first.text.plain.lower() if isinstance(first, Paragraph) else ""
    if _INFORMATIVE.search(prose) or _DISCLAIMER.match(opening):
        return Zone.INFORMATIVE
    if parent.parent is None and _OVERVIEW.match(words):
        return Zone.OVERVIEW
    return parent.zone
