"""What `conform` and its pytest sessions tell each other. It all travels pickled."""

from dataclasses import dataclass, field
from pathlib import Path

from syclspec.conformance.building.sources import Code, Headers
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo, Extension, Finding, Result, Timing


@dataclass(frozen=True)
class SuiteFile:
    path: str
    top: str  # the folder that it was found under
    extension: str  # the likeliest, to blame if the file cannot be imported; "" if none is


@dataclass(frozen=True)
class HeaderFacts:
    """What tests need to know of `validate`'s run, which goes on while they are collected."""

    headers: dict[str, Headers]  # to read after <sycl/sycl.hpp>, for each implemented extension
    too_new: dict[str, str]  # why a declaration is unsupported, by its id


@dataclass(frozen=True, kw_only=True)
class Plan:
    implementation: Implementation
    against: Implementation | None
    devices: tuple[DeviceInfo, ...]
    extensions: tuple[Extension, ...]
    in_sight: tuple[Path, ...]  # where other extensions' specs may be
    select: tuple[str, ...]
    timeout: float | None
    files: tuple[SuiteFile, ...] = ()
    facts: HeaderFacts | None = None  # if given, the session runs everything without being told

    def selects(self, result: Result) -> bool:
        """A requirement's own id selects its tests too, or it would seem to have none."""
        names = (name.lower() for name in (result.id, *result.requirements))
        return not self.select or any(text in name for name in names for text in self.select)


@dataclass(frozen=True)
class Order:
    """To run these tests."""

    tests: tuple[str, ...]
    facts: HeaderFacts


@dataclass
class Contents:
    """Of one file."""

    extension: str
    tests: list[str] = field(default_factory=list)
    timed: list[str] = field(default_factory=list)
    # For each test that uses one, the ids of the declarations that the test covers.
    codes: dict[Code, set[tuple[str, ...]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Collected:
    files: dict[str, Contents]


@dataclass(frozen=True)
class Started:
    """A file's import or a test, which is to blame if the session now ends."""

    node: str
    line: int = 1


@dataclass(frozen=True, kw_only=True)
class Ended:
    """What came of a test, or of a file that could not be collected."""

    results: tuple[Result, ...] = ()
    timings: tuple[Timing, ...] = ()
    notes: tuple[str, ...] = ()
    broken: Finding | None = None
    extension: str = ""  # this and what follows are set only if it is broken
    declarations: tuple[str, ...] = ()  # the ids of those that it covers
    log: str = ""  # the compiler's, if a snippet did not build


@dataclass(frozen=True)
class Idle:
    """The tests of the last order are done."""
