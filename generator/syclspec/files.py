"""Reading and writing users' files."""

import os
import shutil
import uuid
from pathlib import Path

from syclspec.errors import SyclspecError

MAX_SOURCE_BYTES = 8 * 2**20


def read_text(path: Path, max_bytes: int = MAX_SOURCE_BYTES) -> str:
    """The UTF-8 text of a file, without a BOM and with every line end as a newline."""
    try:
        if path.exists() and not path.is_file():
            raise SyclspecError("This is not a regular file.", "Name a file.", path)
        if path.stat().st_size > max_bytes:
            raise SyclspecError(
                f"The file is larger than the limit of {max_bytes // 2**20} MiB.",
                "Check that it is the right file, or split it.",
                path,
            )
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SyclspecError("The file is not UTF-8.", "Save it as UTF-8.", path, line) from None
    except OSError as error:
        raise SyclspecError(
            f"Cannot read the file: {error.strerror}.", "Check its path and permissions.", path
        ) from None


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, keeping its permissions and any symbolic link to it."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SyclspecError(
            f"Cannot write the file: {error.strerror}.", "Choose a writable place.", path
        ) from None


def display_path(path: Path) -> str:
    """A path as users know it: relative to the working directory if it lies below it."""
    absolute = Path(os.path.normpath(path.absolute()))
    here = Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else path).as_posix()
