from pathlib import Path

import click

import syclspec
from syclspec.cli import options


@click.command("new")
@click.argument("name")
@click.option(
    "-o",
    "--output",
    "folder",
    type=options.PATH,
    default=".",
    metavar="DIR",
    help="Write here. A folder named for a status gives the spec that status.",
)
@options.output_format()
def command(name: str, folder: Path, form: str) -> None:
    """Start a spec. NAME is sycl_ext_<vendor>_<name> or sycl_khr_<name>."""
    click.echo(syclspec.format_report(syclspec.new_spec(name, folder), form), nl=False)
