"""Which sections of a spec are normative."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from syclspec.asciidoc import Paragraph, Section, Table
from syclspec.extract.clauses import read_label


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
    number: str = ""  # "4.6.5.", where the document numbers its sections

    @property
    def section(self) -> str:
        return f"{self.number} {self.heading}".replace("`", "").strip()

    def outwards(self) -> list["Place"]:
        return [self, *(self.parent.outwards() if self.parent else [])]


_NUMBERING = re.compile(r"^(appendix( \w)?\W+|[\d.]+\s+)")
_EXAMPLES = re.compile(r"\bexamples?\b|\bsample (code|usage|program)|^(code )?samples?$|^usage$")
_INFORMATIVE = re.compile(
    r"""^((open|known|resolved|unresolved|outstanding)\ )?(issues|questions)\b
    |^(notice|contacts?|contributors?|acknowledge?ments?|status|dependencies|references|glossary
        |rationale|faq|to-?do(\ list)?|end\ matter|changelog|implementation|resources
        |backend\ support\ status)$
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
    r"\bthis non-?normative|\b(this|the following) ((sub-?)?section|appendix)\b[^.]{0,150}?"
    r" (is|are) (non-?normative|informative|not (a )?normative|not part of the spec)"
)
ADDITION = re.compile(
    r"This extension (also )?(adds|introduces|defines) (the following|these|a new|the new)"
)
_API_COLUMN = re.compile(r"(member |free )?(functions?|constructors?|methods?)\Z", re.IGNORECASE)


def place_of(section: Section, parent: Place) -> Place:
    heading = section.heading.plain
    return Place(heading, _zone(section, heading, parent), parent)


def place_of_table(first_heading: str, place: Place) -> Place:
    """A table of functions is API even where it follows an example with no heading between."""
    parent = place.parent
    in_specification = parent and parent.parent and parent.zone is Zone.NORMATIVE
    is_api = place.zone is Zone.EXAMPLES and _API_COLUMN.match(first_heading)
    return parent if parent and in_specification and is_api else place


def _zone(section: Section, heading: str, parent: Place) -> Zone:
    words = _NUMBERING.sub("", heading.lower()).strip(" :.#")
    prose = re.sub(r"`[^`]*`", "", words)
    if parent.zone is Zone.INFORMATIVE:
        return parent.zone
    if _EXAMPLES.search(prose):
        return Zone.EXAMPLES
    first = section.blocks[0] if section.blocks else None
    opening = first.text.plain.lower() if isinstance(first, Paragraph) else ""
    may_disclaim = "normative" in opening or "informative" in opening or "not part" in opening
    if _INFORMATIVE.search(prose) or (may_disclaim and _DISCLAIMER.search(opening)):
        return Zone.INFORMATIVE
    if parent.parent is None and _OVERVIEW.match(words):
        return Zone.OVERVIEW
    if parent.zone is not Zone.NORMATIVE and _specifies(section):
        return Zone.NORMATIVE  # a heading one level too deep puts it below the examples
    return parent.zone


def _specifies(section: Section) -> bool:
    for node in section.walk():
        if isinstance(node, Paragraph):
            label = read_label(node.text.plain)
            if (label and label.kind != "description") or ADDITION.match(node.text.plain):
                return True
        elif isinstance(node, Table) and node.children:
            heading = next(row[0] for row in node.rows if row)
            if _API_COLUMN.match(heading.text.plain):
                return True
    return False
