"""Asking git about a repository, and reading files as they were at a revision."""

import io
import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from syclspec.errors import SyclspecError
from syclspec.files import MAX_SOURCE_BYTES
from syclspec.source import Sources

_LINK, _SUBMODULE = "120000", "160000"
_MAX_LINKS = 40  # in one path, as on Linux
# A hook sets these for its own working directory. In any other they mislead git.
_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")


class _TreeEntry(NamedTuple):
    mode: str
    object: str
    repository: Path


class RevisionSources(Sources):
    """The disk as it would be with a revision checked out in the work tree `top`."""

    def __init__(self, top: Path, revision: str) -> None:
        self.top = top
        self._entries: dict[Path, _TreeEntry] = {}
        self._folders: dict[Path, set[str]] = {top: {".git"}, top / ".git": set()}
        self._links: dict[Path, str] = {}
        self._add_tree(top, revision)
        super().__init__()

    def paths(self) -> Iterator[Path]:
        """Every file and symbolic link."""
        return (path for path, entry in self._entries.items() if entry.mode != _SUBMODULE)

    def _add_tree(self, repository: Path, revision: str) -> None:
        for line in _git(repository, "ls-tree", "-r", "-z", revision).split(b"\0")[:-1]:
            about, _, name = os.fsdecode(line).partition("\t")
            mode, _, object_ = about.split()
            path = repository / name
            self._entries[path] = _TreeEntry(mode, object_, repository)
            while path != repository:
                self._folders.setdefault(path.parent, set()).add(path.name)
                path = path.parent

    def _enter(self, path: Path) -> None:
        """A submodule is listed when a path first leads into it, if it is checked out."""
        entry = self._entries.get(path)
        if entry and entry.mode == _SUBMODULE and path not in self._folders:
            self._folders[path] = set()
            if (path / ".git").exists() and _ask(path, "cat-file", "-t", entry.object):
                self._add_tree(path, entry.object)

    def _link_target(self, path: Path) -> str | None:
        if not path.is_relative_to(self.top):
            return str(path.readlink()) if os.path.islink(path) else None  # noqa: PTH114
        entry = self._entries.get(path)
        if entry and entry.mode == _LINK and path not in self._links:
            self._links[path] = os.fsdecode(_content(entry, path))
        return self._links.get(path)

    def real_path(self, path: Path) -> Path:
        pending = list(reversed(path.absolute().parts))
        real, links = Path(), 0
        while pending:
            part = pending.pop()
            real = real.parent if part == ".." else real / part
            self._enter(real)
            if links < _MAX_LINKS and (target := self._link_target(real)):
                real, links = real.parent, links + 1
                pending += reversed(Path(target).parts)
        return real

    def is_file(self, path: Path) -> bool:
        real = self.real_path(path)
        if not real.is_relative_to(self.top):
            return super().is_file(real)
        return real in self._entries and self._entries[real].mode not in {_LINK, _SUBMODULE}

    def is_folder(self, path: Path) -> bool:
        real = self.real_path(path)
        return real in self._folders if real.is_relative_to(self.top) else super().is_folder(real)

    def names_in(self, folder: Path) -> set[str]:
        real = self.real_path(folder)
        return self._folders[real] if real in self._folders else super().names_in(real)

    def _text(self, path: Path) -> str:
        real = self.real_path(path)
        if not real.is_relative_to(self.top):
            return super()._text(real)
        if not self.is_file(real):
            raise SyclspecError("git has no such file.", "Check the path, or its link.", path)
        content = _content(self._entries[real], path)
        try:
            return io.StringIO(content.decode("utf-8-sig"), newline=None).read()
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise SyclspecError("The file is not UTF-8.", "Save it as UTF-8.", path, line) from None


def open_merge_base(ref: str, near: Path) -> RevisionSources:
    """The newest commit that `ref` shares with the work tree around `near`, which may be gone."""
    top = _work_tree(near, "Compare two paths instead: diff OLD NEW.")
    fetch = "a shallow clone, as in CI, has to fetch it first (git fetch --unshallow)"
    named = _ask(top, "rev-parse", "--verify", "--end-of-options", ref)
    if not named or not _ask(top, "rev-parse", "--verify", f"{named}^{{tree}}"):
        raise SyclspecError(f"git does not know the revision {ref!r}.", f"Check it; {fetch}.")
    # During a merge, the work tree descends from both heads.
    heads = [each for each in ("HEAD", "MERGE_HEAD") if _ask(top, "rev-parse", "--verify", each)]
    base = _ask(top, "merge-base", named, *heads)
    if not base and _ask(top, "rev-parse", "--is-shallow-repository") == "true":
        cause = f"git cannot find the commit at which this branch left {ref!r}."
        raise SyclspecError(cause, f"The history is cut short: {fetch}.")
    return RevisionSources(top, base or named)


def tracked_files(folder: Path) -> list[Path]:
    """The files below a folder that are in git's index; in a hook, the one being committed."""
    _work_tree(folder, "Name the files instead.")
    index = os.environ.get("GIT_INDEX_FILE")
    variables = {"GIT_INDEX_FILE": str(Path(index).absolute())} if index else {}
    listed = _git(folder, "ls-files", "-z", variables=variables)
    return [folder / os.fsdecode(name) for name in listed.split(b"\0")[:-1]]


def _work_tree(near: Path, remedy: str) -> Path:
    folder = next(each for each in (near.absolute(), *near.absolute().parents) if each.is_dir())
    try:
        top = _git(folder, "rev-parse", "--show-toplevel")
    except SyclspecError as error:
        raise SyclspecError(error.cause, remedy, near) from None
    return Path(os.fsdecode(top.rstrip(b"\r\n"))).resolve()


def _content(entry: _TreeEntry, path: Path) -> bytes:
    if int(_git(entry.repository, "cat-file", "-s", entry.object)) > MAX_SOURCE_BYTES:
        cause = f"The file is larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB."
        raise SyclspecError(cause, "Check that it is the right file, or split it.", path)
    return _git(entry.repository, "cat-file", "blob", entry.object)


def _ask(folder: Path, *arguments: str) -> str:
    """git's one-line answer, or "" if it has none."""
    try:
        return _git(folder, *arguments).decode().strip()
    except SyclspecError:
        return ""


def _git(folder: Path, *arguments: str, variables: Mapping[str, str] | None = None) -> bytes:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATIONS}
    try:
        return subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env={**inherited, **(variables or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
        ).stdout
    except FileNotFoundError:
        raise SyclspecError("git was not found.", "Install git.") from None
    except subprocess.CalledProcessError as error:
        cause = f"git failed: {error.stderr.decode(errors='replace').strip()}"
        raise SyclspecError(cause, "Check the repository with git fsck.") from None
