"""From paths to the model."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from syclspec import bundled
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.extract import Spec, read_spec
from syclspec.files import display_path
from syclspec.model import Extension, Finding, Model
from syclspec.model.findings import unreadable_file
from syclspec.source import Buffers, Sources

StrPath = str | os.PathLike[str]
Paths = StrPath | Iterable[StrPath]


def load(
    path: StrPath, config: Config | None = None, *, buffers: Buffers | None = None
) -> Extension:
    """Read one spec. Raises `SyclspecError` if the file cannot be read or is not a spec.

    `buffers` maps paths to text that is read in place of those files, which need not exist.
    """
    return read_spec(Path(path), config, Sources(buffers)).extension


def load_specs(
    paths: Paths = (), config: Config | None = None, *, buffers: Buffers | None = None
) -> Model:
    """Read specs and folders of specs. A bad file or folder goes to `Model.unreadable`."""
    unreadable: list[Finding] = []
    specs = read_specs(paths, config or Config(), unreadable, Sources(buffers))
    extensions = tuple(spec.extension for spec in specs)
    return Model(extensions=extensions, unreadable=tuple(unreadable))


def read_specs(
    paths: Paths, config: Config, unreadable: list[Finding], sources: Sources | None = None
) -> Iterator[Spec]:
    """Each spec that can be read; a finding for every other is appended to `unreadable`."""
    sources = sources or Sources()
    for file in find_specs(paths, config, unreadable, sources):
        try:
            yield read_spec(file, config, sources)
        except SyclspecError as error:
            unreadable.append(unreadable_file(error, file.as_posix()))


def find_specs(
    paths: Paths, config: Config, unreadable: list[Finding], sources: Sources | None = None
) -> Iterator[Path]:
    """Each file once. A finding goes to `unreadable` for each folder that cannot be read or
    has no specs, and for each spec whose path is not UTF-8."""
    sources = sources or Sources()
    seen = set()
    for named in chosen_paths(paths, config):
        errors: list[SyclspecError] = []
        files = spec_files(named, sources, errors.append) if sources.is_folder(named) else [named]
        if not files and not errors:
            cause = "This folder holds no sycl_*.adoc or sycl_*.asciidoc file."
            errors.append(SyclspecError(cause, "Name a folder of specs, or start one with `new`."))
        for file in files:
            if (shown := _printable(file.as_posix())) != file.as_posix():
                errors.append(SyclspecError("The file's path is not UTF-8.", "Rename it.", shown))
            elif (real := sources.real_path(file)) not in seen:
                seen.add(real)
                yield file
        for error in errors:
            finding = unreadable_file(error, named.as_posix())
            unreadable.append(replace(finding, file=_printable(finding.file)))


def _printable(path: str) -> str:
    return os.fsencode(path).decode(errors="backslashreplace")


def chosen_paths(paths: Paths, config: Config) -> list[Path]:
    """The paths given, else those of the configuration, else the bundled specs."""
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else [*map(Path, paths)]
    return given or list(config.paths) or [Path(display_path(bundled.SPECS))]


def spec_files(
    folder: Path,
    sources: Sources | None = None,
    on_error: Callable[[SyclspecError], None] = lambda _: None,
) -> list[Path]:
    files = (sources or Sources()).files_below(folder, on_error)
    return sorted(path for path in files if is_spec_name(path.name))


def is_spec_name(name: str) -> bool:
    return name.lower().startswith("sycl_") and name.lower().endswith((".adoc", ".asciidoc"))
