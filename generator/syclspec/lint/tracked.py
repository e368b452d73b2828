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
        self._folders = {folder for path in self._files_in_git for folder in path.parents}

    def is_file(self, path: Path) -> bool:
        return super().is_file(path) and self._is_tracked(path)

    def is_folder(self, path: Path) -> bool:
        return super().is_folder(path) and self._is_tracked(path)

    def names_in(self, folder: Path) -> set[str]:
        return {name for name in super().names_in(folder) if self._is_tracked(folder / name)}

    def _is_tracked(self, path: Path) -> bool:
        real = self.real_path(path)
        return (
            real in self._folders
            or path.name == ".git"
            or not real.is_relative_to(self._top)
            # Git lists a submodule as one file.
            or not self._files_in_git.isdisjoint((real, *real.parents))
        )
