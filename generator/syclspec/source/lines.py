"""Lines that know where they came from."""

from collections.abc import Sequence
from typing import NamedTuple

from syclspec.model.spans import Span


class Line(NamedTuple):
    text: str  # without trailing white space
    file: str
    number: int
    column: int = 1  # of the first character of `text`

    def after(self, offset: int) -> "Line":
        """The rest of the line, from an index into its text."""
        return Line(self.text[offset:], self.file, self.number, self.column + offset)


def span_of(lines: Sequence[Line]) -> Span:
    """From the start of the first line to the end of the last that is in the same file."""
    first = lines[0]
    last = next(line for line in reversed(lines) if line.file == first.file)
    return Span(
        file=first.file,
        line=first.number,
        column=first.column,
        end_line=last.number,
        end_column=last.column + len(last.text),
    )
