"""A spec as it was read: its model, and what `lint` needs to know of its text."""

from dataclasses import dataclass
from typing import Literal

from syclspec.asciidoc import Document, Line
from syclspec.extract.passages import Passage
from syclspec.model.extensions import Extension, Status

Role = Literal["synopsis", "example", "other"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Listing:
    """A block of code, or a signature in a table."""

    role: Role  # "other" is an "equivalent to" body, informative code, or not C++
    lines: tuple[Line, ...]
    declarations: tuple[str, ...] = ()  # the ids of those declared or restated in it


@dataclass(frozen=True, slots=True, kw_only=True)
class Version:
    """A row of the feature-test macro's table."""

    value: str  # as written
    description: str
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Spec:
    document: Document
    extension: Extension
    style: Literal["oneapi", "khronos", "core"]
    stated_status: Status  # what the text says
    status_line: int | None  # where it says so
    folder_status: Status | None
    versions: tuple[Version, ...]
    listings: tuple[Listing, ...]
    passages: tuple[Passage, ...]
