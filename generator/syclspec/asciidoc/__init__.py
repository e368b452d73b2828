"""AsciiDoc to a block tree in which every node has its file and line."""

from syclspec.asciidoc.nodes import (
    Block,
    BlockMacro,
    Break,
    Cell,
    Code,
    Container,
    Document,
    Heading,
    ListBlock,
    ListItem,
    Node,
    Paragraph,
    Problem,
    Section,
    Table,
)
from syclspec.asciidoc.reader import read_document
from syclspec.asciidoc.text import Reference, Text
from syclspec.source import Line

__all__ = [
    "Block",
    "BlockMacro",
    "Break",
    "Cell",
    "Code",
    "Container",
    "Document",
    "Heading",
    "Line",
    "ListBlock",
    "ListItem",
    "Node",
    "Paragraph",
    "Problem",
    "Reference",
    "Section",
    "Table",
    "Text",
    "read_document",
]
