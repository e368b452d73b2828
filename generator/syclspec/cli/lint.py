from pathlib import Path
from typing import Any

import click

import syclspec
from syclspec.cli import options, output


@click.command("lint")
@options.specs
@click.option("--compile", is_flag=True, help="Also compile the synopses and examples.")
@options.implementation
@options.baseline
@click.option("-v", "--verbose", is_flag=True, help="Show known findings whole.")
@options.output_format("sarif", "github")
def command(
    paths: tuple[Path, ...],
    compile: bool,
    update_baseline: bool,
    reason: str,
    verbose: bool,
    form: str,
    **settings: Any,
) -> None:
    """Find faults in specs."""
    config = options.configuration(**settings)
    with output.progress() as progress:
        report = syclspec.lint_specs(
            paths,
            config,
            compile=compile,
            update_baseline=update_baseline,
            reason=reason,
            progress=progress,
        )
    output.finish(report, form, verbose=verbose)
