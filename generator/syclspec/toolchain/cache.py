"""A cache of built folders that concurrent and killed runs cannot corrupt."""

import contextlib
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from platformdirs import user_cache_path

from syclspec.errors import SyclspecError

MAX_BYTES = 2 * 2**30
# An entry used this recently may be in use by another run, so it is never evicted.
GRACE_SECONDS = 15 * 60

_COMPLETE = ".complete"  # holds the entry's size; its time is that of the last use
_REMEDY = "Set SYCLSPEC_CACHE_DIR to a writable folder with 1 GB free."


def cache_root() -> Path:
    named = os.environ.get("SYCLSPEC_CACHE_DIR")
    return (Path(named).expanduser() if named else user_cache_path("syclspec")).absolute()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def cached(kind: str, key: str, build: Callable[[Path], object], root: Path | None = None) -> Path:
    """The folder for `key`, a `digest`, which `build` fills unless an earlier run has done so.

    Ask again for each use, which is cheap: that keeps the entry from being evicted.
    """
    folder = (root or cache_root()) / kind / key
    if _mark_used(folder):
        return folder
    from filelock import FileLock  # slow to import, and a hit does not need it

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock").acquire()
    except OSError as error:
        raise cannot_write(error.strerror) from None
    with lock:
        if _mark_used(folder):
            return folder
        # Built in place, because precompiled headers record absolute paths.
        shutil.rmtree(folder, ignore_errors=True)
        try:
            folder.mkdir()
            build(folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        (folder / _COMPLETE).write_text(str(_size(folder)))
    _evict()
    return folder


def discard(folder: Path) -> None:
    """Have the next `cached` build this entry again."""
    with contextlib.suppress(OSError):
        (folder / _COMPLETE).unlink()


def cannot_write(reason: str | None) -> SyclspecError:
    return SyclspecError(f"Cannot write to the cache: {reason}.", _REMEDY, cache_root())


def _mark_used(folder: Path) -> bool:
    try:
        os.utime(folder / _COMPLETE)
    except OSError:
        return os.access(folder / _COMPLETE, os.R_OK)  # a read-only cache still serves
    return True


def _size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))


def _entries() -> Iterator[tuple[float, int, Path]]:
    """The last use, size and folder of each entry. Nothing else in the root is ours to remove."""
    for lock in cache_root().glob("*/*.lock"):
        if not re.fullmatch("[0-9a-f]{32}", lock.stem):
            continue
        folder = lock.with_suffix("")
        try:
            marker = folder / _COMPLETE
            yield marker.stat().st_mtime, int(marker.read_text() or _size(folder)), folder
        except (OSError, ValueError):
            yield 0.0, 0, folder  # being built, or left by a failed or killed run


def _evict() -> None:
    """Remove unfinished entries, then the least recently used ones down to `MAX_BYTES`."""
    from filelock import FileLock

    entries = sorted(_entries())
    total = sum(size for _, size, _ in entries)
    for used, size, folder in entries:
        if used and (total <= MAX_BYTES or used > time.time() - GRACE_SECONDS):
            break
        marker, lock = folder / _COMPLETE, Path(f"{folder}.lock")
        # A Timeout, which is an OSError, means that somebody is building it.
        with contextlib.suppress(OSError), FileLock(lock, blocking=False):
            if (marker.stat().st_mtime if marker.exists() else 0.0) == used:
                discard(folder)
                shutil.rmtree(folder, ignore_errors=True)
                lock.unlink()
                total -= size
