"""Reports as text, as files and as exit statuses."""

from collections.abc import Iterable
from pathlib import Path

from syclspec.api.loading import StrPath
from syclspec.documents import read_json, to_json
from syclspec.errors import SyclspecError
from syclspec.model import (
    Diagnosis,
    DiffReport,
    FileState,
    GenerateReport,
    LintReport,
    Model,
    NewSpec,
    Outcome,
    Page,
    RuleDescription,
    Run,
    Severity,
)
from syclspec.report import (
    annotations,
    changes_text,
    doctor_text,
    findings_text,
    generate_text,
    model_text,
)
from syclspec.report.terminal import Style

Report = Model | LintReport | DiffReport | GenerateReport | Run


def format_report(
    report: Report | Diagnosis | NewSpec | RuleDescription,
    format: str = "text",
    *,
    color: bool = False,
    verbose: bool = False,
) -> str:
    """`text` or `json`; `sarif` or `github` for findings and changes; `junit` for a run."""
    style = Style(color)
    # The reports of a run are imported late, because `lint` is timed in milliseconds.
    match format, report:
        case "json", _:
            return to_json(report)
        case "text", Model():
            return model_text.render(report, style, verbose)
        case "text", LintReport():
            return findings_text.render(report, style, verbose)
        case "text", DiffReport():
            return changes_text.render(report, style)
        case "text", GenerateReport():
            return generate_text.render(report, style, verbose)
        case "text", Run():
            from syclspec.report import results_text

            return results_text.render(report, style, verbose)
        case "text", Diagnosis():
            return doctor_text.render(report, style)
        case "text", NewSpec():
            return style(f"Wrote {report.file}") + "\n"
        case "text", RuleDescription():
            return f"{style(report.id, 'bold')} ({report.severity})\n\n{report.text}\n"
        case "junit", Run():
            from syclspec.report import junit

            return junit.render(report)
        case "sarif", LintReport() | DiffReport():
            from syclspec.lint import describe_rules

            return annotations.sarif(report, describe_rules())
        case "github", LintReport() | DiffReport():
            return annotations.github(report)
    raise SyclspecError(f"A {type(report).__name__} has no format {format!r}.", "Use text or json.")


def exit_status(report: Report | Diagnosis) -> int:
    """0 if nothing is wrong, 1 if something is, and 2 if part of the job could not be done."""
    if isinstance(report, Diagnosis):
        return 2 if any(check.status == "error" for check in report.checks) else 0
    if report.unreadable or (not isinstance(report, Model) and report.incomplete):
        return 2
    match report:
        case LintReport():
            return int(any(f.severity is Severity.ERROR and not f.known for f in report.findings))
        case DiffReport():
            return int(any(change.fails for change in report.changes))
        case GenerateReport(check=True):
            return int(bool(report.stale))
        case GenerateReport():
            return 2 if any(file.state is FileState.EDITED for file in report.files) else 0
        case Run(interrupted=True):
            return 2
        case Run():
            failed = any(r.outcome is Outcome.FAIL and not r.known for r in report.results)
            return int(failed or bool(report.refusals))
    return 0


def load_results(path: StrPath) -> Run:
    """Read what `validate` or `conform` printed with `--format json`."""
    remedy = "Write one with `syclspec validate --format json` or `syclspec conform --format json`."
    return read_json(Path(path), Run, "a file of results", remedy)


def write_html(runs: Iterable[Run | StrPath], path: StrPath) -> Page:
    """Write one self-contained page for these runs or files of results, oldest first."""
    from syclspec.report.html import write_page  # Jinja takes a while to import

    named = [
        ("", run) if isinstance(run, Run) else (Path(run).as_posix(), load_results(run))
        for run in runs
    ]
    return write_page(named, Path(path))
