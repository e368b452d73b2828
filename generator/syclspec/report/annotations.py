"""Findings and changes for code hosts: SARIF 2.1.0, and GitHub's workflow commands."""

from pathlib import Path
from urllib.parse import quote

from syclspec.documents import to_json
from syclspec.model import DiffReport, Finding, LintReport, Severity
from syclspec.report.terminal import joined, printable


def sarif(report: LintReport | DiffReport) -> str:
    findings = _findings(report)
    rules = [{"id": rule} for rule in sorted({finding.rule for finding in findings})]
    run = {
        "tool": {"driver": {"name": "syclspec", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return to_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def github(report: LintReport | DiffReport) -> str:
    return joined(map(_workflow_command, _findings(report)))


def _findings(report: LintReport | DiffReport) -> list[Finding]:
    if isinstance(report, LintReport):
        return [*report.unreadable, *report.findings]
    changes = (
        Finding(
            rule="breaking-change" if change.breaking else "unversioned-api",
            severity=Severity.ERROR if change.fails else Severity.WARNING,
            file=change.file,
            line=change.line,
            message=change.message,
        )
        for change in report.changes
        if change.breaking or change.kind == "unversioned"
    )
    return [*report.unreadable, *changes]


def _sarif_result(finding: Finding) -> dict[str, object]:
    path = Path(finding.file)
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}
    region = _region(finding.line, finding.column, finding.length)
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": finding.severity.value,
        "message": {"text": f"{finding.message} {finding.remedy}".strip()},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if finding.id:
        result["partialFingerprints"] = {"syclspecId/v1": finding.id}
    if finding.known:
        result["suppressions"] = [{"kind": "external", "justification": finding.known_reason}]
    if edit := finding.fix:
        replacement = {
            "deletedRegion": _region(edit.line, edit.column, len(edit.old)),
            "insertedContent": {"text": edit.new},
        }
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _region(line: int, column: int, length: int) -> dict[str, int]:
    return {"startLine": line, "startColumn": column, "endColumn": column + length}


def _workflow_command(finding: Finding) -> str:
    level = "notice" if finding.known else finding.severity.value
    file = _escaped(finding.file).replace(":", "%3A").replace(",", "%2C")
    message = _escaped(f"{finding.message}\n{finding.remedy}".strip())
    place = f"file={file},line={finding.line},col={finding.column}"
    return f"::{level} {place},title={finding.rule}::{message}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
