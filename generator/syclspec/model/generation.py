"""What `generate` did or, under `--check`, would do."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from syclspec.model.findings import Finding


class Target(StrEnum):
    CPP = "cpp"
    PYTHON = "python"
    TESTS = "tests"
    CTS = "cts"


class FileState(StrEnum):
    CURRENT = "current"
    CREATED = "created"
    UPDATED = "updated"
    REMOVED = "removed"
    EDITED = "edited"  # a person's work is in the way, and was kept
    LEFTOVER = "leftover"  # of a spec that was not among those given


@dataclass(frozen=True, slots=True, kw_only=True)
class GeneratedFile:
    path: str  # below the output folder: "python/sycl_ext_acme_lanes.pyi"
    extension: str  # empty for a file that all share
    state: FileState
    message: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class OutdatedTest:
    """A filled-in test whose requirement is no longer what it was written for."""

    path: str
    line: int
    name: str
    requirement: str  # its id
    kind: Literal["changed", "gone"]
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class GenerateReport:
    schema_version: Literal[1] = 1
    output: str
    check: bool  # nothing was written: the states say what a real run would do
    files: tuple[GeneratedFile, ...]
    outdated_tests: tuple[OutdatedTest, ...] = ()
    unreadable: tuple[Finding, ...] = ()  # specs from which nothing could be generated
    incomplete: tuple[Finding, ...] = ()  # where a spec lost API in reading

    @property
    def stale(self) -> tuple[GeneratedFile, ...]:
        """The files that are still not what the specs give."""
        done = (FileState.CREATED, FileState.UPDATED, FileState.REMOVED)
        settled = (FileState.CURRENT, *(() if self.check else done))
        return tuple(file for file in self.files if file.state not in settled)
