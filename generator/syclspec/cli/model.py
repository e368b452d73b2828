from pathlib import Path

import click

import syclspec
from syclspec.cli import options, output


@click.command("model")
@options.specs
@click.option("-v", "--verbose", is_flag=True, help="Show each requirement whole, with its id.")
@options.output_format()
def command(paths: tuple[Path, ...], config: Path | None, verbose: bool, form: str) -> None:
    """Print what was understood of the specs."""
    output.finish(syclspec.load_specs(paths, options.configuration(config)), form, verbose=verbose)
