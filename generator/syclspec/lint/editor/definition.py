"""Where a name, a link or a cross-reference leads."""

import re
from collections.abc import Iterator
from pathlib import Path

from syclspec.asciidoc import Document, Heading, Section
from syclspec.lint.editor.cursor import Cursor
from syclspec.lint.rules.links import file_links, new_places
from syclspec.lint.spec_view import SpecView
from syclspec.lint.spelling import squeezed
from syclspec.model import Declaration, Kind
from syclspec.model.spans import Span
from syclspec.source import Line, span_of

_INCLUDE = re.compile(r"include::([^\[{]+)\[")


def definitions(cursor: Cursor) -> list[Span]:
    return (
        list(_link_targets(cursor))
        or list(_parameters(cursor))
        or [view.place(each) for view, each in declarations_named(cursor)]
        or list(_specs_named(cursor))
    )


def declarations_named(cursor: Cursor) -> list[tuple[SpecView, Declaration]]:
    """Those that the name at the cursor fits best, in this spec or its neighbours."""
    if not cursor.name or not (cursor.is_in_code or "_" in cursor.name.text):
        return []
    view, path = cursor.view, cursor.name.text.split("::")
    needed = {each.name for each in view.extension.dependencies}
    scopes = {each.scope for each in cursor.owners}

    def fit(other: SpecView, each: Declaration) -> tuple[int, ...]:
        # The start of the path may be an alias of a namespace.
        pairs = zip(path[::-1], each.qualified_name.split("::")[::-1], strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), len(path))
        return shared, other is view, each.scope in scopes, other.extension.name in needed

    found = [
        (other, each)
        for other in (view, *view.neighbours_with(path[-1]))
        for each in other.by_name.get(path[-1], ())
        if each.kind is not Kind.CONSTRUCTOR or path[-2:-1] == path[-1:]
        # Another spec's members have common names, such as `size`.
        if other is view or not each.parent or path[1:] or other.extension.name in needed
    ]
    best = max((fit(*each) for each in found), default=())
    return [each for each in found if fit(*each) == best]


def _parameters(cursor: Cursor) -> Iterator[Span]:
    name, view = cursor.name, cursor.view
    if not name or not (cursor.is_in_code and (cursor.clause or cursor.declaration)):
        return
    for owner in cursor.owners:
        for each in view.resolver.enclosing(owner):
            spelt = (one for one in (each, *each.restatements) if name.text in _names(one))
            above = [one for one in spelt if one.line <= cursor.line]
            if above:
                yield view.place(max(above, key=lambda one: one.line), name.text)
                break


def _names(declaration: Declaration) -> set[str | None]:
    names = {each.name for each in declaration.parameters}
    return names | {each.name for each in declaration.template_parameters or ()}


def _specs_named(cursor: Cursor) -> Iterator[Span]:
    """An extension's name, or its feature-test macro."""
    paths = cursor.view.family.specs.get(cursor.name.text.lower(), ()) if cursor.name else ()
    return (_start(cursor.view, path) for path in paths)


def _link_targets(cursor: Cursor) -> Iterator[Span]:
    view, sources = cursor.view, cursor.view.tree.sources
    if included := _INCLUDE.match(cursor.text):
        path = Path(cursor.file).parent / included[1].replace("\0", "")
        yield from [_start(view, path)] if sources.is_file(path) else ()
    on_line = [e for e in view.references if (e.file, e.line) == (cursor.file, cursor.line)]
    for reference in on_line:
        rest = cursor.text[reference.column - 1 :]
        length = len(re.split(r"\]|>>", rest, maxsplit=1)[0])
        if reference.kind == "anchor" or not -5 <= cursor.column - reference.column <= length:
            continue
        link = next((each for each in file_links(view) if each.reference == reference), None)
        if link is None:
            yield from _anchors(view.document, reference.target.removeprefix("#"))
            continue
        for path in [link.path] if sources.is_file(link.path) else new_places(view, link):
            document = view.tree.document(path) if link.fragment else None
            yield from (document and _anchors(document, link.fragment)) or [_start(view, path)]


def _anchors(document: Document, name: str) -> list[Span]:
    nodes = list(document.walk())
    inline = (each for node in nodes for text in node.texts for each in text.references)
    explicit = [
        span_of([Line(name, each.file, each.line, each.column)])
        for each in (*document.anchors, *inline)
        if each.kind == "anchor" and each.target == name
    ]
    headings = (node.heading for node in nodes if isinstance(node, Section | Heading))
    derived = [span_of(e.lines) for e in headings if e and squeezed(e.plain) == squeezed(name)]
    return (explicit or derived)[:1]


def _start(view: SpecView, path: Path) -> Span:
    return span_of([Line("", view.tree.sources.name(path), 1)])
