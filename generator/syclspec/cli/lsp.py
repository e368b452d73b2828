from pathlib import Path

import click

import syclspec
from syclspec.cli import options
from syclspec.lsp import serve


@click.command("lsp")
@options.config_file
@click.option("--stdio", is_flag=True, hidden=True)  # some editors always pass it
def command(config: Path | None, stdio: bool) -> None:
    """Run a language server, on standard input and output."""
    serve(syclspec.Workspace(syclspec.load_config(config) if config else None))
