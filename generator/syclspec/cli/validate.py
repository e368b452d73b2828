from pathlib import Path
from typing import Any

import click

import syclspec
from syclspec.cli import options, output


@click.command("validate")
@options.specs
@options.implementation
@options.baseline
@options.results
def command(
    paths: tuple[Path, ...], form: str, html: Path | None, verbose: bool, **settings: Any
) -> None:
    """Check an implementation's headers against specs."""
    policy = options.take_policy(settings)
    config = options.configuration(**settings)
    with output.progress() as progress:
        run = syclspec.validate_specs(paths, config, policy, progress=progress)
    output.finish(run, form, verbose=verbose, html=html)
