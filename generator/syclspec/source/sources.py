"""The files of one job."""

import io
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import MAX_SOURCE_BYTES, display_path, read_text
from syclspec.source.lines import Line

Buffers = Mapping[str, str] | Mapping[Path, str]
_PROJECT_MARKS = (".git", "syclspec.toml", "pyproject.toml")


@dataclass(frozen=True)
class SourceFile:
    name: str  # as findings show it
    text: str  # without a BOM, and with every line end as a newline

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(self.text.removesuffix("\n").split("\n"))

    @cached_property
    def lines(self) -> list[Line]:
        return [Line(text.rstrip(), self.name, n) for n, text in enumerate(self.texts, 1)]


class Sources:
    """Reads each file once. A buffer stands in for the file at its path, which need not exist.

    To read another tree than the disk's, override the methods from `real_path` to `_text`.
    """

    def __init__(self, buffers: Buffers | None = None) -> None:
        self._buffers = {self.real_path(Path(path)): text for path, text in (buffers or {}).items()}
        self._texts: dict[Path, str] = {}
        self._files: dict[Path, SourceFile] = {}

    def read(self, path: Path) -> SourceFile:
        """Raises `SyclspecError` if the file cannot be read."""
        if path not in self._files:
            real = self.real_path(path)
            if real not in self._texts:
                self._texts[real] = self._text(path)
            self._files[path] = SourceFile(self.name(path), self._texts[real])
        return self._files[path]

    def project_root(self, path: Path, root: Path | None = None) -> Path:
        """The tree that a file belongs to: `root`, its nearest project, or else its own folder."""
        real = self.real_path(path)
        if root is not None and real.is_relative_to(self.real_path(root)):
            return self.real_path(root)
        for folder in real.parents:
            marks = [folder / mark for mark in _PROJECT_MARKS]
            if any(self.is_file(mark) or self.is_folder(mark) for mark in marks):
                return folder
        return real.parent

    def files_below(
        self, folder: Path, on_error: Callable[[SyclspecError], None]
    ) -> Iterator[Path]:
        """What a folder holds at any depth, through symbolic links, and without hidden folders."""
        seen: set[Path] = set()
        pending, linked = [folder], list[Path]()
        while pending or linked:
            # Links come last, so that a folder that has two names keeps its own.
            current = (pending or linked).pop()
            if (real := self.real_path(current)) in seen:
                continue
            seen.add(real)
            try:
                names = self.names_in(current)
            except OSError as error:
                cause = f"Cannot read the folder: {error.strerror}."
                on_error(SyclspecError(cause, "Check its permissions.", self.name(current)))
                continue
            for name in sorted(names, reverse=True):
                if not self.is_folder(path := current / name):
                    yield path
                elif not name.startswith("."):  # .venv, for one, holds our bundled specs
                    (pending if self.real_path(path) == real / name else linked).append(path)

    def real_path(self, path: Path) -> Path:
        return Path(os.path.realpath(path))

    def name(self, path: Path) -> str:
        return display_path(path)

    def is_file(self, path: Path) -> bool:
        return os.path.isfile(path) or self.real_path(path) in self._buffers  # noqa: PTH113

    def is_folder(self, path: Path) -> bool:
        return os.path.isdir(path) or bool(self._buffered_names(path))  # noqa: PTH112

    def names_in(self, folder: Path) -> set[str]:
        """Raises `OSError` if the folder, or what it holds, cannot be looked at."""
        buffered = self._buffered_names(folder)
        if buffered and not folder.is_dir():
            return buffered
        names = [path.name for path in folder.iterdir()]
        if names:
            (folder / names[0]).lstat()  # a folder may allow listing and forbid entry
        return buffered.union(names)

    def _text(self, path: Path) -> str:
        text = self._buffers.get(self.real_path(path))
        if text is None:
            return read_text(path)
        if len(text) > MAX_SOURCE_BYTES:
            cause = f"The text is larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB."
            raise SyclspecError(cause, "Split it.", path)
        return io.StringIO(text.removeprefix("\ufeff"), newline=None).read()

    def _buffered_names(self, folder: Path) -> set[str]:
        if not self._buffers:
            return set()
        real = self.real_path(folder)
        return {path.relative_to(real).parts[0] for path in self._buffers if real in path.parents}
