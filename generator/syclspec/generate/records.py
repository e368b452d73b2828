"""What earlier runs wrote, by which a person's edits are told from old output.

Each extension has a record of its own, so that runs and commits for two specs never meet.
"""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from syclspec.documents import read_json, to_json
from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.model import Target

FOLDERS = {"include": Target.CPP, "python": Target.PYTHON, "tests": Target.TESTS, "cts": Target.CTS}
SHARED = "shared"  # the owner of the files that belong to no extension
_RECORDS = ".syclspec"
_SAFE_PATH = re.compile(rf"({'|'.join(FOLDERS)})(/\w[\w.-]{{0,200}})+", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class SkeletonRecord:
    """Checksums of one test."""

    code: str  # as it was generated
    written_for: str  # the requirement's text when the test was generated or last quoted it
    latest: str  # the requirement's text at the last run; empty once the requirement is gone


@dataclass(kw_only=True)
class OutputRecord:
    schema_version: Literal[1] = 1
    spec: str = ""  # the file's name
    files: dict[str, str] = field(default_factory=dict)  # a path, and its checksum as generated
    skeletons: dict[str, SkeletonRecord] = field(default_factory=dict)


def checksum(text: str) -> str:
    """Editors and git change white space at the ends of lines unasked, so that is no edit."""
    trimmed = "\n".join(line.rstrip() for line in text.rstrip().split("\n"))
    return hashlib.sha256(trimmed.encode()).hexdigest()[:16]


def is_safe(path: str) -> bool:
    return bool(_SAFE_PATH.fullmatch(path))


def target_of(path: str) -> Target:
    return FOLDERS[path.partition("/")[0]]


def record_path(owner: str) -> str:
    return f"{_RECORDS}/{owner}.json"


def recorded_owners(output: Path) -> list[str]:
    return sorted(path.stem for path in (output / _RECORDS).glob("*.json"))


def read_record(output: Path, owner: str) -> OutputRecord:
    path = output / record_path(owner)
    if not path.exists():
        return OutputRecord()
    remedy = "Restore it, or delete it and generate again."
    record = read_json(path, OutputRecord, "a record of generated files", remedy)
    for name in record.files:
        if not is_safe(name):
            raise SyclspecError(f"It lists {name!r}, which is no generated file.", remedy, path)
    return record


def write_record(output: Path, owner: str, record: OutputRecord) -> None:
    record.files = dict(sorted(record.files.items()))
    record.skeletons = dict(sorted(record.skeletons.items()))
    write_atomically(output / record_path(owner), to_json(record))
