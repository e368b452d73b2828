"""Compare specs with other specs, or with their past."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from msgspec import structs

from syclspec import baseline as baselines
from syclspec.api.loading import (
    Paths,
    StrPath,
    chosen_paths,
    is_spec_name,
    load_specs,
    read_specs,
    spec_files,
)
from syclspec.config import Config
from syclspec.diff import compare_extensions, compare_models
from syclspec.errors import SyclspecError
from syclspec.model import Change, DiffReport, Extension, Finding, LintReport, Model
from syclspec.source import Sources
from syclspec.toolchain.git import RevisionSources, open_merge_base


def diff_specs(
    old: StrPath, new: StrPath, config: Config | None = None, *, update_baseline: bool = False
) -> DiffReport:
    """The changes between two specs, or two folders of specs.

    `update_baseline` records in the configured baseline where either side lost API in reading.
    """
    config = config or Config()
    before, after = load_specs(old, config), load_specs(new, config)
    old_is_file, new_is_file = Path(old).is_file(), Path(new).is_file()
    if old_is_file and new_is_file and len(before.extensions) == len(after.extensions) == 1:
        changes = tuple(compare_extensions(before.extensions[0], after.extensions[0]))
    else:
        # A spec against a folder means against its namesake there.
        if old_is_file and not new_is_file and before.extensions:
            after = _only(after, before)
        elif new_is_file and not old_is_file and after.extensions:
            before = _only(before, after)
        changes = _changes(before, after)
    return _report(changes, before, after, config, update_baseline, "In the old revision")


def diff_against(
    ref: str, paths: Paths = (), config: Config | None = None, *, update_baseline: bool = False
) -> DiffReport:
    """The changes in the work tree since it branched from a git revision.

    They are sought in `paths`, else in the configuration's, else in the current folder.
    """
    config = config or Config()
    named = chosen_paths(paths, structs.replace(config, paths=config.paths or (Path(),)))
    disk, past = Sources(), open_merge_base(ref, named[0])
    for path in named:
        _check_path(path, disk, past)
    now, then = ([path for path in named if _has_specs(path, side)] for side in (disk, past))
    after = _load(now, config, disk)
    before = _load([*then, *_moved(after, past)], config, past)
    files = {extension.name: extension.file for extension in after.extensions}
    changes = tuple(
        # What left a file that is gone is shown in the spec that took its place.
        change
        if change.extension not in files or Path(change.file).exists()
        else replace(change, file=files[change.extension], line=1)
        for change in _changes(before, after)
    )
    return _report(changes, before, after, config, update_baseline, f"At {ref}")


def _check_path(path: Path, disk: Sources, past: RevisionSources) -> None:
    if not any(each.resolve().is_relative_to(past.top) for each in (path, path.parent)):
        remedy = "Name paths of one repository."
        raise SyclspecError(f"This is outside the repository {past.top}.", remedy, path)
    if not (_has_specs(path, disk) or _has_specs(path, past)):
        cause = "There is no spec here, now or at that revision."
        raise SyclspecError(cause, "Check the path.", path)


def _has_specs(path: Path, sources: Sources) -> bool:
    """A folder that cannot be read may have some."""
    if not sources.is_folder(path):
        return sources.is_file(path)
    errors: list[SyclspecError] = []
    return bool(spec_files(path, sources, errors.append) or errors)


def _moved(after: Model, past: RevisionSources) -> list[Path]:
    """The places, empty now, of specs whose present file the revision does not have."""
    files = (Path(extension.file) for extension in after.extensions)
    arrived = {file.stem.lower() for file in files if not past.is_file(file)}
    candidates = (path for path in past.paths() if path.stem.lower() in arrived)
    return [path for path in candidates if is_spec_name(path.name) and not path.exists()]


def _load(paths: list[Path], config: Config, sources: Sources) -> Model:
    unreadable: list[Finding] = []
    specs = list(read_specs(paths, config, unreadable, sources)) if paths else []
    return Model(extensions=tuple(spec.extension for spec in specs), unreadable=tuple(unreadable))


def _only(model: Model, wanted: Model) -> Model:
    names = {extension.name for extension in wanted.extensions}
    return replace(model, extensions=tuple(e for e in model.extensions if e.name in names))


def _changes(before: Model, after: Model) -> tuple[Change, ...]:
    """A spec that could not be read on one side was neither added nor removed."""
    if any(side.unreadable and not side.extensions for side in (before, after)):
        return ()
    unread = {Path(finding.file) for finding in (*before.unreadable, *after.unreadable)}
    stems = {path.stem.lower() for path in unread}

    def is_known(extension: Extension) -> bool:
        file = Path(extension.file)
        return file.stem.lower() not in stems and unread.isdisjoint(file.parents)

    old, new = (list(filter(is_known, side.extensions)) for side in (before, after))
    return tuple(compare_models(old, new))


def _report(
    changes: tuple[Change, ...], before: Model, after: Model, config: Config, update: bool, old: str
) -> DiffReport:
    """`old` begins each message about the old side."""
    baseline = baselines.open_baseline(config.baseline, update)
    if update and config.baseline:
        lost = baselines.lost_api((*after.extensions, *before.extensions), baseline)
        record = partial(baselines.record_findings, LintReport(findings=lost))
        baseline, _ = baselines.update_baseline(config.baseline, record)

    def in_old(findings: Iterable[Finding]) -> list[Finding]:
        return [replace(each, message=f"{old}: {each.message}") for each in findings]

    remedy = "To compare it as it is, record this with diff --baseline FILE --update-baseline."
    lost_before = in_old(baselines.lost_api(before.extensions, baseline))
    return DiffReport(
        changes=changes,
        unreadable=(*in_old(before.unreadable), *after.unreadable),
        incomplete=(
            *(replace(each, remedy=remedy) for each in lost_before),
            *baselines.lost_api(after.extensions, baseline),
        ),
    )
