"""What may be typed next: a clause's label, a parameter, or an enumerator."""

import re
from collections.abc import Iterator
from typing import Literal

from syclspec.core import CORE_DECLARATIONS
from syclspec.extract.clauses import LABELS
from syclspec.lint.editor.cursor import Cursor
from syclspec.model import Kind
from syclspec.model.editor import Completion
from syclspec.source import Line, span_of

_ENUMERATORS = (Kind.ENUMERATOR, Kind.ASPECT)
_LABEL = re.compile(r"(?:\w{0,3}\|)?\s*(_?[A-Za-z]*)")
_CODE_FONT = re.compile(r"`[^`]*+(`)?|\[code\]#[^#]*+(#)?")


def completions(cursor: Cursor) -> list[Completion]:
    # The line is read as text, since what is half typed is in no model yet.
    before = cursor.text[: cursor.column - 1]
    typed = re.split(r"\W", before)[-1]
    rest = before.removesuffix(typed)
    is_in_block = any(each[1:3] == (cursor.file, cursor.line) for each in cursor.view.code_lines)
    fonts = list(_CODE_FONT.finditer(before))
    kind: Literal["label", "parameter", "enumerator"]
    if rest.endswith("::"):
        kind, offers = "enumerator", _enumerators(cursor, re.split(r"\W", rest[:-2])[-1])
    elif (fonts and not fonts[-1].lastindex) or (is_in_block and cursor.clause):
        kind, offers = "parameter", _parameters(cursor)
    elif not is_in_block and _LABEL.fullmatch(before):
        kind, offers = "label", ((f"_{each.capitalize()}:_ ", "") for each in LABELS)
    else:
        return []
    span = span_of([Line(typed, cursor.file, cursor.line, len(rest) + 1)])
    return [
        Completion(text=text, kind=kind, detail=detail, span=span)
        for text, detail in dict(offers).items()
        if text.lstrip("_").lower().startswith(typed.lstrip("_").lower())
    ]


def _parameters(cursor: Cursor) -> Iterator[tuple[str, str]]:
    for owner in cursor.owners:
        above = [each for each in (owner, *owner.restatements) if each.line <= cursor.line]
        spelt = max(above, key=lambda each: each.line, default=owner)
        yield from ((each.name, each.type) for each in spelt.parameters if each.name)
        for outer in (spelt, *cursor.view.resolver.enclosing(owner)):
            for each in (*(outer.template_parameters or ()), *outer.scope_template_parameters):
                yield from [(each.name, each.type)] if each.name else ()


def _enumerators(cursor: Cursor, enum: str) -> Iterator[tuple[str, str]]:
    """Those of this spec, of core SYCL, and of the neighbouring specs."""
    view = cursor.view
    for core in CORE_DECLARATIONS:
        if core.kind in _ENUMERATORS and core.scope.endswith(f"::{enum}"):
            yield core.name, "SYCL 2020"
    for other in (*view.neighbours_with(enum), view) if enum else ():
        for each in other.by_scope_name.get(enum, ()):
            if each.kind in _ENUMERATORS:
                yield each.name, other.extension.name
