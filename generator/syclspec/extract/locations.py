"""From an entity in a piece of code to a declaration at a place in the spec."""

from dataclasses import replace
from typing import Literal

from syclspec.cpp.entities import Entity
from syclspec.cpp.grammar import blank
from syclspec.extract.findings import span_in
from syclspec.extract.items import Item, Snippet
from syclspec.extract.registry import Appearance, Record
from syclspec.model.declarations import Declaration, Kind, Qualifier, ScopeSource, TemplateParameter
from syclspec.model.spans import Span

Owner = Literal["this spec", "another", None]  # of the class that a scope is; None for a namespace


def mention_of(snippet: Snippet, entity: Entity, record: Record, depth: int) -> Appearance:
    line = snippet.lines[min(entity.comment_line, len(snippet.lines) - 1)].number
    return Appearance(record, depth, entity.callouts, entity.comment, line)


def name_span(snippet: Snippet, entity: Entity) -> Span:
    line, column = entity.name_start
    return span_in(snippet.lines, (line, column), (line, column + len(entity.declaration.name)))


def declared_in_words(item: Item, scope: str, name: str, kind: Kind, span: Span) -> Declaration:
    """A declaration that a table or a sentence gives, with no code."""
    return replace(
        blank(name, kind),
        qualified_name=f"{scope}::{name}" if scope else name,
        scope=scope,
        scope_source="prose",
        section=item.place.section,
        file=span.file,
        line=span.line,
        span=span,
        name_span=span,
    )


def located(
    snippet: Snippet,
    entity: Entity,
    scope: str,
    source: ScopeSource,
    owner: Owner,
    outer: tuple[TemplateParameter, ...] = (),
) -> Declaration:
    declaration = entity.declaration
    line = snippet.lines[declaration.line]
    kind, qualifiers = declaration.kind, declaration.qualifiers
    if owner:
        if kind is Kind.FUNCTION and Qualifier.FRIEND not in qualifiers:
            kind = Kind.METHOD
        elif kind is Kind.VARIABLE and not {Qualifier.STATIC, Qualifier.CONSTEXPR} & {*qualifiers}:
            kind = Kind.FIELD
    return replace(
        declaration,
        qualified_name=f"{scope}::{declaration.name}" if scope else declaration.name,
        scope=scope,
        kind=kind,
        file=line.file,
        line=line.number,
        span=span_in(snippet.lines, entity.start, entity.end),
        name_span=name_span(snippet, entity),
        section=snippet.place.section,
        extends_core=owner == "another",
        scope_source=source,
        scope_template_parameters=outer,
    )
