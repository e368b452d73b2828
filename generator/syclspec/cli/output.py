"""Reports to standard output, and errors to standard error."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

import syclspec
from syclspec.cli.progress import progress as progress
from syclspec.model import DiffReport, GenerateReport, LintReport, Model, Run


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
        place = (finding.file, finding.line) if finding.file else ()
        error = syclspec.SyclspecError(finding.message, finding.remedy, *place)
        click.echo(f"error: {error}", err=True)
    if isinstance(report, Run):
        for refusal in report.refusals:
            click.echo(f"error: {refusal}", err=True)
        if html:
            syclspec.write_html([report], html)
            click.echo(f"Wrote {html}", err=form != "text")
    sys.exit(syclspec.exit_status(report))
