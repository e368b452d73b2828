"""Compare specs with other specs, or with their past."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TypeVar

import msgspec

from syclspec.api.loading import Paths, StrPath, chosen_paths, is_spec_name, load_specs, spec_files
from syclspec.config import Config
from syclspec.diff import compare_extensions, compare_models
from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.model import Change, DiffReport, Extension, Finding, Model
from syclspec.toolchain.git import Revision, open_revision

_INCLUDED = re.compile(rb"^include::(?:[^\[\n]*[/}])?([^/}\[\n]+)\[", re.MULTILINE)
_Placed = TypeVar("_Placed", Change, Finding)


def diff_specs(old: StrPath, new: StrPath, config: Config | None = None) -> DiffReport:
    """The changes between two specs, or two folders of specs."""
    before, after = load_specs(old, config), load_specs(new, config)
    if Path(old).is_file() and Path(new).is_file() and before.extensions and after.extensions:
        changes = compare_extensions(before.extensions[0], after.extensions[0])
        return DiffReport(changes=tuple(changes))
    # A spec against a folder means against its namesake there.
    if Path(old).is_file() and before.extensions:
        after = _only(after, before.extensions[0])
    elif Path(new).is_file() and after.extensions:
        before = _only(before, after.extensions[0])
    return _compare(before, after)


def diff_against(ref: str, paths: Paths = (), config: Config | None = None) -> DiffReport:
    """The changes since a git revision, in `paths`, the configuration's or the current folder."""
    config = config or Config()
    named = chosen_paths(paths, msgspec.structs.replace(config, paths=config.paths or (Path(),)))
    revision = open_revision(ref, named[0].absolute())
    now = [
        f for path in named for f in (spec_files(path) if path.is_dir() else [path]) if f.exists()
    ]
    then = _earlier_specs(revision, named, now)
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch).resolve()
        _check_out(revision, then, tree)
        before = _load([tree / path for path in then], msgspec.structs.replace(config, root=tree))
    report = _compare(before, _load(now, config))

    def at_ref(item: _Placed) -> _Placed:
        return replace(item, file=item.file.replace(f"{tree.as_posix()}/", f"{ref}:"))

    return DiffReport(
        changes=tuple(map(at_ref, report.changes)), unreadable=tuple(map(at_ref, report.unreadable))
    )


def _only(model: Model, wanted: Extension) -> Model:
    return replace(model, extensions=tuple(e for e in model.extensions if e.name == wanted.name))


def _load(files: list[Path], config: Config) -> Model:
    return load_specs(files, config) if files else Model(extensions=())


def _compare(before: Model, after: Model) -> DiffReport:
    unreadable = (*before.unreadable, *after.unreadable)
    # A spec that could not be read on one side was neither added nor removed.
    unknown = {Path(finding.file).stem.lower() for finding in unreadable}
    one_side_is_missing = any(side.unreadable and not side.extensions for side in (before, after))
    old, new = (
        [e for e in side.extensions if Path(e.file).stem.lower() not in unknown]
        for side in (before, after)
    )
    changes = () if one_side_is_missing else tuple(compare_models(old, new))
    return DiffReport(changes=changes, unreadable=unreadable)


def _earlier_specs(revision: Revision, named: list[Path], now: list[Path]) -> list[str]:
    """The specs that were at the named paths, and those that have moved there since."""
    specs = [path for path in revision.blobs if is_spec_name(PurePosixPath(path).name)]
    found: dict[str, None] = {}
    for path in named:
        if not path.resolve().is_relative_to(revision.top):
            remedy = "Name paths of one repository."
            raise SyclspecError(f"This is outside the repository {revision.top}.", remedy, path)
        inside = PurePosixPath(path.resolve().relative_to(revision.top))
        there = [spec for spec in specs if _is_searched(PurePosixPath(spec), inside)]
        there += [str(inside)] if str(inside) in revision.blobs else []
        if not (there or (spec_files(path) if path.is_dir() else path.exists())):
            cause = "There is no spec here, now or at that revision."
            raise SyclspecError(cause, "Check the path.", path)
        found |= dict.fromkeys(there)
    arrived = {file.stem.lower() for file in now} - {Path(path).stem.lower() for path in found}
    moved = (
        s for s in specs if Path(s).stem.lower() in arrived and not (revision.top / s).exists()
    )
    return [*found, *moved]


def _is_searched(spec: PurePosixPath, folder: PurePosixPath) -> bool:
    return spec.is_relative_to(folder) and not any(
        part.startswith(".") for part in spec.relative_to(folder).parts
    )


def _check_out(revision: Revision, specs: list[str], tree: Path) -> None:
    """Write the specs, and every file that has the name of one which they include."""
    pending, written = set(specs), set[str]()
    while pending:
        included: set[bytes] = set()
        for path, content in revision.contents(pending):
            write_atomically(tree / path, content)
            included.update(_INCLUDED.findall(content))
        written |= pending
        names = {name.decode(errors="replace") for name in included}
        pending = {path for path in revision.blobs if path.rpartition("/")[2] in names} - written
