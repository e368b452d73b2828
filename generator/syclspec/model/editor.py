"""What an editor is told about a place in a spec."""

from dataclasses import dataclass
from typing import Literal

from syclspec.model.declarations import Kind
from syclspec.model.spans import Span


@dataclass(frozen=True, slots=True, kw_only=True)
class Hover:
    span: Span  # the declaration, clause or name that it is about
    text: str  # Markdown


@dataclass(frozen=True, slots=True, kw_only=True)
class Symbol:
    """A section or a declaration, in a spec's outline."""

    name: str
    kind: Kind | None  # None for a section
    detail: str = ""  # a declaration's signature
    span: Span  # all of it, with its children
    name_span: Span
    children: tuple["Symbol", ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    text: str  # "_Returns:_ "
    kind: Literal["label", "parameter", "enumerator"]
    detail: str = ""
    span: Span  # what has been typed so far, which `text` replaces
