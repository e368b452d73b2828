"""Which build holds each snippet, remembered from run to run and shared between processes."""

import contextlib
import re
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from syclspec.conformance.building.sources import Unit, file_of
from syclspec.conformance.verdicts import DoesNotBuild
from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.toolchain.cache import cached, digest, is_intact
from syclspec.toolchain.host import local_headers

_REMEMBERED = 300


class _Record(msgspec.Struct, frozen=True):
    headers: list[str]  # those that were included in quotes
    contents: str  # their digest
    folder: str = ""
    built: list[str] = []  # the keys of the units in that folder
    failed: dict[str, tuple[str, bool]] = {}  # by key: the log, and whether it is the linker's


class Records:
    def __init__(self, key: str) -> None:
        self._key = key
        self._seen: set[Path] = set()
        self._unchecked: dict[str, list[_Record]] = {}
        self._outcomes: dict[str, Path | DoesNotBuild] = {}
        self._lock = threading.Lock()
        self.read()

    def read(self) -> None:
        """Take in what other processes have built."""
        with self._lock:
            for path in sorted(set(self._folder().glob("*.json")) - self._seen):
                self._seen.add(path)
                with contextlib.suppress(OSError, ValueError):
                    record = msgspec.json.decode(path.read_bytes(), type=_Record)
                    for key in (*record.built, *record.failed):
                        self._unchecked.setdefault(key, []).append(record)

    def find(self, unit: Unit) -> Path | DoesNotBuild | None:
        with self._lock:
            # The largest first, since each build that is used has to be loaded.
            records = sorted(self._unchecked.pop(unit.key, []), key=lambda each: -len(each.built))
            for record in records:
                if unit.key not in self._outcomes and _is_current(record):
                    self._take(record)
            return self._outcomes.get(unit.key)

    def add_build(self, units: Sequence[Unit], build: Callable[[], Path]) -> None:
        before = _headers(units)  # one may be edited during the build
        self._add(_Record(*before, str(build()), [unit.key for unit in units]))

    def add_failures(self, errors: Mapping[Unit, DoesNotBuild]) -> None:
        self._outcomes.update({unit.key: error for unit, error in errors.items()})
        failed = {
            unit.key: (error.log, error.linking)
            for unit, error in errors.items()
            # A crash or a missing header may be gone by the next run.
            if not (error.crashed or re.search("No such file|file not found", error.log))
        }
        if failed:
            self._add(_Record(*_headers([*errors]), failed=failed))

    def _add(self, record: _Record) -> None:
        with self._lock:
            self._take(record)
        folder = self._folder()
        # Forgetting costs only time, and another process may be tidying up too.
        with contextlib.suppress(OSError, SyclspecError):
            write_atomically(folder / f"{digest(record)}.json", msgspec.json.encode(record))
            paths = sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
            for path in paths[:-_REMEMBERED]:
                path.unlink()

    def _take(self, record: _Record) -> None:
        folder = Path(record.folder)
        for key in record.built:
            self._outcomes.setdefault(key, folder)
        for key, (log, linking) in record.failed.items():
            self._outcomes.setdefault(key, DoesNotBuild(log, linking=linking))

    def _folder(self) -> Path:
        return cached("batches", self._key, lambda _: None)


def contents_of(files: Iterable[str | Path]) -> str:
    """Unlike their times, this outlasts a checkout."""
    try:
        return digest([zlib.crc32(Path(file).read_bytes()) for file in files])
    except OSError:
        return ""


def _headers(units: Sequence[Unit]) -> tuple[list[str], str]:
    headers = [*map(str, local_headers(file_of(units), ()))]
    return headers, contents_of(headers)


def _is_current(record: _Record) -> bool:
    is_there = not record.folder or is_intact(Path(record.folder))
    return is_there and contents_of(record.headers) == record.contents
