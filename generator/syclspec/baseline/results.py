"""A baseline's entries for the results of `validate` and `conform`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from syclspec.baseline.file import Baseline, Entry, default_reason
from syclspec.model import DeviceInfo, ImplementationInfo, Outcome, Result, Run

_Matches = dict[Entry, list[Result]]


def mark_results(run: Run, baseline: Baseline, *, partial: bool = False) -> Run:
    """Mark the failures that the baseline knows, and list its entries that now pass.

    A `partial` run holds only some of its extensions' results, so a missing one says nothing.
    """
    matches = _match(run, baseline)
    reasons = {
        result: entry.reason
        for entry, results in matches.items()
        for result in results
        if _excuses(entry, result)
    }
    whole = _is_whole(run, partial)
    return replace(
        run,
        results=tuple(
            replace(result, known=True, known_reason=reasons[result])
            if result in reasons
            else result
            for result in run.results
        ),
        stale_baseline=tuple(entry.id for entry in _stale(run, matches, whole)),
        notes=(*run.notes, *(_orphans(run, matches) if whole else ())),
    )


def record_results(
    run: Run, baseline: Baseline, reason: str = "", *, partial: bool = False
) -> Baseline:
    """Add the run's new failures and drop stale entries. Other entries stay as they were."""
    stale = set(_stale(run, _match(run, baseline), _is_whole(run, partial)))
    about = run.implementation
    added = (
        Entry(
            id=result.id,
            reason=reason or default_reason(result.message),
            faults=_faults(result),
            # One that is not recognised is named after its folder, which may move.
            implementation=None if about.version == "unknown" else about.name,
            device=result.device,
        )
        for result in mark_results(run, baseline).results
        if result.outcome is Outcome.FAIL and not result.known
    )
    kept = (entry for entry in baseline.results if entry not in stale)
    return structs.replace(baseline, results=(*kept, *added))


def _match(run: Run, baseline: Baseline) -> _Matches:
    """The results of each entry that is about this run's implementation, extensions and devices."""
    by_id: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        for name in {*_with_parents(result.id), *result.requirements}:
            by_id[name].append(result)
    extensions = {result.extension for result in run.results}
    declarations = {r.declaration for e in run.extensions for r in e.requirements}
    declarations |= {r.id for r in run.results if not (r.device or r.id in r.requirements)}
    matches = {}
    for entry in baseline.results:
        if entry.id.partition("/")[0] not in extensions or not _is_about(entry, run.implementation):
            continue
        results = by_id.get(entry.id, [])
        if entry.id in declarations:
            # A known fault in a declaration must not excuse the checks of its behaviour.
            results = [result for result in results if result.id == entry.id]
        if entry.backend or entry.device:
            devices = {device.filter for device in run.devices if _covers(entry, device)}
            if not devices:
                continue
            results = [result for result in results if result.device in devices]
        matches[entry] = results
    return matches


def _faults(result: Result) -> tuple[str, ...]:
    return result.faults or ((result.reason,) if result.reason else ())


def _excuses(entry: Entry, result: Result) -> bool:
    if result.outcome is not Outcome.FAIL:
        return False
    return not entry.faults or set(_faults(result) or ("",)) <= set(entry.faults)


def _is_whole(run: Run, partial: bool) -> bool:
    return not (partial or run.interrupted or run.incomplete)


def _stale(run: Run, matches: _Matches, whole: bool) -> Iterator[Entry]:
    """The entries whose checks all ran and passed."""
    for entry, results in matches.items():
        # An entry for several checks may be there for one that this run left out.
        all_ran = (whole and run.devices) or all(result.id == entry.id for result in results)
        if all_ran and {result.outcome for result in results} == {Outcome.PASS}:
            yield entry


def _orphans(run: Run, matches: _Matches) -> Iterator[str]:
    ids = {result.id for result in run.results}
    for entry, results in matches.items():
        # An entry below a living declaration may be for a test that this run did not include.
        if not results and ids.isdisjoint(_with_parents(entry.id)):
            yield (
                f"The baseline's entry {entry.id} names nothing in these specs. "
                "Delete it if its declaration is gone for good."
            )


def _is_about(entry: Entry, implementation: ImplementationInfo) -> bool:
    if entry.implementation and entry.implementation.lower() != implementation.name.lower():
        return False
    versions = (entry.version,) if isinstance(entry.version, str) else entry.version
    return not entry.version or any(_starts(implementation.version, v, ".") for v in versions or ())


def _covers(entry: Entry, device: DeviceInfo) -> bool:
    if entry.backend and entry.backend.lower() != device.backend:
        return False
    wanted = (entry.device or "").lower()
    return _starts(device.filter, wanted, ":") or wanted in device.name.lower()


def _starts(text: str, start: str, separator: str) -> bool:
    return f"{text}{separator}".startswith(f"{start}{separator}")


def _with_parents(result_id: str) -> Iterator[str]:
    parts = result_id.split("/")
    return ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
