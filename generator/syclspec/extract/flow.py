"""The block tree to a sequence of prose, code and boundaries."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from syclspec.asciidoc import (
    Block,
    Break,
    Code,
    Container,
    Document,
    Heading,
    Line,
    ListBlock,
    Paragraph,
    Section,
    Text,
)
from syclspec.extract.clauses import read_label
from syclspec.extract.grids import Entry, Grid, grid_of, unescaped
from syclspec.extract.items import Boundary, Item, Names, Prose, Snippet
from syclspec.extract.zones import Place, Zone, place_of

_Form = Literal["paragraph", "item", "title", "note", "data"]
_NOTE = re.compile(r"\[_?Note\b|\{note\}|\*{0,2}NOTE\*{0,2}:|Note:")
_END_NOTE = re.compile(r"end\s?note", re.IGNORECASE)
_NAME = re.compile(r"(?:template ?<[^`]*> ?)?((?:\w+::)*[A-Za-z_]\w*)(?:<[^`]*>)?(?: ?= ?\w+)?,?\Z")
_API_HEADING = re.compile(
    r"function|method|member|constructor|destructor|operator|signature|\bapi\b|interface|trait"
    r"|declaration|synopsis|alias|\btypes?\b|propert|query",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    r"descri|semantic|meaning|definition|behavio|effect|purpose", re.IGNORECASE
)
_LEAD_PARAGRAPHS = 4


@dataclass(frozen=True, slots=True)
class _Context:
    place: Place
    form: _Form = "paragraph"
    table: int | None = None
    describes: bool = False
    heads_row: bool = False
    title: str = ""
    column_heading: str = ""
    lead: tuple[Prose, ...] | None = None  # fixed for a whole table


def flatten(document: Document) -> list[Item]:
    flow = _Flow()
    flow.blocks(document.blocks, _Context(Place("", Zone.NORMATIVE)))
    return flow.items


class _Flow:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.lead: deque[Prose] = deque(maxlen=_LEAD_PARAGRAPHS)
        self.last_snippet: Snippet | None = None
        self.open_note: list[Prose] = []

    def add(self, item: Item, context: _Context) -> None:
        item.position, item.table = len(self.items), context.table
        self.items.append(item)
        if isinstance(item, Prose):
            if self.last_snippet:
                self.last_snippet.following.append(item)
            if item.form in {"paragraph", "item"} and not item.describes:
                self.lead.appendleft(item)
        else:
            self.last_snippet = item if isinstance(item, Snippet) else None

    def boundary(
        self,
        kind: Literal["section", "rule", "table", "row"],
        at: Block | Entry,
        context: _Context,
        heading: str = "",
    ) -> None:
        self.open_note = []
        if kind == "section":
            self.lead.clear()
        place = context.place
        self.add(
            Boundary(kind=kind, heading=heading, place=place, file=at.file, line=at.line), context
        )

    def blocks(self, blocks: Iterable[Block], context: _Context) -> None:
        for block in blocks:
            self.block(block, context)

    def block(self, block: Block, context: _Context) -> None:
        if block.style in {"NOTE", "TIP"} or (
            isinstance(block, Container) and block.kind == "quote"
        ):
            context = replace(context, form="note")
        if block.title and read_label(block.title.plain):
            self.text(block.title, context)
        elif block.title:
            context = replace(context, title=block.title.plain)
        if isinstance(block, Section):
            inner = replace(context, place=place_of(block, context.place), title="")
            self.boundary("section", block, inner, inner.place.heading)
            self.blocks(block.blocks, inner)
        elif isinstance(block, Heading):
            self.boundary("section", block, context, block.heading.plain)
        elif isinstance(block, Break):
            self.boundary("rule", block, context)
        elif isinstance(block, Code):
            if block.kind != "pass" and block.lines:
                self.code(block.lines, context, block)
        elif grid := grid_of(block):
            self.table(grid, block, context)
        elif isinstance(block, Paragraph):
            self.text(block.text, context)
        elif isinstance(block, Container):
            self.blocks(block.blocks, context)
        elif isinstance(block, ListBlock):
            self.list_items(block, context)

    def list_items(self, block: ListBlock, context: _Context) -> None:
        inner = replace(context, form="item") if context.form == "paragraph" else context
        for item in block.items:
            lines = list(item.text.plain_lines) if item.text else []
            if item.terms:
                terms = ", ".join(term.plain for term in item.terms).rstrip(":")
                first = lines[0].text if lines else ""
                lines[:1] = [Line(f"{terms}: {first}", item.file, item.line)]
            self.prose(lines, inner)
            self.blocks(item.blocks, inner)

    def text(self, text: Text, context: _Context) -> None:
        if context.place.zone is not Zone.INFORMATIVE:
            self.prose(text.plain_lines, context)

    def prose(self, lines: Iterable[Line], context: _Context) -> None:
        """A clause or a note may start on any line of a paragraph."""
        runs: list[list[Line]] = []
        for line in lines:
            text = line.text.lstrip()
            if not runs or (not text[:1].islower() and (read_label(text) or _NOTE.match(text))):
                runs.append([])
            runs[-1].append(line)
        for run in runs:
            text = unescaped(" ".join(word for line in run for word in line.text.split()))
            prose = Prose(
                text=text,
                form=context.form,
                describes=context.describes,
                place=context.place,
                file=run[0].file,
                line=run[0].number,
            )
            if context.form != "note" and (label := read_label(text)):
                prose.label, prose.overloads, prose.text = label
                self.open_note = []
            self._mark_notes(prose)
            self.add(prose, context)

    def _mark_notes(self, prose: Prose) -> None:
        if _NOTE.match(prose.text):
            prose.form = "note"
            self.open_note = []
        elif not self.open_note:
            return
        self.open_note.append(prose)
        if _END_NOTE.search(prose.text):
            for part in self.open_note:
                part.form = "note"
            self.open_note = []

    def code(self, lines: tuple[Line, ...], context: _Context, block: Code | None = None) -> None:
        snippet = Snippet(
            lines=lines,
            language=block.language if block else None,
            title=context.title,
            column_heading=context.column_heading,
            lead=tuple(self.lead) if context.lead is None else context.lead,
            marked=context.heads_row or (block is not None and "synopsis" in block.roles),
            inline=block is None,
            in_note=context.form == "note",
            place=context.place,
            file=lines[0].file,
            line=lines[0].number,
        )
        self.add(snippet, context)

    def table(self, grid: Grid, block: Block, context: _Context) -> None:
        if all(len(row) == 1 for row in grid.rows):
            # A frame around a synopsis, or around a synopsis and its clauses.
            inner = replace(context, column_heading=grid.headings.get(0, context.column_heading))
            for row in grid.rows:
                self.blocks(row[0].blocks, inner)
            return
        context = replace(
            context,
            table=len(self.items),
            lead=tuple(self.lead),
            column_heading=grid.headings.get(0, ""),
        )
        subjects = [self._subject(row[0], grid, context) for row in grid.rows]
        if not any(subjects):
            for entry in (entry for row in grid.rows for entry in row):
                self.entry(entry, replace(context, form="data", lead=None))
            return
        self.boundary("table", block, context)
        shared: list[Entry] = []
        for row, subject in zip(grid.rows, subjects, strict=True):
            if len(row) > 1:
                shared = [entry for entry in row[1:] if entry.rowspan > 1]
            self.row(row if len(row) > 1 else [*row, *shared], subject, grid, context)
        self.boundary("table", block, context)

    def _subject(self, entry: Entry, grid: Grid, context: _Context) -> str | None:
        """What the first cell of a row holds: "blocks", "code", "names" or nothing of the API."""
        if entry.column or context.form == "note":
            return None
        if not entry.lines:
            has_code = any(isinstance(node, Code) for each in entry.blocks for node in each.walk())
            return "blocks" if has_code else None
        spans = _code_spans(entry)
        if spans and all(_NAME.match(span) for span in spans):
            return "names" if len(spans[0]) > 1 else None
        quoted = entry.monospace or entry.text.startswith("`")
        declares = "(" in entry.text or re.match(r"`?(template|using|static|struct)\b", entry.text)
        is_api = _API_HEADING.search(grid.headings.get(0, ""))
        bare_call = is_api and re.match(r"[^(]*(\w|operator\W+)\(", entry.text)
        return "code" if spans and ((quoted and (declares or is_api)) or bare_call) else None

    def row(self, row: list[Entry], subject: str | None, grid: Grid, context: _Context) -> None:
        first, *others = row
        if subject or others:
            self.boundary("row", first, context)
        returns = [
            e for e in others if re.search(r"\btype\b", grid.headings.get(e.column, "").lower())
        ]
        if subject == "blocks":
            self.blocks(first.blocks, replace(context, heads_row=True))
        elif subject == "code":
            self.code(_inline_code(first), replace(context, heads_row=True))
        elif subject == "names":
            names = Names(
                names=tuple(m[1] for span in _code_spans(first) if (m := _NAME.match(span))),
                column_heading=context.column_heading,
                type=returns[0].text.replace("`", "") if returns else None,
                lead=context.lead or (),
                place=context.place,
                file=first.file,
                line=first.lines[0].number,
            )
            self.add(names, context)
        elif others:
            return
        else:
            others = [first]  # a description below its subject
        described = [e for e in others if _DESCRIPTION.search(grid.headings.get(e.column, ""))]
        for entry in described or [entry for entry in others if entry not in returns][-1:]:
            self.entry(entry, replace(context, describes=True, title="", lead=None))

    def entry(self, entry: Entry, context: _Context) -> None:
        if entry.blocks:
            self.blocks(entry.blocks, context)
        elif entry.lines:
            self.prose(entry.lines, context)


def _code_spans(entry: Entry) -> list[str]:
    """The cell's code, if it is nothing but code, or code with a remark after it."""
    parts = entry.text.split("`")
    if len(parts) == 1:
        return parts if parts[0] else []
    return [] if parts[0].strip() else [part.strip() for part in parts[1::2] if part.strip()]


def _inline_code(entry: Entry) -> tuple[Line, ...]:
    """What stands in backticks, and any brackets that slipped out of them."""
    quoted = "`" in entry.text
    inside = not quoted
    lines = []
    for line in entry.lines:
        kept = []
        for index, part in enumerate(line.text.split("`")):
            inside ^= index > 0
            stray = not re.search(r"[A-Za-z]|^\W*,\W*$", part)
            kept.append(part if inside or stray else " " * len(part))
        lines.append(line._replace(text=" ".join(kept).rstrip()))
    return tuple(lines)
