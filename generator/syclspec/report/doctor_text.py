"""`doctor`'s findings as text."""

from syclspec.model import Diagnosis
from syclspec.report.terminal import Style, counted, indented, joined

_MARGIN = 25


def render(diagnosis: Diagnosis, style: Style) -> str:
    lines = []
    for check in diagnosis.checks:
        status = style(f"{check.status:<8}", "pass" if check.status == "ok" else check.status)
        first, *rest = indented(f"{check.message}\n{check.remedy}", " " * _MARGIN)
        lines += [f"{status} {check.topic:<15} {first.lstrip()}", *rest]
    errors = sum(check.status == "error" for check in diagnosis.checks)
    ending = f"{counted(errors, 'thing')} to mend." if errors else "Ready for `syclspec conform`."
    return joined([*lines, "", ending])
