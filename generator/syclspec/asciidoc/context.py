"""The state that the readers of blocks, lists and tables share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from syclspec.asciidoc import limits
from syclspec.asciidoc.attributes import Attributes, read_attribute_list
from syclspec.asciidoc.delimiters import Delimiters
from syclspec.asciidoc.nodes import Problem
from syclspec.asciidoc.text import Reference, Text
from syclspec.errors import SyclspecError
from syclspec.source import Line

ATTRIBUTE_LINE = re.compile(r"""\[(?:|[\w.#%{,"'].*|\[(?:[^\W\d]|:)[\w:.-]*+(?:,.+)?\])\]$""")
_SHORTHAND = re.compile(r"([#.%]?)([^#.%]+)")


def is_comment(text: str) -> bool:
    return text.startswith("//") and not text.startswith("///")


@dataclass
class Context:
    attributes: Attributes
    problems: list[Problem]
    comments: list[Line] = field(default_factory=list)
    anchors: list[Reference] = field(default_factory=list)
    depth: int = 0
    cells: int = 0
    in_cell: bool = False

    def text(self, lines: Sequence[Line]) -> Text:
        return Text(tuple(lines), self.attributes.scope)

    def anchor(self, name: str, line: Line) -> None:
        column = line.column + max(line.text.find(name), 0)
        self.anchors.append(
            Reference(kind="anchor", target=name, file=line.file, line=line.number, column=column)
        )

    @contextmanager
    def nested(self, line: Line) -> Iterator[None]:
        if self.depth >= limits.MAX_NESTING:
            raise SyclspecError(
                f"Blocks are nested past the limit of {limits.MAX_NESTING}.",
                "Flatten them.",
                line.file,
                line.number,
            )
        self.depth += 1
        yield
        self.depth -= 1


class LineCursor:
    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.index = 0

    def peek(self, ahead: int = 0) -> str | None:
        index = self.index + ahead
        return self.lines[index].text if index < len(self.lines) else None

    @property
    def line(self) -> Line:
        return self.lines[self.index]

    def take(self) -> Line:
        self.index += 1
        return self.lines[self.index - 1]

    def skip_blank_lines(self) -> None:
        while self.peek() == "":
            self.index += 1

    @cached_property
    def delimiters(self) -> Delimiters:
        return Delimiters(self.lines)


class BlockFields(TypedDict):
    file: str
    line: int
    title: Text | None
    id: str | None
    style: str | None
    roles: tuple[str, ...]
    attributes: Mapping[str, str]


@dataclass
class Metadata:
    """The title, anchor and attribute lines above a block."""

    title: Text | None = None
    id: str | None = None
    style: str | None = None
    roles: list[str] = field(default_factory=list)
    options: set[str] = field(default_factory=set)
    attributes: dict[str, str] = field(default_factory=dict)

    def add(self, line: Line, context: Context) -> None:
        content = context.attributes.scope.expand(line.text[1:-1])
        name = None
        if content.startswith("["):
            name = content[1:-1].partition(",")[0]
        else:
            found = read_attribute_list(content)
            self.attributes |= found
            for sign, word in _SHORTHAND.findall(found.get("1", "")):
                if sign == "#":
                    name = word
                elif sign == ".":
                    self.roles.append(word)
                elif sign == "%":
                    self.options.add(word)
                else:
                    self.style = word
            name = found.get("id", name)
            self.roles += found.get("role", "").split()
            self.options.update(re.findall(r"[\w-]+", found.get("options", found.get("opts", ""))))
        if name:
            self.id = name
            context.anchor(name, line)

    def at(self, line: Line) -> BlockFields:
        return BlockFields(
            file=line.file,
            line=line.number,
            title=self.title,
            id=self.id,
            style=self.style,
            roles=tuple(self.roles),
            attributes=self.attributes,
        )
