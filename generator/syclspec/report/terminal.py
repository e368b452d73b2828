"""Colour and layout for the text reports."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import click

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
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


def table(rows: Sequence[Sequence[str]], left_aligned: int = 1) -> Iterable[str]:
    """Rows of styled cells, in columns. Those after the first few are numbers."""
    widths = [
        max(len(click.unstyle(cell)) for cell in column) for column in zip(*rows, strict=True)
    ]
    for row in rows:
        gaps = (" " * (w - len(click.unstyle(cell))) for cell, w in zip(row, widths, strict=True))
        cells = (
            cell + gap if index < left_aligned else gap + cell
            for index, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        )
        yield ("  " + "  ".join(cells)).rstrip()


def joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
