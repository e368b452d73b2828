"""A spec's sections and declarations, as a tree."""

from collections.abc import Iterator
from dataclasses import replace

from syclspec.lint.editor.cursor import spellings
from syclspec.lint.spec_view import SpecView
from syclspec.model.editor import Symbol
from syclspec.model.spans import Span
from syclspec.source import span_of


def outline(view: SpecView, file: str) -> list[Symbol]:
    """Of the spec's own file, or of one that it includes."""
    declared = (
        Symbol(
            name=each.name,
            kind=each.kind,
            detail=each.signature,
            span=span if _holds(span, name) else name,
            name_span=name,
        )
        for each, span, name in spellings(view)
        if name.file == file and each.name.strip()
    )
    symbols = sorted((*_sections(view, file), *declared), key=lambda each: _start(each.span))
    # Going backwards, each symbol takes the later ones that lie within it.
    later: list[Symbol] = []
    for symbol in reversed(symbols):
        children = []
        while later and _holds(symbol.span, later[-1].span) and symbol.span != later[-1].span:
            children.append(later.pop())
        later.append(replace(symbol, children=tuple(children)))
    return later[::-1]


def _sections(view: SpecView, file: str) -> Iterator[Symbol]:
    headings = [each for each in view.headings if each.file == file and each.heading.plain]
    last = len(view.document.sources[file])
    ends: list[tuple[int, int]] = []  # the level and the line of the later headings
    for each in reversed(headings):
        while ends and ends[-1][0] > each.level:
            ends.pop()
        end = max(ends[-1][1] - 1 if ends else last, each.line)
        ends.append((each.level, each.line))
        after = len(view.source_line(file, end)) + 1
        span = Span(file=file, line=each.line, column=1, end_line=end, end_column=after)
        name = span_of(each.heading.lines)
        yield Symbol(
            name=each.heading.plain.replace("`", "").strip() or each.heading.plain,
            kind=None,
            span=span,
            name_span=name if _holds(span, name) else span,
        )


def _start(span: Span) -> tuple[int, int]:
    return span.line, span.column


def _holds(outer: Span, inner: Span) -> bool:
    is_ended = (inner.end_line, inner.end_column) <= (outer.end_line, outer.end_column)
    return _start(outer) <= _start(inner) and is_ended
