"""Tables in one shape, whether they were written in AsciiDoc or in Markdown."""

import re
from dataclasses import dataclass
from functools import cached_property

from syclspec.asciidoc import Block, Cell, Code, Line, Paragraph, Table

_RULER = re.compile(r"\|?[ :]*-{3,}[-|: ]*\Z")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ESCAPE_IN_NAME = re.compile(r"(?<=[\w:])\\([_:])")
_FENCE = re.compile(r"\s*(-{4,}|```\S*)\s*\Z")
_HEADING = re.compile(r"[A-Z][\w ,/()`:+-]{0,60}\Z")


@dataclass(eq=False)
class GridCell:
    """A cell."""

    lines: tuple[Line, ...]  # its plain text, unless it holds more than paragraphs
    file: str
    line: int
    column: int
    blocks: tuple[Block, ...] = ()
    monospace: bool = False
    rowspan: int = 1

    @cached_property
    def text(self) -> str:
        return " ".join(" ".join([line.text for line in self.lines]).split())


@dataclass(frozen=True, slots=True)
class Grid:
    headings: dict[int, str]  # by column
    rows: list[list[GridCell]]


def grid_of(block: Block) -> Grid | None:
    if isinstance(block, Table):
        rows = [[_entry(cell) for cell in row] for row in block.rows if row]
        marked = block.has_header
    elif isinstance(block, Paragraph) and _is_markdown_table(block.text.lines):
        rows = [_markdown_row(line) for line in block.text.lines if not _RULER.match(line.text)]
        marked = True
    else:
        return None
    if rows and _is_heading_row(rows[0], marked):
        return Grid({entry.column: entry.text for entry in rows[0]}, rows[1:])
    return Grid({}, rows)


def _is_heading_row(row: list[GridCell], marked: bool) -> bool:
    if row[-1].text == "Description":
        return True
    if marked:
        return bool(row[0].lines or not row[0].blocks) and not row[0].text.endswith((")`", ";`"))
    return len(row) > 1 and all(_HEADING.match(entry.text) for entry in row)


def _entry(cell: Cell) -> GridCell:
    blocks = cell.blocks if cell.style == "a" else _fenced_code(cell) or cell.blocks
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    lines = [line for each in paragraphs for line in each.text.plain_lines]
    return GridCell(
        tuple(lines) if len(paragraphs) == len(blocks) else (),
        cell.file,
        cell.line,
        cell.column,
        blocks,
        cell.style in {"m", "l"},
        cell.rowspan,
    )


def _fenced_code(cell: Cell) -> tuple[Block, ...]:
    """A source block in a cell whose author forgot the `a` that would render it."""
    lines = cell.text.lines
    fences = [index for index, line in enumerate(lines) if _FENCE.match(line.text)]
    if len(fences) != 2 or fences[0] > 2 or any(line.text for line in lines[fences[1] + 1 :]):
        return ()
    code = lines[fences[0] + 1 : fences[1]]
    return (Code(file=cell.file, line=lines[fences[0]].number, kind="source", lines=code),)


def _is_markdown_table(lines: tuple[Line, ...]) -> bool:
    return len(lines) > 2 and "|" in lines[0].text and _RULER.match(lines[1].text) is not None


def _markdown_row(line: Line) -> list[GridCell]:
    cells = re.split(r"(?<!\\)\|", line.text.strip().removeprefix("|").removesuffix("|"))
    return [
        GridCell(
            (line._replace(text=_ESCAPE.sub(r"\1", cell).strip()),), line.file, line.number, column
        )
        for column, cell in enumerate(cells)
    ]


def unescaped(text: str) -> str:
    """Without the backslashes that Markdown needs within names."""
    return _ESCAPE_IN_NAME.sub(r"\1", text) if "\\" in text else text
