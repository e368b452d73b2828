"""The command line: options in, a call to the public API, a report out."""

import errno
import gc
import io
import sys
from importlib import import_module

import click

from syclspec.errors import SyclspecError

_COMMANDS = (
    "new",
    "lint",
    "model",
    "diff",
    "generate",
    "validate",
    "conform",
    "report",
    "doctor",
    "lsp",
)
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class _Commands(click.Group):
    """Imports only the command that is run. Each is `command` in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"syclspec.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SyclspecError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("error: Interrupted.", err=True)
            ctx.exit(2)
        except OSError as error:
            # Standard output may be what failed, and Python would try it again as it exits.
            sys.stdout = io.StringIO()
            place = f"{error.filename}: " if error.filename else ""
            remedy = " Free some space." if error.errno in _FULL else ""
            click.echo(f"error: {place}{error.strerror or error}.{remedy}", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="syclspec", prog_name="syclspec")
def cli() -> None:
    """Read SYCL extension specs; lint them, generate from them, and check implementations."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # JSON and XML are UTF-8 whatever the console's code page.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A run makes many small objects and hardly any cycles, so collecting often only costs time.
    gc.set_threshold(200_000, 20, 50)
    try:
        cli(prog_name="syclspec")
    finally:
        gc.freeze()
