"""Known failures: one file and one mechanism for `lint`, `validate` and `conform`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from syclspec.documents import read_json, to_json
from syclspec.files import write_atomically
from syclspec.model import DeviceInfo, Extension, Finding, LintReport, Outcome, Result, Run


class Entry(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    reason: str
    version: str | None = None  # of the implementation; "2026.2" covers 2026.2.1
    backend: str | None = None
    device: str | None = None  # a filter string or its start, or part of the device's name


class Baseline(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    schema_version: Literal[1] = 1
    results: tuple[Entry, ...] = ()
    findings: tuple[Entry, ...] = ()


def read_baseline(path: Path) -> Baseline:
    return read_json(path, Baseline, "a baseline", "Mend it, or write one with --update-baseline.")


def write_baseline(path: Path, baseline: Baseline) -> None:
    write_atomically(path, to_json(baseline))


def mark_results(run: Run, baseline: Baseline, *, partial: bool = False) -> Run:
    """Mark the failures that the baseline knows, and list its entries that no longer fail.

    A `partial` run holds only some of its extensions' results, so a missing one says nothing.
    """
    matched = _match(run, baseline)
    reasons = {result: entry.reason for entry, results in matched.items() for result in results}
    return replace(
        run,
        results=tuple(
            replace(result, known=True, known_reason=reasons[result])
            if result.outcome is Outcome.FAIL and result in reasons
            else result
            for result in run.results
        ),
        stale_baseline=tuple(entry.id for entry in _stale_results(run, matched, partial)),
    )


def record_results(
    run: Run, baseline: Baseline, reason: str = "", *, partial: bool = False
) -> Baseline:
    """Add the run's new failures and drop stale entries. Other entries stay as they were."""
    stale = set(_stale_results(run, _match(run, baseline), partial))
    added = (
        Entry(id=result.id, reason=reason or _first_line(result.message), device=result.device)
        for result in mark_results(run, baseline).results
        if result.outcome is Outcome.FAIL and not result.known
    )
    kept = (entry for entry in baseline.results if entry not in stale)
    return msgspec.structs.replace(baseline, results=(*kept, *added))


def mark_findings(report: LintReport, baseline: Baseline) -> LintReport:
    reasons = {entry.id: entry.reason for entry in baseline.findings}
    return replace(
        report,
        findings=tuple(
            replace(finding, known=True, known_reason=reasons[finding.id])
            if finding.id in reasons
            else finding
            for finding in report.findings
        ),
        stale_baseline=tuple(entry.id for entry in _stale_findings(report, baseline)),
    )


def record_findings(report: LintReport, baseline: Baseline, reason: str = "") -> Baseline:
    stale = set(_stale_findings(report, baseline))
    entries = {entry.id: entry for entry in baseline.findings if entry not in stale}
    for finding in report.findings:
        new = Entry(id=finding.id, reason=reason or _first_line(finding.message))
        entries.setdefault(finding.id, new)
    return msgspec.structs.replace(baseline, findings=tuple(entries.values()))


def _match(run: Run, baseline: Baseline) -> dict[Entry, list[Result]]:
    """The results of each entry that is about this run's implementation, extensions and devices."""
    by_id: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        for name in {*_with_parents(result.id), *result.requirements}:
            by_id[name].append(result)
    extensions = {result.extension for result in run.results}
    matched = {}
    for entry in baseline.results:
        if entry.id.partition("/")[0] not in extensions:
            continue
        if entry.version and not _starts(run.implementation.version, entry.version, "."):
            continue
        results = by_id.get(entry.id, [])
        # A known fault in a declaration must not excuse the tests of its behaviour.
        results = [r for r in results if r.id == entry.id and not r.requirements] or results
        if entry.backend or entry.device:
            devices = {device.filter for device in run.devices if _covers(entry, device)}
            if not devices:
                continue
            results = [result for result in results if result.device in devices]
        matched[entry] = results
    return matched


def _stale_results(run: Run, matched: dict[Entry, list[Result]], partial: bool) -> Iterator[Entry]:
    complete = not (partial or run.interrupted)
    ids = {result.id for result in run.results}
    for entry, results in matched.items():
        outcomes = {result.outcome for result in results}
        if outcomes & {Outcome.FAIL, Outcome.INCONCLUSIVE}:
            continue
        # An entry below a living declaration may be for a test that this run did not include.
        subject_is_gone = complete and not results and ids.isdisjoint(_with_parents(entry.id))
        if outcomes & {Outcome.PASS, Outcome.NOT_IMPLEMENTED} or subject_is_gone:
            yield entry


def _stale_findings(report: LintReport, baseline: Baseline) -> Iterator[Entry]:
    found = {finding.id for finding in report.findings}
    extensions, rules = set(report.extensions), set(report.rules)
    for entry in baseline.findings:
        extension, _, rest = entry.id.partition("/")
        if extension in extensions and rest.partition("/")[0] in rules and entry.id not in found:
            yield entry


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


def _first_line(message: str) -> str:
    return message.strip().partition("\n")[0]


def lost_api(extensions: Iterable[Extension], baseline: Baseline | None) -> tuple[Finding, ...]:
    """Where these specs lost API in reading, less what the baseline knows."""
    known = {entry.id for entry in baseline.findings} if baseline else set()
    findings = (finding for extension in extensions for finding in extension.findings)
    return tuple(finding for finding in findings if finding.loses_api and finding.id not in known)
