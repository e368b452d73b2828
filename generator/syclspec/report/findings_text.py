"""Findings, each with its excerpt and a caret."""

from collections.abc import Iterator

from syclspec.model import Finding, LintReport, Severity
from syclspec.report.baseline_text import baseline_lines
from syclspec.report.terminal import Style, counted, indented, joined

_EXCERPT_WIDTH = 120


def render(report: LintReport, style: Style, verbose: bool) -> str:
    lines: list[str] = []
    for finding in report.fixed:
        lines.append(style(f"{_place(finding)}: fixed [{finding.rule}] {finding.message}"))
    for finding in report.findings:
        if finding.known and not verbose:
            lines.append(
                style(f"{_place(finding)}: known [{finding.rule}] {finding.message}", "dim")
            )
        else:
            lines += _whole(finding, style)
    lines += baseline_lines(report.stale_baseline, report.dropped_baseline, style)
    return joined([*lines, _summary(report)])


def _place(finding: Finding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}"


def _whole(finding: Finding, style: Style) -> Iterator[str]:
    label = "known" if finding.known else finding.severity.value
    yield (
        f"{style(_place(finding), 'bold')}: {style(label, label)} "
        f"{style(f'[{finding.rule}] {finding.message}')}"
    )
    if finding.excerpt:
        start = max(0, finding.column - 1 - _EXCERPT_WIDTH * 2 // 3)
        shown = finding.excerpt[start : start + _EXCERPT_WIDTH].replace("\t", " ")
        offset = finding.column - 1 - start
        carets = "^" * max(1, min(finding.length, len(shown) - offset))
        gutter = f"{finding.line:>5}"
        yield style(f"{gutter} | {shown}")
        yield f"{' ' * len(gutter)} | {' ' * offset}{style(carets, label)}"
    for remark in filter(None, (finding.remedy, finding.known_reason)):
        yield from indented(remark, "      = ")
    yield ""


def _summary(report: LintReport) -> str:
    new = [finding for finding in report.findings if not finding.known]
    errors = sum(finding.severity is Severity.ERROR for finding in new)
    parts = [counted(errors, "error"), counted(len(new) - errors, "warning")]
    further = {
        "known": len(report.findings) - len(new),
        "fixed": len(report.fixed),
        "that --fix can correct": sum(finding.fix is not None for finding in new),
        "unreadable": len(report.unreadable),
        "not done": len(report.incomplete),
    }
    parts += (f"{count} {word}" for word, count in further.items() if count)
    return f"{counted(len(report.extensions), 'spec')}: {', '.join(parts)}"
