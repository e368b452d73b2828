"""What `lint` and `diff` have to say."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from syclspec.errors import SyclspecError


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """A safe correction: `old`, at this line and column of the finding's file, becomes `new`."""

    line: int
    column: int
    old: str
    new: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """Lines and columns count from 1, and columns count code points."""

    id: str = ""  # extension, rule and subject; it survives moved lines
    rule: str  # "macro-name"
    severity: Severity
    file: str
    line: int
    column: int = 1
    length: int = 1  # of the marked text, as far as it is on `line`
    end_line: int = 0  # if left out, the marked text is `length` characters of `line`
    end_column: int = 0  # the first column after the marked text
    message: str
    remedy: str = ""  # what to write instead
    subject: str = ""  # the name or text that the finding is about
    excerpt: str = ""  # the source line
    fix: Edit | None = None
    loses_api: bool = False  # the model may lack something that the spec declares
    known: bool = False
    known_reason: str = ""

    def __post_init__(self) -> None:
        if not self.end_line:
            object.__setattr__(self, "end_line", self.line)
            object.__setattr__(self, "end_column", self.column + self.length)


def unreadable_file(error: SyclspecError, file: str) -> Finding:
    return Finding(
        rule="unreadable",
        severity=Severity.ERROR,
        file=error.file or file,
        line=error.line or 1,
        message=error.cause,
        remedy=error.remedy,
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class LintReport:
    schema_version: Literal[1] = 1
    findings: tuple[Finding, ...]
    extensions: tuple[str, ...] = ()  # the names of those that were linted
    rules: tuple[str, ...] = ()  # the ids of those that ran
    fixed: tuple[Finding, ...] = ()
    unreadable: tuple[Finding, ...] = ()
    incomplete: tuple[Finding, ...] = ()  # parts of the job that were not done, and why
    stale_baseline: tuple[str, ...] = ()  # entries that matched nothing
    dropped_baseline: tuple[str, ...] = ()  # entries that --update-baseline removed


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    extension: str
    subject: str
    kind: Literal["added", "removed", "changed", "unversioned"]
    what: Literal["extension", "macro", "status", "declaration", "requirement"]
    breaking: bool
    fails: bool  # breaks in proposed and experimental specs do not
    message: str
    file: str
    line: int


@dataclass(frozen=True, slots=True, kw_only=True)
class DiffReport:
    schema_version: Literal[1] = 1
    changes: tuple[Change, ...]
    unreadable: tuple[Finding, ...] = ()
    incomplete: tuple[Finding, ...] = ()  # where either side lost API in reading
