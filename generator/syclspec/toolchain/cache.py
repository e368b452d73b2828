"""A cache of built folders. An entry that is unfinished or damaged is built again."""

import contextlib
import errno
import hashlib
import json
import os
import re
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from platformdirs import user_cache_path

from syclspec.errors import SyclspecError

MAX_BYTES = 2 * 2**30
# An entry used this recently may be in use by another run, so it is never evicted.
GRACE_SECONDS = 15 * 60

# Holds each file's size, change time and checksum. Its own time is that of the last use.
_COMPLETE = ".complete"
_NOTES_OF_USE = ("access_time.txt", ".lock")  # which a tool rewrites whenever it reads an entry
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_REMEDY = "Set SYCLSPEC_CACHE_DIR to a writable folder with 1 GB free."


def cache_root() -> Path:
    named = os.environ.get("SYCLSPEC_CACHE_DIR")
    return (Path(named).expanduser() if named else user_cache_path("syclspec")).absolute()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def stamp(files: Iterable[str | Path]) -> str:
    """Changes when any of the files does. The change time shows edits that keep size and time."""
    stamps: list[object] = []
    for file in map(str, files):
        try:
            stat = os.stat(file)  # noqa: PTH116 (a Path for each would double the time)
            stamps.append((file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        except OSError:
            stamps.append(file)
    return digest(stamps)


def cached(kind: str, key: str, build: Callable[[Path], object], root: Path | None = None) -> Path:
    """The folder for `key`, a `digest`, which `build` fills unless an earlier run has done so.

    Ask again for each use, which is cheap: that keeps the entry from being evicted.
    What `build` writes must not change afterwards, though files may be added.
    """
    folder = (root or cache_root()) / kind / key
    if is_intact(folder):
        return folder
    from filelock import FileLock  # slow to import, and a hit does not need it

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock").acquire()
    except OSError as error:
        raise cannot_write(error.strerror) from None
    with lock:
        if is_intact(folder):
            return folder
        # Built in place, because precompiled headers record absolute paths.
        _make_empty(folder)
        try:
            build(folder)
            (folder / _COMPLETE).write_text(json.dumps(_manifest(folder)))
        except BaseException as error:
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, OSError) and error.errno in _NO_ROOM:
                raise cannot_write(error.strerror) from None
            raise
    _evict()
    return folder


def discard(folder: Path) -> None:
    """Have the next `cached` build this entry again."""
    with contextlib.suppress(OSError):
        (folder / _COMPLETE).unlink()


def cannot_write(reason: str | None) -> SyclspecError:
    return SyclspecError(f"Cannot write to the cache: {reason}.", _REMEDY, cache_root())


def _make_empty(folder: Path) -> None:
    try:
        shutil.rmtree(folder) if folder.is_dir() else folder.unlink(missing_ok=True)
        folder.mkdir()
    except OSError as error:
        raise cannot_write(error.strerror) from None


def is_intact(folder: Path) -> bool:
    """Whether the entry is there, and as it was built. Asking counts as a use."""
    try:
        for name, (size, changed, checksum) in _read_manifest(folder).items():
            now = (folder / name).stat()
            if now.st_size != size:
                return False
            # A cache that was copied or restored has other times, and the same contents.
            if now.st_ctime_ns != changed and _checksum(folder / name, now.st_ctime_ns) != checksum:
                return False
    except (OSError, ValueError, TypeError):
        return False
    with contextlib.suppress(OSError):  # a read-only cache still serves
        os.utime(folder / _COMPLETE)
    return True


def _manifest(folder: Path) -> dict[str, tuple[int, int, int]]:
    manifest = {}
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink() and not path.name.endswith(_NOTES_OF_USE):
            found = path.stat()
            checksum = _checksum.__wrapped__(path, found.st_ctime_ns)
            manifest[str(path.relative_to(folder))] = found.st_size, found.st_ctime_ns, checksum
    return manifest


def _read_manifest(folder: Path) -> dict[str, tuple[int, int, int]]:
    return dict(json.loads((folder / _COMPLETE).read_bytes()))


@lru_cache(maxsize=4096)
def _checksum(path: Path, changed: int) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _entries() -> Iterator[tuple[float, int, Path]]:
    """The last use, size and folder of each entry. Nothing else in the root is ours to remove."""
    for lock in cache_root().glob("*/*.lock"):
        if not re.fullmatch("[0-9a-f]{32}", lock.stem):
            continue
        folder = lock.with_suffix("")
        try:
            size = sum(size for size, _, _ in _read_manifest(folder).values())
            yield (folder / _COMPLETE).stat().st_mtime, size, folder
        except (OSError, ValueError, TypeError):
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
            if marker.stat().st_mtime == used if used else not is_intact(folder):
                discard(folder)
                shutil.rmtree(folder, ignore_errors=True)
                lock.unlink()
                total -= size
