from pathlib import Path

import click

import syclspec
from syclspec.cli import options, output


@click.command("diff")
@options.specs
@click.option("--against", metavar="GIT_REF", help="Compare PATH... with itself at this commit.")
@options.output_format("sarif", "github")
def command(paths: tuple[Path, ...], config: Path | None, against: str | None, form: str) -> None:
    """List API changes between OLD and NEW, two specs or two folders."""
    settings = options.configuration(config)
    if against is not None:
        output.finish(syclspec.diff_against(against, paths, settings), form)
    if len(paths) != 2:
        raise click.UsageError("Give OLD and NEW, or --against GIT_REF.")
    output.finish(syclspec.diff_specs(paths[0], paths[1], settings), form)
