"""Progress on standard error: a bar on a terminal, and a few lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from syclspec.progress import Progress, Step

_LOG_SECONDS = 15  # between two lines about one task


@contextmanager
def progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Log()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[count]}"),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        row = display.add_task("Reading the specs", total=None, count="")

        def show(step: str) -> None:
            if isinstance(step, Step):
                count = f"{step.done:,} of {step.total:,}"
                display.update(
                    row, description=step.task, completed=step.done, total=step.total, count=count
                )
            else:
                display.update(row, description=step, completed=0, count="")

        yield show


class _Log:
    def __init__(self) -> None:
        self._printed: dict[str, float] = {}

    def __call__(self, step: str) -> None:
        task, now = step.task if isinstance(step, Step) else step, time.monotonic()
        if task not in self._printed or now - self._printed[task] >= _LOG_SECONDS:
            self._printed[task] = now
            click.echo(step, err=True)
