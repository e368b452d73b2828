"""A baseline's entries for findings in specs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from syclspec.baseline.file import Baseline, Entry, default_reason
from syclspec.model import Extension, Finding, LintReport


def mark_findings(report: LintReport, baseline: Baseline) -> LintReport:
    """Mark the findings that the baseline knows, and list its entries that were mended."""
    reasons = {entry.id: entry.reason for entry in baseline.findings}
    return replace(
        report,
        findings=tuple(
            replace(finding, known=True, known_reason=reasons[finding.id])
            if finding.id in reasons
            else finding
            for finding in report.findings
        ),
        stale_baseline=tuple(entry.id for entry in _stale(report, baseline)),
    )


def record_findings(report: LintReport, baseline: Baseline, reason: str = "") -> Baseline:
    """Add the report's new findings and drop stale entries. Other entries stay as they were."""
    stale = set(_stale(report, baseline))
    entries = {entry.id: entry for entry in baseline.findings if entry not in stale}
    for finding in report.findings:
        new = Entry(id=finding.id, reason=reason or default_reason(finding.message))
        entries.setdefault(finding.id, new)
    return structs.replace(baseline, findings=tuple(entries.values()))


def lost_api(extensions: Iterable[Extension], baseline: Baseline | None) -> tuple[Finding, ...]:
    """Where these specs lost API in reading, less what the baseline knows."""
    known = {entry.id for entry in baseline.findings} if baseline else set()
    findings = (finding for extension in extensions for finding in extension.findings)
    return tuple(finding for finding in findings if finding.loses_api and finding.id not in known)


def _stale(report: LintReport, baseline: Baseline) -> Iterator[Entry]:
    """The entries whose rule ran on the whole of their spec and no longer finds them."""
    if report.incomplete:
        return
    found = {finding.id for finding in report.findings}
    partly_read = {f.id.partition("/")[0] for f in report.findings if f.loses_api}
    extensions, rules = set(report.extensions) - partly_read, set(report.rules)
    for entry in baseline.findings:
        extension, _, rest = entry.id.partition("/")
        if extension in extensions and rest.partition("/")[0] in rules and entry.id not in found:
            yield entry
