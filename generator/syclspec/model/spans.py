"""Places in a file."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    """A run of text. Lines and columns count from 1, and columns count code points."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int  # the first column after the text
