"""Reports to standard output; progress and warnings to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

import syclspec
from syclspec.model import DiffReport, GenerateReport, LintReport, Model, Run
from syclspec.progress import Progress


@contextmanager
def progress() -> Iterator[Progress]:
    """A spinner on a terminal, and a line for each step in a log."""
    if not sys.stderr.isatty():
        yield lambda step: click.echo(step, err=True)
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Reading the specs") as status:
        yield lambda step: status.update(Text(step))


def finish(
    report: Model | LintReport | DiffReport | GenerateReport | Run,
    form: str,
    *,
    verbose: bool = False,
    html: Path | None = None,
) -> NoReturn:
    """Print a report and exit with its status."""
    color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    click.echo(syclspec.format_report(report, form, color=color, verbose=verbose), nl=False)
    for finding in (*report.unreadable, *(() if isinstance(report, Model) else report.incomplete)):
        error = syclspec.SyclspecError(finding.message, finding.remedy, finding.file, finding.line)
        click.echo(f"error: {error}", err=True)
    if isinstance(report, Run):
        for refusal in report.refusals:
            click.echo(f"error: {refusal}", err=True)
        if html:
            syclspec.write_html([report], html)
            click.echo(f"Wrote {html}", err=form != "text")
    sys.exit(syclspec.exit_status(report))
