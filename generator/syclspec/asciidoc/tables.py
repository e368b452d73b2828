"""Tables: from lines to cells, and from cells to rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from syclspec.asciidoc import limits
from syclspec.asciidoc.context import Context, Metadata, is_comment
from syclspec.asciidoc.nodes import Block, Cell, Code, Paragraph, Problem, Table
from syclspec.errors import SyclspecError
from syclspec.source import Line

_ALIGNMENT = r"(?:[<^>](?:\.[<^>]?)?|\.[<^>])?"
_CELL_SPEC = re.compile(rf"(?:(?=\.?\d)(\d{{0,9}})(?:\.(\d{{0,9}}))?([*+]))?{_ALIGNMENT}([a-z])?")
_COLUMN_SPEC = re.compile(rf"(?:(\d{{1,9}})\*)?{_ALIGNMENT}(?:\d+%?|~)?([a-z])?")
_STYLES = frozenset("adehlmsv")


@dataclass
class _Draft:
    start: Line
    style: str | None = None
    colspan: int = 1
    rowspan: int = 1
    copies: int = 1
    starts_line: bool = False
    lines: list[Line] = field(default_factory=list)


class TableReader:
    def __init__(
        self, context: Context, read_blocks: Callable[[Sequence[Line]], tuple[Block, ...]]
    ) -> None:
        self._context = context
        self._read_blocks = read_blocks

    def read(self, opener: Line, content: Sequence[Line], metadata: Metadata) -> Table:
        # Asciidoctor drops comment lines before it looks at cells, even those in source blocks.
        self._context.comments += [line for line in content if is_comment(line.text)]
        lines = [line for line in content if not is_comment(line.text)]
        form = metadata.attributes.get("format", {",": "csv", ":": "dsv"}.get(opener.text[0]))
        if form in ("csv", "tsv", "dsv"):
            separator = {"csv": ",", "tsv": "\t", "dsv": ":"}[form]
            drafts = list(_split_values(lines, metadata.attributes.get("separator") or separator))
        else:
            separator = metadata.attributes.get("separator") or "|!"[self._context.in_cell]
            drafts = self._split_cells(lines, separator)
        styles = _column_styles(metadata.attributes.get("cols", ""), opener)
        styles = styles or ["d"] * _first_row_width(drafts, opener)
        has_header = "header" in metadata.options or (
            "noheader" not in metadata.options and _has_implicit_header(lines, drafts)
        )
        rows = tuple(self._rows(drafts, styles, has_header))
        return Table(rows=rows, columns=len(styles), has_header=has_header, **metadata.at(opener))

    def _split_cells(self, lines: Sequence[Line], separator: str) -> list[_Draft]:
        drafts: list[_Draft] = []
        splitter = re.compile(rf"(?<!\\){re.escape(separator)}")
        for line in lines:
            if drafts and separator not in line.text:
                drafts[-1].lines.append(line)
                continue
            pieces = splitter.split(line.text)
            column = line.column
            for index, piece in enumerate(pieces):
                last = index == len(pieces) - 1
                text, spec = (piece, "") if last else _split_spec(piece, index == 0)
                starts_line = index == 0 and not last and not text.strip()
                if not drafts and text.strip():
                    message = f"This text stands before the table's first `{separator}`."
                    self._report(line, message, f"Start the cell with `{separator}`.")
                    drafts.append(_Draft(line))
                if drafts and not starts_line:
                    text = text.replace("\\" + separator, separator).rstrip()
                    drafts[-1].lines.append(Line(text, line.file, line.number, column))
                column += len(piece) + len(separator)
                if not last:
                    start = Line(separator, line.file, line.number, column - len(separator))
                    drafts.append(_draft(start, spec, starts_line))
        return drafts

    def _rows(
        self, drafts: list[_Draft], styles: list[str], has_header: bool
    ) -> Iterator[tuple[Cell, ...]]:
        row: list[Cell] = []
        covered: Counter[int] = Counter()  # by row, the columns that cells above it cover
        taken_until: dict[int, int] = {}  # by column, the first row in which it is free again
        number = width = column = 0
        for draft in drafts:
            for _ in range(draft.copies):
                while taken_until.get(column, 0) > number:
                    column += 1
                # As in Asciidoctor, a column's style goes by the count of cells, not by spans.
                style = draft.style or styles[min(len(row), len(styles) - 1)]
                row.append(self._cell(draft, "d" if has_header and not number else style, column))
                if draft.rowspan > 1:
                    for below in range(1, draft.rowspan):
                        covered[number + below] += draft.colspan
                    spanned = range(column, column + draft.colspan)
                    taken_until |= dict.fromkeys(spanned, number + draft.rowspan)
                column += draft.colspan
                width += draft.colspan
                if width + covered[number] >= len(styles):
                    yield tuple(row)
                    row, number, width, column = [], number + 1, 0, 0
        if row:
            self._report(
                drafts[-1].start,
                f"The table's last row fills {width + covered[number]} of {len(styles)} columns, "
                "so it is not rendered.",
                "Add the missing cell, or escape a stray separator with a backslash.",
                [draft.start for draft in drafts],
            )
            yield tuple(row)

    def _cell(self, draft: _Draft, style: str, column: int) -> Cell:
        context = self._context
        context.cells += 1
        if context.cells > limits.MAX_CELLS:
            raise _too_large(f"The document has more than {limits.MAX_CELLS} cells", draft.start)
        lines = _trimmed(draft.lines, keep_indent=style == "l")
        first = lines[0] if lines else draft.start
        blocks: tuple[Block, ...]
        if style == "a":
            outer, context.in_cell = context.in_cell, True
            with context.nested(first):
                blocks = self._read_blocks(lines)
            context.in_cell = outer
        elif style == "l":
            blocks = (Code(file=first.file, line=first.number, kind="literal", lines=lines),)
        else:
            runs = (tuple(run) for full, run in groupby(lines, lambda at: bool(at.text)) if full)
            blocks = tuple(
                Paragraph(file=run[0].file, line=run[0].number, text=context.text(run))
                for run in runs
            )
        return Cell(
            file=first.file,
            line=first.number,
            text=context.text(lines),
            blocks=blocks,
            style=style,
            column=column,
            colspan=draft.colspan,
            rowspan=draft.rowspan,
        )

    def _report(self, line: Line, message: str, remedy: str, affected: Sequence[Line] = ()) -> None:
        self._context.problems.append(Problem("table-shape", line, message, remedy, affected))


def _split_spec(piece: str, starts_line: bool) -> tuple[str, str]:
    """What precedes a separator, as the end of one cell and the specifier of the next."""
    start = max(piece.rfind(" "), piece.rfind("\t")) + 1
    if (start or starts_line) and _CELL_SPEC.fullmatch(piece, start):
        return piece[:start], piece[start:]
    return piece, ""


def _draft(start: Line, spec: str, starts_line: bool) -> _Draft:
    draft = _Draft(start, starts_line=starts_line)
    if spec and (parts := _CELL_SPEC.fullmatch(spec)):
        across, down = (max(int(count or 1), 1) for count in parts.group(1, 2))
        if max(across, down) > limits.MAX_SPAN:
            raise _too_large(f"A cell spans more than {limits.MAX_SPAN} columns or rows", start)
        if parts[3] == "*":
            draft.copies = across
        else:
            draft.colspan, draft.rowspan = across, down
        draft.style = parts[4] if parts[4] in _STYLES else None
    return draft


def _split_values(lines: Sequence[Line], separator: str) -> Iterator[_Draft]:
    delimiter = "\t" if separator == "\\t" else separator[0]
    records = csv.reader((line.text for line in lines), delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for record in records:
            line = lines[start]
            for index, value in enumerate(record):
                cell = line._replace(text=value.rstrip())
                yield _Draft(cell, starts_line=index == 0, lines=[cell])
            start = records.line_num
    except csv.Error as error:
        raise SyclspecError(
            f"Cannot read the table: {error}.",
            "Check its quotes.",
            lines[start].file,
            lines[start].number,
        ) from None


def _column_styles(cols: str, opener: Line) -> list[str]:
    cols = cols.replace(" ", "")
    styles: list[str] = []
    for spec in re.split("[,;]", f"{cols}*" if cols.isdecimal() else cols) if cols else ():
        if parts := _COLUMN_SPEC.fullmatch(spec):
            count = int(parts[1] or 1)
            if len(styles) + count > limits.MAX_COLUMNS:
                raise _too_large(f"The table has more than {limits.MAX_COLUMNS} columns", opener)
            styles += [parts[2] if parts[2] in _STYLES else "d"] * count
    return styles


def _first_row_width(drafts: list[_Draft], opener: Line) -> int:
    width = 0
    for draft in drafts:
        if width and draft.starts_line:
            break
        width += draft.colspan * draft.copies
    if width > limits.MAX_COLUMNS:
        raise _too_large(f"The table has more than {limits.MAX_COLUMNS} columns", opener)
    return width


def _has_implicit_header(lines: Sequence[Line], drafts: list[_Draft]) -> bool:
    """A first line that stands alone, with a new cell after the gap, is a header."""
    if len(lines) < 2 or not lines[0].text or lines[1].text:
        return False
    following = next((line for line in lines[2:] if line.text), None)
    return following is None or any(
        draft.starts_line and draft.start.number == following.number for draft in drafts
    )


def _trimmed(lines: list[Line], keep_indent: bool) -> tuple[Line, ...]:
    filled = [index for index, line in enumerate(lines) if line.text]
    if not filled:
        return ()
    first = lines[filled[0]]
    if not keep_indent:
        first = first.after(len(first.text) - len(first.text.lstrip()))
    return (first, *lines[filled[0] + 1 : filled[-1] + 1])


def _too_large(cause: str, line: Line) -> SyclspecError:
    return SyclspecError(f"{cause}, which is the limit.", "Split it.", line.file, line.number)
