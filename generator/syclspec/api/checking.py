"""What `validate` and `conform` do before and after their checks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from syclspec import bundled
from syclspec.api.loading import Paths, load_specs
from syclspec.api.policy import Policy, refusals, selected
from syclspec.api.repeat import with_repeat_commands
from syclspec.baseline import (
    Baseline,
    lost_api,
    mark_results,
    open_baseline,
    read_baseline,
    record_results,
    update_baseline,
)
from syclspec.config import Config
from syclspec.model import Extension, Finding, Outcome, Run, Severity, Status

# When two files describe one extension, the one that is furthest along is checked.
_PRECEDENCE = (
    Status.SUPPORTED,
    Status.EXPERIMENTAL,
    Status.DEPRECATED,
    Status.UNKNOWN,
    Status.PROPOSED,
    Status.REMOVED,
)


@dataclass(frozen=True)
class Job:
    extensions: tuple[Extension, ...]
    references: dict[str, Path]
    unreadable: tuple[Finding, ...]
    incomplete: tuple[Finding, ...]
    notes: tuple[str, ...]
    baseline: Baseline | None  # the user's
    date: str


def prepare(paths: Paths, config: Config, policy: Policy) -> Job:
    baseline = open_baseline(config.baseline, policy.update_baseline)
    model = load_specs(paths, config)
    chosen: dict[str, Extension] = {}
    notes, rivals = [], []
    for extension in sorted(model.extensions, key=lambda each: _PRECEDENCE.index(each.status)):
        first = chosen.setdefault(extension.name, extension)
        if first is extension or _says_the_same(first, extension):
            continue
        cause = f"was not checked, since {first.file} describes the same extension"
        remedy = "Name it in a run of its own."
        if first.status is extension.status:
            message = f"This spec {cause} with the same status."
            rivals.append(_not_done("extension-twice", extension.file, message, remedy))
        else:
            notes.append(f"{extension.file} {cause}. {remedy}")
    extensions = tuple(e for e in model.extensions if chosen[e.name] is e)
    return Job(
        extensions=extensions,
        references={e.name: found for e in extensions if (found := bundled.reference_header(e))},
        unreadable=model.unreadable,
        incomplete=(*lost_api(extensions, baseline), *rivals),
        notes=tuple(notes),
        baseline=baseline,
        date=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def conclude(run: Run, job: Job, config: Config, policy: Policy) -> Run:
    """Apply the selection, the baseline and the policy's demands."""
    run = replace(
        run,
        date=job.date,
        unreadable=job.unreadable,
        incomplete=(*job.incomplete, *run.incomplete),
        notes=(*job.notes, *run.notes),
    )
    run = selected(_with_sections(run, job.extensions), policy)
    run = replace(run, incomplete=(*run.incomplete, *_nothing_checked(run)))
    run = with_repeat_commands(run, "conform" if run.devices else "validate", config)
    if job.baseline is None:
        run = _mark_bundled(run, job.extensions)
    else:
        baseline = job.baseline
        if policy.update_baseline and config.baseline and not run.interrupted:
            record = partial(record_results, run, reason=policy.reason, partial=policy.is_partial)
            baseline, dropped = update_baseline(config.baseline, record)
            run = replace(run, dropped_baseline=dropped)
        run = mark_results(run, baseline, partial=policy.is_partial)
    return replace(run, refusals=tuple(refusals(run, policy)))


def _says_the_same(one: Extension, other: Extension) -> bool:
    def content(extension: Extension) -> object:
        macro = extension.feature_macro
        return (
            macro and (macro.name, macro.values),
            [(each.id, each.signature) for each in extension.declarations],
            [(each.id, each.text) for each in extension.requirements],
        )

    return content(one) == content(other)


def _with_sections(run: Run, extensions: Iterable[Extension]) -> Run:
    """A check of a requirement is in the section of the requirement's declaration."""
    sections: dict[str, str] = {}
    for extension in extensions:
        declared = {each.id: each.section for each in extension.declarations}
        sections |= {r.id: declared.get(r.declaration, "") for r in extension.requirements}
    results = tuple(
        replace(result, section=sections.get(result.requirements[0], ""))
        if result.requirements and not result.section
        else result
        for result in run.results
    )
    return replace(run, results=results)


def _nothing_checked(run: Run) -> Iterator[Finding]:
    # Our reference header says nothing about the implementation, unless nothing else was asked.
    results = [result for result in run.results if not result.reference] or run.results
    outcomes = Counter(result.outcome for result in results)
    if outcomes[Outcome.PASS] or outcomes[Outcome.FAIL] or run.interrupted:
        return
    if not results and (run.timings or run.unreadable):
        return
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    message = f"Nothing was checked: no result passed or failed ({counts or 'there are none'})."
    remedy = "Run with -v to see the reason of each result."
    if outcomes[Outcome.NOT_IMPLEMENTED]:
        remedy = (
            f"Check that {run.implementation.root} is the implementation that you mean, "
            "and give any -D or --include that its extensions need."
        )
    file = run.extensions[0].file if len(run.extensions) == 1 else ""
    yield _not_done("nothing-checked", file, message, remedy)


def _not_done(rule: str, file: str, message: str, remedy: str) -> Finding:
    return Finding(
        rule=rule, severity=Severity.ERROR, file=file, line=1, message=message, remedy=remedy
    )


def _mark_bundled(run: Run, extensions: Iterable[Extension]) -> Run:
    """The bundled baseline speaks for our own specs, and for our suites under any text."""
    ours = {extension.name for extension in extensions if bundled.is_bundled(extension)}
    marked = mark_results(run, read_baseline(bundled.BASELINE), partial=True)
    results = tuple(
        known if result.extension in ours or result.device else result
        for result, known in zip(run.results, marked.results, strict=True)
    )
    # Users cannot edit this baseline, so its stale entries are no concern of theirs.
    return replace(run, results=results)
