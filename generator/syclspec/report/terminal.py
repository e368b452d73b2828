"""Colour and layout for the text reports."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_UNWRAPPED = 10_000  # columns
_COLORS = {
    "pass": "green",
    "added": "green",
    "fail": "red",
    "error": "red",
    "breaking": "red",
    "untested": "magenta",
    "inconclusive": "yellow",
    "warning": "yellow",
    "known": "yellow",
    "note": "cyan",
}


def printable(text: str) -> str:
    """Text from a spec or a compiler must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


@dataclass(frozen=True)
class Style:
    color: bool

    def __call__(self, text: str, role: str = "") -> str:
        """`text` in the colour of an outcome or severity, or "bold" or "dim"."""
        text = printable(text)
        if not (self.color and role):
            return text
        return click.style(text, fg=_COLORS.get(role), bold=role == "bold", dim=role == "dim")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def indented(text: str, prefix: str) -> list[str]:
    """The lines of `text`: the first after `prefix`, the rest aligned below it."""
    first, *rest = printable(text).strip("\n").split("\n")
    return [prefix + first, *(" " * len(prefix) + line for line in rest)]


def table(rows: Sequence[Sequence[str]], words: Container[int] = (0,)) -> list[str]:
    """Rows of styled cells, in columns. All but the columns of `words` are numbers."""
    from rich.console import Console  # slow to import, and `lint` prints no table
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(justify="left" if i in words else "right") for i in range(len(rows[0])))
    grid = Table.grid(*columns, padding=(0, 0, 0, 2), pad_edge=True)
    for row in rows:
        grid.add_row(*map(Text.from_ansi, row))
    console = Console(width=_UNWRAPPED, color_system="standard", force_terminal=True)
    with console.capture() as capture:
        console.print(grid)
    return [line.rstrip() for line in capture.get().splitlines()]


def joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
