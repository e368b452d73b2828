"""The baseline's format, and reading and updating its file."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from syclspec.documents import read_json, to_json
from syclspec.errors import SyclspecError
from syclspec.files import write_atomically

_LOCK_SECONDS = 60


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    reason: str
    faults: tuple[str, ...] = ()  # the kinds of fault that it excuses; with none, every kind
    implementation: str | None = None  # its name
    version: str | tuple[str, ...] | None = None  # "2026.2" covers 2026.2.1
    backend: str | None = None
    device: str | None = None  # a filter string or its start, or part of the device's name


class Baseline(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    schema_version: Literal[1] = 1
    results: tuple[Entry, ...] = ()
    findings: tuple[Entry, ...] = ()


def read_baseline(path: Path) -> Baseline:
    """An empty file, as `touch` makes it, is a baseline with no entries."""
    if path.is_file() and not path.stat().st_size:
        return Baseline()
    return read_json(path, Baseline, "a baseline", "Mend it, or delete it and record it again.")


def open_baseline(path: Path | None, updating: bool = False) -> Baseline | None:
    """The baseline that a job was given, if any. Only an update may name a new file."""
    if path is None:
        if updating:
            raise SyclspecError("There is no baseline to update.", "Name one with --baseline FILE.")
        return None
    if path.exists():
        return read_baseline(path)
    if updating:
        return Baseline()
    raise SyclspecError("The baseline does not exist.", "Create it with --update-baseline.", path)


def update_baseline(
    path: Path, change: Callable[[Baseline], Baseline]
) -> tuple[Baseline, tuple[str, ...]]:
    """Apply `change` to the file as it is now, and give the outcome and the ids that it dropped.

    The file is read again under a lock, since another run may have updated it meanwhile.
    """
    from filelock import SoftFileLock, Timeout  # slow to import

    real = path.resolve()
    lock = real.with_name(f".{real.name}.lock")
    try:
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):
            before = read_baseline(path) if path.exists() else Baseline()
            after = change(before)
            write_atomically(path, to_json(after))
    except Timeout:
        remedy = f"If no other run is updating it, delete {lock}."
        raise SyclspecError("The baseline stayed locked.", remedy, path) from None
    except OSError as error:
        cause = f"Cannot update the baseline: {error.strerror}."
        raise SyclspecError(cause, "Choose a writable place.", path) from None
    kept = {*after.results, *after.findings}
    return after, tuple(e.id for e in (*before.results, *before.findings) if e not in kept)


def default_reason(message: str) -> str:
    return message.strip().partition("\n")[0]
