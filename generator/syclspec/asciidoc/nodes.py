"""The block tree. Lines and columns count from 1."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from syclspec.asciidoc.text import Reference, Text
from syclspec.source import Line


@dataclass(frozen=True, kw_only=True, eq=False)
class Node:
    file: str
    line: int  # where the node itself starts, below its title and attribute lines

    @property
    def children(self) -> tuple["Node", ...]:
        return ()

    @property
    def texts(self) -> tuple[Text, ...]:
        """The prose of this node, without that of its children."""
        return ()

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the document's order."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


@dataclass(frozen=True, kw_only=True, eq=False)
class Block(Node):
    title: Text | None = None  # from a `.Title` line
    id: str | None = None
    style: str | None = None  # "source", "NOTE"
    roles: tuple[str, ...] = ()  # ("synopsis",)
    attributes: Mapping[str, str] = field(default_factory=dict)  # positional ones as "1", "2"

    @property
    def texts(self) -> tuple[Text, ...]:
        return (self.title,) if self.title else ()


@dataclass(frozen=True, kw_only=True, eq=False)
class Heading(Block):
    """A heading that starts no section (`[discrete]`)."""

    level: int  # 1 for `==`
    heading: Text

    @property
    def texts(self) -> tuple[Text, ...]:
        return (*super().texts, self.heading)


@dataclass(frozen=True, kw_only=True, eq=False)
class Section(Block):
    level: int  # 1 for `==`
    heading: Text
    blocks: tuple[Block, ...]  # its subsections too

    @property
    def children(self) -> tuple[Node, ...]:
        return self.blocks

    @property
    def texts(self) -> tuple[Text, ...]:
        return (*super().texts, self.heading)


@dataclass(frozen=True, kw_only=True, eq=False)
class Paragraph(Block):
    text: Text

    @property
    def texts(self) -> tuple[Text, ...]:
        return (*super().texts, self.text)


@dataclass(frozen=True, kw_only=True, eq=False)
class Code(Block):
    """Verbatim lines. "source" is `[source]` or a fence; "literal" is `....` or indented."""

    kind: Literal["source", "listing", "literal", "pass"]
    language: str | None = None
    lines: tuple[Line, ...]

    @property
    def code(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True, kw_only=True, eq=False)
class Container(Block):
    """Blocks within a block. `NOTE: text` is an admonition of style "NOTE" with one paragraph."""

    kind: Literal["open", "example", "sidebar", "quote", "admonition"]
    blocks: tuple[Block, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.blocks


@dataclass(frozen=True, kw_only=True, eq=False)
class Break(Block):
    """A rule (`'''`) or a page break."""


@dataclass(frozen=True, kw_only=True, eq=False)
class BlockMacro(Block):
    name: str  # "image"
    target: str


@dataclass(frozen=True, kw_only=True, eq=False)
class ListItem(Node):
    terms: tuple[Text, ...] = ()  # in a description list
    text: Text  # may be empty
    blocks: tuple[Block, ...] = ()

    @property
    def children(self) -> tuple[Node, ...]:
        return self.blocks

    @property
    def texts(self) -> tuple[Text, ...]:
        return (*self.terms, self.text)


@dataclass(frozen=True, kw_only=True, eq=False)
class ListBlock(Block):
    kind: Literal["unordered", "ordered", "description", "callout"]
    items: tuple[ListItem, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


@dataclass(frozen=True, kw_only=True, eq=False)
class Cell(Node):
    """`blocks` is the content of every cell: of a plain one, its paragraphs."""

    text: Text  # the whole cell as written, with escaped separators undone
    blocks: tuple[Block, ...]
    style: str = "d"  # the letter: "a" for AsciiDoc, "m" for monospace, "l" for literal
    column: int = 0  # the index of the first column that it covers
    colspan: int = 1
    rowspan: int = 1

    @property
    def children(self) -> tuple[Node, ...]:
        return self.blocks


@dataclass(frozen=True, kw_only=True, eq=False)
class Table(Block):
    rows: tuple[tuple[Cell, ...], ...]  # with the header row, if there is one
    columns: int
    has_header: bool  # as rendered; many tables have a row of headings without being marked so

    @property
    def children(self) -> tuple[Node, ...]:
        return tuple(cell for row in self.rows for cell in row)


ProblemKind = Literal[
    "block-unclosed",
    "comment-unclosed",
    "conditional-unbalanced",
    "conflict-marker",
    "include-broken",
    "include-skipped",
    "table-shape",
    "table-unclosed",
]


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault in the markup. The rest of the document was still read."""

    kind: ProblemKind
    line: Line
    message: str
    remedy: str
    affected: Sequence[Line] = ()  # those that it hid, or that may have been misread
    in_code: bool = False
    correction: tuple[Line, str] | None = None  # a line, and what it was surely meant to be


@dataclass(frozen=True, kw_only=True, eq=False)
class Document(Node):
    title: Text | None
    id: str | None = None
    blocks: tuple[Block, ...]
    attributes: Mapping[str, str]  # as at the end of the document
    comments: tuple[Line, ...] = ()
    problems: tuple[Problem, ...] = ()
    anchors: tuple[Reference, ...] = ()  # of blocks and sections; inline ones are in their Text
    sources: Mapping[str, tuple[str, ...]]  # the lines of each file that was read

    @property
    def children(self) -> tuple[Node, ...]:
        return self.blocks

    @property
    def texts(self) -> tuple[Text, ...]:
        return (self.title,) if self.title else ()
