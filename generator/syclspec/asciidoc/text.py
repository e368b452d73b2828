"""Lines and runs of prose that know where they came from."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from syclspec.asciidoc.attributes import Scope
from syclspec.asciidoc.inline import Inline, read_inline
from syclspec.source import Line

_ANY_REFERENCE = re.compile(r"[\[{]|<<|://")


@dataclass(frozen=True, slots=True, kw_only=True)
class Reference:
    kind: Literal["link", "xref", "anchor"]
    target: str  # with attributes replaced: "../supported/a.asciidoc#part", "sec:intro"
    label: str = ""
    file: str
    line: int
    column: int  # of the target


@dataclass(frozen=True, eq=False)
class Text:
    """Prose with inline markup."""

    lines: tuple[Line, ...]
    scope: Scope = field(repr=False)

    def __bool__(self) -> bool:
        return bool(self.lines)

    @property
    def file(self) -> str:
        return self.lines[0].file

    @property
    def line(self) -> int:
        return self.lines[0].number

    @cached_property
    def raw(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def plain(self) -> str:
        """On one line, without markup, and with code in backticks."""
        return " ".join(self._inline.plain.split())

    @cached_property
    def plain_lines(self) -> tuple[Line, ...]:
        """The plain text of each of `lines`. A code span may go on into the next."""
        if self._inline.plain is self.raw:
            return self.lines
        texts = self._inline.plain.split("\n")
        return tuple(
            Line(text.rstrip(), *line[1:]) for line, text in zip(self.lines, texts, strict=False)
        )

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        """The links, cross-references and inline anchors."""
        if not _ANY_REFERENCE.search(self.raw):
            return ()
        return tuple(
            Reference(
                kind=mark.kind,
                target=mark.target,
                label=mark.label,
                file=(place := self.locate(mark.offset)).file,
                line=place.number,
                column=place.column,
            )
            for mark in self._inline.marks
        )

    @cached_property
    def code_spans(self) -> tuple[Line, ...]:
        """Each run of code font, as plain text that keeps its line breaks."""
        return tuple(self.locate(offset, code) for offset, code in self._inline.code)

    @property
    def undefined_attributes(self) -> tuple[Line, ...]:
        """Each `{name}` that stays as it is written."""
        return tuple(self.locate(offset, text) for offset, text in self._inline.undefined)

    def locate(self, offset: int, text: str = "") -> Line:
        """The place of an index into `raw`, as a line with this text."""
        index = bisect_right(self._starts, offset) - 1
        line = self.lines[index]
        return Line(text, line.file, line.number, line.column + offset - self._starts[index])

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line.text) + 1 for line in self.lines[:-1])]

    @cached_property
    def _inline(self) -> Inline:
        return read_inline(self.raw, self.scope)
