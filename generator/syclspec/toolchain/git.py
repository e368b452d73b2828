"""Files as they were at a git revision."""

import io
import os
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from syclspec.errors import SyclspecError

_REGULAR_FILE = (b"100644", b"100755")


@dataclass(frozen=True)
class Revision:
    top: Path  # of the work tree
    blobs: dict[str, bytes]  # each regular file's path to its object's name

    def contents(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        wanted = list(paths)
        request = b"".join(self.blobs[path] + b"\n" for path in wanted)
        answer = io.BytesIO(_git(self.top, "cat-file", "--batch", request=request))
        for path in wanted:
            size = int(answer.readline().split()[-1])
            yield path, answer.read(size + 1)[:-1]


def open_revision(ref: str, near: Path) -> Revision:
    """The revision `ref` of the repository that holds `near`, which need not exist any more."""
    folder = next(parent for parent in (near, *near.parents) if parent.is_dir())
    try:
        top = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n")))
    except subprocess.CalledProcessError as error:
        cause = f"git cannot use this place: {error.stderr.decode(errors='replace').strip()}"
        raise SyclspecError(cause, "Compare two paths instead: diff OLD NEW.", near) from None
    try:
        tree = _git(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{tree}}").strip()
    except subprocess.CalledProcessError:
        remedy = "Check its spelling; a shallow clone, as in CI, has to fetch it first."
        raise SyclspecError(f"git does not know the revision {ref!r}.", remedy) from None
    blobs = {}
    for entry in _git(top, "ls-tree", "-r", "-z", tree.decode()).split(b"\0")[:-1]:
        about, _, path = entry.partition(b"\t")
        mode, _, name = about.split()
        if mode in _REGULAR_FILE and b".." not in path.split(b"/"):
            blobs[os.fsdecode(path)] = name
    return Revision(top.resolve(), blobs)


def _git(folder: Path, *arguments: str, request: bytes = b"") -> bytes:
    try:
        command = ["git", *arguments]
        return subprocess.run(
            command, cwd=folder, input=request, capture_output=True, check=True
        ).stdout
    except FileNotFoundError:
        raise SyclspecError("git was not found.", "Install git to use --against.") from None
