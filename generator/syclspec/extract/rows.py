"""What the cells in a row of a table hold."""

import re
from typing import Literal

from syclspec.asciidoc import Code, Line
from syclspec.extract.grids import Grid, GridCell
from syclspec.extract.items import Name

Subject = Literal["blocks", "code", "names", None]

_NAME = re.compile(
    r"(template ?<[^`]*> ?)?((?:\w+::)*[A-Za-z_]\w*)(?:<([^`]*)>)?(?: ?= ?([-\w:]+))?,?\Z"
)
API_HEADING = re.compile(
    r"function|method|member|constructor|destructor|operator|signature|\bapi\b|interface|trait"
    r"|declaration|synopsis|alias|propert|query",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    r"descri|semantic|meaning|definition|behavio|effect|purpose", re.IGNORECASE
)
_RESULT = re.compile(r"\btype\b", re.IGNORECASE)
_VERSION = re.compile(r"\b(version|since)\b", re.IGNORECASE)
_DECLARATION = re.compile(
    r"(template|using|static|struct|class|enum)\b|.*\w[ &*>]+(\w|operator\W+).*\)"
)


_UNQUOTED_CODE = re.compile(r"template ?<|.*;\Z|[^(]*(\w|operator\W+)\(")


def subject(entry: GridCell, grid: Grid) -> Subject:
    """What the first cell of a row holds, if it is anything of the API."""
    if entry.column:
        return None
    if names_in(entry):
        return "names"
    if not entry.lines:
        has_code = any(isinstance(node, Code) for each in entry.blocks for node in each.walk())
        return "blocks" if has_code else None
    spans = _code_spans(entry)
    is_api = API_HEADING.search(grid.headings.get(0, ""))
    if entry.monospace or entry.text.startswith("`"):
        declares = spans and (is_api or _DECLARATION.match(spans[0][:400]) or "()" in spans[0])
        return "code" if declares else None
    return "code" if spans and is_api and _UNQUOTED_CODE.match(entry.text) else None


def names_in(entry: GridCell) -> tuple[Name, ...]:
    """The cell's names, if it holds nothing else as code."""
    if entry.lines:
        spans = [(span, entry.lines[0].number) for span in _code_spans(entry)]
    elif len(entry.blocks) == 1 and isinstance(code := entry.blocks[0], Code):
        spans = [
            (line.text.strip().replace("\\<", "<"), line.number) for line in code.lines if line.text
        ]
        if len(spans) == 2 and _is_template_head(spans[0][0]):
            spans = [(f"{spans[0][0]} {spans[1][0]}", spans[1][1])]
    else:
        return ()
    names = []
    for span, line in spans:
        match = _NAME.match(span) if 1 < len(span) < 400 and span.count("<") < 16 else None
        if not match:
            return ()
        names.append(Name(match[2], match[1] or "", match[3], match[4], line))
    return tuple(names)


def _code_spans(entry: GridCell) -> list[str]:
    """The cell's code, if it is nothing but code, or code with a remark after it."""
    parts = entry.text.split("`")
    if len(parts) == 1:
        return parts if parts[0] else []
    spans = [] if parts[0].strip() else [part.strip() for part in parts[1::2] if part.strip()]
    # A template's head often has a line, and so backticks, of its own.
    if spans[1:] and _is_template_head(spans[0]):
        spans[:2] = [" ".join(spans[:2])]
    return spans


def _is_template_head(code: str) -> bool:
    return code.startswith("template") and code.endswith(">")


def inline_code(entry: GridCell) -> tuple[Line, ...]:
    """What stands in backticks, and any brackets that slipped out of them."""
    inside = "`" not in entry.text
    lines = []
    for line in entry.lines:
        kept = []
        for index, part in enumerate(line.text.split("`")):
            inside ^= index > 0
            stray = not re.search(r"[A-Za-z]|^\W*,\W*$", part)
            kept.append(part if inside or stray else " " * len(part))
        lines.append(line._replace(text=" ".join(kept).rstrip()))
    return tuple(lines)


def _under(heading: re.Pattern[str], entries: list[GridCell], grid: Grid) -> list[GridCell]:
    return [entry for entry in entries if heading.search(grid.headings.get(entry.column, ""))]


def result_type(entries: list[GridCell], grid: Grid) -> str | None:
    for entry in _under(_RESULT, entries, grid)[-1:]:  # after any "Input type"
        code = " ".join(block.code for block in entry.blocks if isinstance(block, Code))
        return code or entry.text.replace("`", "") or None
    return None


def version(entries: list[GridCell], grid: Grid) -> int:
    """From a column such as "Added in version"."""
    values = (entry.text.strip("` ") for entry in _under(_VERSION, entries, grid))
    return next((int(value) for value in values if re.fullmatch(r"[1-9]\d{0,2}", value)), 1)


def descriptions(entries: list[GridCell], grid: Grid) -> list[GridCell]:
    facts = [*_under(_RESULT, entries, grid), *_under(_VERSION, entries, grid)]
    return _under(_DESCRIPTION, entries, grid) or [e for e in entries if e not in facts][-1:]
