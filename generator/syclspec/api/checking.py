"""What `validate` and `conform` do before and after their checks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from syclspec import bundled
from syclspec.api.loading import Paths, load_specs
from syclspec.baseline import Baseline, mark_results, read_baseline, record_results, write_baseline
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.model import Extension, Finding, Outcome, Run, Status

# When two files describe one extension, the one that is furthest along is checked.
_PRECEDENCE = (Status.SUPPORTED, Status.EXPERIMENTAL, Status.DEPRECATED, Status.UNKNOWN)


@dataclass(frozen=True, kw_only=True)
class Policy:
    """Which results count, and what makes a run acceptable."""

    select: str | None = None  # keep the results whose id holds this text, in any letter case
    fail_on: tuple[Outcome, ...] = ()
    require: tuple[str, ...] = ()  # extensions that must be implemented and checked
    update_baseline: bool = False
    reason: str = ""  # for new baseline entries


@dataclass(frozen=True)
class Job:
    extensions: tuple[Extension, ...]
    references: dict[str, Path]
    unreadable: tuple[Finding, ...]
    notes: tuple[str, ...]
    baseline: Baseline | None  # the user's


def prepare(paths: Paths, config: Config, policy: Policy) -> Job:
    baseline = open_baseline(config, policy.update_baseline)
    model = load_specs(paths, config)
    chosen: dict[str, Extension] = {}
    notes = []
    for extension in sorted(model.extensions, key=_precedence):
        first = chosen.setdefault(extension.name, extension)
        if first is not extension:
            notes.append(
                f"{extension.file} was not checked, since {first.file} describes the same "
                "extension. Name it in a run of its own."
            )
    extensions = tuple(e for e in model.extensions if chosen[e.name] is e)
    references = {e.name: header for e in extensions if (header := bundled.reference_header(e))}
    return Job(extensions, references, model.unreadable, tuple(notes), baseline)


def open_baseline(config: Config, updating: bool) -> Baseline | None:
    if config.baseline is None:
        if updating:
            raise SyclspecError("There is no baseline to update.", "Name one with --baseline FILE.")
        return None
    if config.baseline.exists():
        return read_baseline(config.baseline)
    if updating:
        return Baseline()
    raise SyclspecError(
        "The baseline does not exist.", "Create it with --update-baseline.", config.baseline
    )


def conclude(run: Run, job: Job, config: Config, policy: Policy) -> Run:
    """Apply the selection, the baseline and the policy's demands."""
    run = replace(run, unreadable=job.unreadable, notes=(*job.notes, *run.notes))
    if policy.select:
        run = _select(run, policy.select)
    if job.baseline is None:
        run = _mark_bundled(run, job.extensions)
    else:
        baseline = job.baseline
        if policy.update_baseline and config.baseline and not run.interrupted:
            baseline = record_results(run, baseline, policy.reason, partial=bool(policy.select))
            write_baseline(config.baseline, baseline)
        run = mark_results(run, baseline, partial=bool(policy.select))
    return replace(run, refusals=tuple(_refusals(run, policy)))


def _precedence(extension: Extension) -> int:
    return _PRECEDENCE.index(extension.status) if extension.status in _PRECEDENCE else 9


def _select(run: Run, text: str) -> Run:
    results = tuple(
        result
        for result in run.results
        if any(text.lower() in name.lower() for name in (result.id, *result.requirements))
    )
    if not (results or run.timings or run.interrupted):
        raise SyclspecError(
            f"No result's id holds {text!r}, so nothing was checked.",
            "See the ids with --format json.",
        )
    return replace(run, results=results)


def _mark_bundled(run: Run, extensions: Iterable[Extension]) -> Run:
    """The bundled baseline speaks for our own specs, and for our suites under any text."""
    if not bundled.BASELINE.exists():
        return run
    ours = {extension.name for extension in extensions if bundled.is_bundled(extension)}
    marked = mark_results(run, read_baseline(bundled.BASELINE), partial=True)
    results = tuple(
        known if result.extension in ours or result.device else result
        for result, known in zip(run.results, marked.results, strict=True)
    )
    # Users cannot edit this baseline, so its stale entries are no concern of theirs.
    return replace(run, results=results)


def _refusals(run: Run, policy: Policy) -> Iterable[str]:
    for outcome in map(Outcome, policy.fail_on):
        if count := sum(result.outcome is outcome for result in run.results):
            yield f"--fail-on {outcome}: {count} of the results are {outcome}."
    for name in policy.require:
        results = [result for result in run.results if result.extension == name.lower()]
        outcomes = {result.outcome for result in results}
        if not results:
            yield f"--require {name}: this run has no result for an extension of that name."
        elif Outcome.NOT_IMPLEMENTED in outcomes:
            yield f"--require {name}: the implementation does not have it."
        elif Outcome.PASS not in outcomes:
            yield f"--require {name}: none of its checks passed."
