"""A place in a spec, and what stands there."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from syclspec.lint.spec_view import SharedClause, SpecView
from syclspec.model import Declaration
from syclspec.model.spans import Span
from syclspec.source import Line

_PATH = re.compile(r"(?<!\w)[^\W\d]\w*+(?:::[^\W\d]\w*+)*+")


@dataclass(frozen=True)
class Cursor:
    view: SpecView
    file: str  # the spec's, or one that it includes
    line: int
    column: int

    @property
    def text(self) -> str:
        return self.view.source_line(self.file, self.line)

    def is_in(self, span: Span) -> bool:
        start, end = (span.line, span.column), (span.end_line, span.end_column)
        return span.file == self.file and start <= (self.line, self.column) <= end

    @cached_property
    def name(self) -> Line | None:
        """The word here, with what qualifies it: `a::b` on the `b` of `a::b::c`."""
        index = self.column - 1
        for found in _PATH.finditer(self.text):
            if found.start() <= index <= found.end():
                end = self.text.find("::", max(index - 1, found.start()), found.end())
                text = self.text[found.start() : end] if end >= 0 else found[0]
                return Line(text, self.file, self.line, found.start() + 1)
        return None

    @cached_property
    def is_in_code(self) -> bool:
        """Whether this is in a block of code or in code font."""
        return any(each[1:3] == (self.file, self.line) for each in self.view.code_lines) or any(
            each.file == self.file
            and each.number <= self.line <= each.number + each.text.count("\n")
            and self.name is not None
            and self.name.text in each.text
            for text in self.view.texts
            for each in text.code_spans
        )

    @cached_property
    def clause(self) -> SharedClause | None:
        """The clause or description here. Its label counts as part of it."""
        around = (
            each
            for each in self.view.clauses
            if self.is_in(each.span) or (each.span.file == self.file and self.is_on_label(each))
        )
        return max(around, key=lambda each: (each.span.line, each.span.column), default=None)

    def is_on_label(self, clause: SharedClause) -> bool:
        is_before = (self.line, self.column) <= (clause.span.line, clause.span.column)
        return clause.kind != "description" and clause.passages[0].line <= self.line and is_before

    @cached_property
    def declaration(self) -> tuple[Declaration, Span] | None:
        """The innermost declaration here, and the statement that spells it."""
        around = ((each, span) for each, span, _ in spellings(self.view) if self.is_in(span))
        return max(around, key=lambda pair: (pair[1].line, pair[1].column), default=None)

    @cached_property
    def owners(self) -> list[Declaration]:
        """The declarations that the text here is about, or would be if it were finished."""
        if self.clause:
            return self.clause.owners
        if self.declaration:
            return [self.declaration[0]]
        view = self.view
        above = [
            each
            for each in view.spec.listings
            if each.declarations and each.lines[0].file == self.file
            if each.lines[0].number <= self.line
        ]
        keys = above[-1].declarations if above else ()
        return [view.by_id[key] for key in keys if key in view.by_id]


def spellings(view: SpecView) -> Iterator[tuple[Declaration, Span, Span]]:
    """Each place where a declaration is written, with the span of it and of its name."""
    for declaration in view.extension.declarations:
        for each in (declaration, *declaration.restatements):
            name = view.place(each)
            yield declaration, each.span or name, name
