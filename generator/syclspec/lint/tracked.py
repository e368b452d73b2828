"""The tree as a commit would have it, for the pre-commit hook."""

from pathlib import Path

from syclspec.source import Sources
from syclspec.toolchain.git import tracked_files


class TrackedSources(Sources):
    """Within the working directory's repository, only the files that git tracks exist."""

    def __init__(self) -> None:
        super().__init__()
        here = Path.cwd()
        self._top = next((each for each in (here, *here.parents) if (each / ".git").exists()), here)
        self._files_in_git = set(tracked_files(self._top))
        parents = {self._top, *(path.parent for path in self._files_in_git)}
        self._folders = parents.union(*(each.parents for each in parents))

    def is_file(self, path: Path) -> bool:
        return super().is_file(path) and self._is_tracked(path)

    def is_folder(self, path: Path) -> bool:
        return super().is_folder(path) and self._is_tracked(path)

    def names_in(self, folder: Path) -> set[str]:
        real, names = self.real_path(folder), super().names_in(folder)
        return {n for n in names if real / n in self._files_in_git or self._is_tracked(folder / n)}

    def _is_tracked(self, path: Path) -> bool:
        real = self.real_path(path)
        return (
            real in self._folders
            or path.name == ".git"
            or not real.is_relative_to(self._top)
            # Git lists a submodule as one file.
            or not self._files_in_git.isdisjoint((real, *real.parents))
        )
