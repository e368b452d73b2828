"""From paths to the model."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from syclspec import bundled
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.extract import Spec, read_spec
from syclspec.files import display_path
from syclspec.model import Extension, Finding, Model
from syclspec.model.findings import unreadable_file

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def load(path: StrPath, config: Config | None = None) -> Extension:
    """Read one spec. Raises `SyclspecError` if the file cannot be read or is not a spec."""
    return read_spec(Path(path), config or Config()).extension


def load_specs(paths: Paths = (), config: Config | None = None) -> Model:
    """Read specs and folders of specs. A bad file goes to `Model.unreadable`."""
    unreadable: list[Finding] = []
    extensions = tuple(spec.extension for spec in read_specs(paths, config or Config(), unreadable))
    return Model(extensions=extensions, unreadable=tuple(unreadable))


def read_specs(paths: Paths, config: Config, unreadable: list[Finding]) -> Iterator[Spec]:
    """Each spec that can be read; a finding for every other is appended to `unreadable`."""
    for file in find_specs(paths, config, unreadable):
        try:
            yield read_spec(file, config)
        except SyclspecError as error:
            unreadable.append(unreadable_file(error, file.as_posix()))


def find_specs(paths: Paths, config: Config, unreadable: list[Finding]) -> Iterator[Path]:
    """Each file once; a finding for a folder without specs is appended to `unreadable`."""
    seen = set()
    for named in chosen_paths(paths, config):
        files = spec_files(named) if named.is_dir() else [named]
        if not files:
            cause = "This folder holds no sycl_*.adoc or sycl_*.asciidoc file."
            error = SyclspecError(cause, "Name a folder of specs, or start one with `new`.")
            unreadable.append(unreadable_file(error, named.as_posix()))
        for file in files:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file


def chosen_paths(paths: Paths, config: Config) -> list[Path]:
    """The paths given, else those of the configuration, else the bundled specs."""
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
    return given or list(config.paths) or [Path(display_path(bundled.SPECS))]


def spec_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        # Hidden folders hold other people's specs: .venv has our bundled ones.
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += (Path(parent, name) for name in names if is_spec_name(name))
    return sorted(files)


def is_spec_name(name: str) -> bool:
    return name.lower().startswith("sycl_") and name.lower().endswith((".adoc", ".asciidoc"))
