import os
import sys
from typing import Any

import click

import syclspec
from syclspec.cli import options


@click.command("doctor")
@click.option("--device", metavar="FILTER", help="backend:type:number, such as opencl:cpu.")
@click.option("--kernels", is_flag=True, help="Also run a kernel on each device.")
@options.config_file
@options.implementation
@options.output_format()
def command(kernels: bool, form: str, **settings: Any) -> None:
    """Show the compiler, implementation and devices found, and how to mend what is missing."""
    diagnosis = syclspec.diagnose(options.configuration(**settings), kernels=kernels)
    color = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    click.echo(syclspec.format_report(diagnosis, form, color=color), nl=False)
    sys.exit(syclspec.exit_status(diagnosis))
