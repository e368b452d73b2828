"""Findings and changes for code hosts: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from syclspec.documents import to_json
from syclspec.model import DiffReport, Finding, LintReport, RuleDescription, Severity
from syclspec.report.terminal import joined, printable

_MAX_DESCRIPTION = 1_024  # characters, in code scanning
_BREAKING = RuleDescription(
    id="breaking-change",
    severity=Severity.ERROR,
    fixable=False,
    text="A change to a spec breaks programs that use the extension.\n\n"
    "Keep the old declaration beside the new one, or deprecate it first.",
)
_UNVERSIONED = RuleDescription(
    id="unversioned-api",
    severity=Severity.WARNING,
    fixable=False,
    text="A spec gains API, but its feature-test macro gains no value.\n\n"
    "Add a row to the macro's table, so that programs can test for the new API.",
)
_NOT_DONE = (
    "Part of the job could not be done.\n\n"
    "The message gives the cause and the remedy. The other results still hold."
)


def sarif(report: LintReport | DiffReport, rules: Iterable[RuleDescription] = ()) -> str:
    """Known findings are left out, since code scanning ignores SARIF's `suppressions`."""
    findings = [finding for finding in _findings(report) if not finding.known]
    described = {rule.id: rule for rule in (*rules, _BREAKING, _UNVERSIONED)}
    run = {
        "tool": {
            "driver": {
                "name": "syclspec",
                "rules": [
                    _sarif_rule(described.get(rule) or _job_rule(rule))
                    for rule in sorted({finding.rule for finding in findings})
                ],
            }
        },
        "invocations": [{"executionSuccessful": not (report.unreadable or report.incomplete)}],
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return to_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def github(report: LintReport | DiffReport) -> str:
    return joined(map(_workflow_command, _findings(report)))


def _findings(report: LintReport | DiffReport) -> list[Finding]:
    if isinstance(report, LintReport):
        return [*report.unreadable, *report.incomplete, *report.findings]
    changes = (
        Finding(
            rule=_BREAKING.id if change.breaking else _UNVERSIONED.id,
            severity=Severity.ERROR if change.fails else Severity.WARNING,
            file=change.file,
            line=change.line,
            message=change.message,
        )
        for change in report.changes
        if change.breaking or change.kind == "unversioned"
    )
    return [*report.unreadable, *report.incomplete, *changes]


def _path_in_repository(file: str) -> Path:
    """Relative to the working directory's repository, or else to the file's own."""
    # Git tracks a linked file under its own name, but nothing below a linked folder.
    absolute = Path(os.path.realpath(Path(file).parent), Path(file).name)
    for start in (Path.cwd(), absolute.parent):
        top = next((each for each in (start, *start.parents) if _is_repository(each)), None)
        if top and absolute.is_relative_to(top):
            return absolute.relative_to(top)
    return Path(file)


def _is_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git")


def _job_rule(rule: str) -> RuleDescription:
    return RuleDescription(id=rule, severity=Severity.ERROR, fixable=False, text=_NOT_DONE)


def _sarif_rule(rule: RuleDescription) -> dict[str, object]:
    whole = " ".join(rule.text.split())
    return {
        "id": rule.id,
        "shortDescription": {"text": _message(rule.summary)},
        "fullDescription": {"text": _message(whole)[:_MAX_DESCRIPTION]},
        "help": {"text": _message(rule.text), "markdown": _message(rule.text)},
        "defaultConfiguration": {"level": rule.severity.value},
    }


def _sarif_result(finding: Finding) -> dict[str, object]:
    path = _path_in_repository(finding.file)
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}
    region = _region(finding.line, finding.column, finding.end_line, finding.end_column)
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": finding.severity.value,
        "message": {"text": _message(f"{finding.message} {finding.remedy}".strip())},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if finding.id:
        result["partialFingerprints"] = {"syclspecId/v1": finding.id}
    if edit := finding.fix:
        end = edit.column + len(edit.old)
        replacement = {
            "deletedRegion": _region(edit.line, edit.column, edit.line, end),
            "insertedContent": {"text": edit.new},
        }
        change = {"artifactLocation": artifact, "replacements": [replacement]}
        result["fixes"] = [{"artifactChanges": [change]}]
    return result


def _message(text: str) -> str:
    """In SARIF, a single brace starts or ends a placeholder."""
    return text.replace("{", "{{").replace("}", "}}")


def _region(line: int, column: int, end_line: int, end_column: int) -> dict[str, int]:
    return {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column}


def _workflow_command(finding: Finding) -> str:
    level = "notice" if finding.known else finding.severity.value
    file = _path_in_repository(finding.file).as_posix()
    file = _escaped(file).replace(":", "%3A").replace(",", "%2C")
    message = _escaped(f"{finding.message}\n{finding.remedy}".strip())
    place = f"file={file},line={finding.line},"
    # GitHub takes columns only for an annotation on one line.
    if finding.end_line == finding.line:
        place += f"col={finding.column},endColumn={finding.end_column}"
    else:
        place += f"endLine={finding.end_line}"
    return f"::{level} {place},title={finding.rule}::{message}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
