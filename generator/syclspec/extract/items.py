"""A spec as a plain sequence: what a reader meets, in the order in which they meet it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from syclspec.asciidoc import Line
from syclspec.extract.passages import Part
from syclspec.extract.sections import Place


@dataclass(kw_only=True, eq=False)
class Item:
    place: Place
    file: str
    line: int
    position: int = 0  # its index in the sequence
    table: int | None = None  # the position at which its table starts


@dataclass(kw_only=True, eq=False)
class Boundary(Item):
    """What follows is no longer about what came before."""

    kind: Literal["section", "rule", "table", "row"]
    heading: str = ""


@dataclass(kw_only=True, eq=False)
class Prose(Item):
    text: str
    lines: tuple[Line, ...]  # as written
    form: Literal["paragraph", "item", "title", "note", "data"] = "paragraph"
    depth: int = 0  # of a list item
    number: int = 0  # of an item in an outermost numbered list
    describes: bool = False  # in the cell that describes its row's subject
    label: str | None = None  # "returns", which is then not part of the text
    overloads: tuple[str, ...] = ()  # ("1", "2") for `Returns (1-2):`
    overloads_last: bool = False  # they hold for the clauses that follow

    @property
    def part(self) -> Part:
        form = self.form if self.form in ("item", "data") else "paragraph"
        return Part(form, self.text, self.lines, self.depth)


@dataclass(kw_only=True, eq=False)
class Snippet(Item):
    """Code, from a block or from a cell."""

    lines: tuple[Line, ...]
    language: str | None = None
    title: str = ""
    column_heading: str = ""
    lead: tuple[Prose, ...] = ()  # the prose before it or before its table, nearest first
    marked: bool = False  # as a synopsis, by its role or by heading a row
    inline: bool = False
    in_note: bool = False
    following: list[Prose] = field(default_factory=list)  # up to the next code or boundary

    @property
    def code(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @property
    def is_described(self) -> bool:
        return any(prose.label or prose.describes for prose in self.following)

    def constraints(self, callouts: tuple[str, ...]) -> str:
        """The words of the Constraints clauses below it, for the overload with these numbers."""
        applies, words = False, []
        for prose in self.following:
            if prose.label:
                is_meant = not prose.overloads or not set(callouts).isdisjoint(prose.overloads)
                applies = prose.label == "constraints" and is_meant
            if applies:
                words.append(prose.text)
        return " ".join(words)


class Name(NamedTuple):
    text: str  # "info::device::lanes"
    template: str  # "template <int N>", before it
    arguments: str | None  # between angle brackets after it
    value: str | None  # after `=`
    line: int


@dataclass(kw_only=True, eq=False)
class NameRow(Item):
    """A row that starts with names, such as those of aspects."""

    names: tuple[Name, ...]
    column_heading: str
    type: str | None  # from a column of return types
    since: int = 1  # from a column of versions
    title: str = ""
    lead: tuple[Prose, ...] = ()
