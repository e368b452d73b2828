"""Changes, by extension."""

from itertools import groupby

from syclspec.model import Change, DiffReport
from syclspec.report.terminal import Style, counted, joined

_SIGNS = {"added": "+", "removed": "-", "changed": "~", "unversioned": "!"}


def render(report: DiffReport, style: Style) -> str:
    lines = []
    for extension, changes in groupby(report.changes, key=lambda change: change.extension):
        lines += [style(extension, "bold"), *(_line(change, style) for change in changes), ""]
    breaking = [change for change in report.changes if change.breaking]
    summary = f"{counted(len(report.changes), 'change')}, {len(breaking)} breaking"
    if allowed := sum(not change.fails for change in breaking):
        summary += f" ({allowed} allowed, in specs that promise no stability)"
    if report.unreadable or report.incomplete:
        summary += "; the comparison is incomplete"
    return joined([*lines, summary])


def _line(change: Change, style: Style) -> str:
    mark = style("breaking: ", "breaking" if change.fails else "warning") if change.breaking else ""
    place = style(f"({change.file}:{change.line})", "dim")
    return f"  {style(_SIGNS[change.kind], change.kind)} {mark}{style(change.message)} {place}"
