from pathlib import Path

import click

import syclspec
from syclspec.cli import options
from syclspec.documents import to_json


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=options.PATH, metavar="RESULTS.json...")
@click.option("-o", "--output", required=True, type=options.PATH, metavar="FILE.html")
@options.output_format()
def command(results: tuple[Path, ...], output: Path, form: str) -> None:
    """Merge runs of validate or conform into one page. Name them oldest first."""
    page = syclspec.write_html(results, output)
    click.echo(to_json(page) if form == "json" else f"Wrote {page.file}\n", nl=False)
