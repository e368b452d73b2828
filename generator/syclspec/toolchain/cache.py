"""A cache of built folders that concurrent and killed runs cannot corrupt."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from syclspec.errors import SyclspecError

_COMPLETE = ".complete"


def cache_root() -> Path:
    return Path(os.environ.get("SYCLSPEC_CACHE_DIR") or user_cache_path("syclspec")).absolute()


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def cached(kind: str, key: str, build: Callable[[Path], object]) -> Path:
    """The folder for `key`, which `build` fills unless an earlier run has finished doing so."""
    folder = cache_root() / kind / key
    if (folder / _COMPLETE).exists():
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(f"{folder}.lock").acquire()
    except OSError as error:
        raise SyclspecError(
            f"Cannot write to the cache: {error.strerror}.",
            "Set SYCLSPEC_CACHE_DIR to a writable folder.",
            cache_root(),
        ) from None
    with lock:
        if not (folder / _COMPLETE).exists():
            # Built in place, because precompiled headers record absolute paths.
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            (folder / _COMPLETE).touch()
    return folder
