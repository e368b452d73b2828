"""The files that `generate` wrote, or found stale."""

from collections import Counter
from pathlib import PurePosixPath

from syclspec.model import FileState, GenerateReport
from syclspec.report.terminal import Style, counted, joined

_UNDER_CHECK = {
    FileState.CREATED: "missing",
    FileState.UPDATED: "stale",
    FileState.REMOVED: "obsolete",
}
_ROLES = {FileState.EDITED: "error", FileState.LEFTOVER: "warning"}


def render(report: GenerateReport, style: Style, verbose: bool) -> str:
    words = {state: state.value for state in FileState} | (_UNDER_CHECK if report.check else {})
    lines = []
    for file in report.files:
        if verbose or file.state is not FileState.CURRENT:
            role = _ROLES.get(file.state, "warning" if report.check else "dim")
            word = style(f"{words[file.state]:<8}", role)
            lines.append(f"{word}  {style(str(PurePosixPath(report.output, file.path)))}")
            lines += [f"{'':<8}  {style(file.message)}"] if file.message else []
    for test in report.outdated_tests:
        place = style(f"{PurePosixPath(report.output, test.path)}:{test.line}:")
        lines.append(f"{place} {style('warning:', 'warning')} {style(test.message)}")
    counts = Counter(file.state for file in report.files)
    tally = ", ".join(f"{counts[state]} {words[state]}" for state in FileState if counts[state])
    lines.append(counted(len(report.files), "file") + (f": {tally}" if tally else ""))
    if report.check and counts.keys() & _UNDER_CHECK.keys():
        lines.append("Run the same command without --check to bring them up to date.")
    return joined(lines)
