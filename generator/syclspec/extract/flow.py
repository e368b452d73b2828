"""The block tree to a sequence of prose, code and boundaries."""

import re
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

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
from syclspec.extract import rows, sections
from syclspec.extract.clauses import read_label
from syclspec.extract.grids import Grid, GridCell, grid_of, unescaped
from syclspec.extract.items import Boundary, Item, Name, NameRow, Prose, Snippet
from syclspec.extract.sections import Place, Zone, place_of_table

_PlaceOf = Callable[[Section, Place], Place]
_Form = Literal["paragraph", "item", "title", "note", "data"]
_NOTE = re.compile(r"\[_?Note\b|\{note\}|\*{0,2}NOTE\*{0,2}:|Note:")
_END_NOTE = re.compile(r"end\s?note", re.IGNORECASE)
_SIGNATURE_FIRST = re.compile(
    r"`([^`(]*[\w>&*] [&*]*(?:\w+|operator\W+?)\([^`]*)`"
    r"\s?(?:[-:\u2013\u2014]+\s|:?\Z|(?P<verb>(?=[a-z]+s )))"
)
_ADDS_FUNCTIONS = re.compile(r"\b(new|adds?|added|defines|introduces)\b[^.]*:$")
_TITLED_NAME = re.compile(r"`((?:\w+::)+\w+)`")
_LEAD_PARAGRAPHS = 4


class _Context(NamedTuple):
    place: Place
    form: _Form = "paragraph"
    depth: int = 0
    table: int | None = None
    describes: bool = False
    heads_row: bool = False
    title: str = ""
    column_heading: str = ""
    lead: tuple[Prose, ...] | None = None  # fixed for a whole table


def flatten(document: Document, place_of: _PlaceOf = sections.place_of) -> list[Item]:
    flow = _Flow(document, place_of)
    flow.blocks(document.blocks, _Context(Place("", Zone.NORMATIVE)))
    return flow.items


class _Flow:
    def __init__(self, document: Document, place_of: _PlaceOf) -> None:
        self.place_of = place_of
        self.sources = document.sources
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
                if item.form == "item" and self.lead and self.lead[0].form == "item":
                    self.lead.popleft()  # a long list must not push out what introduces it
                self.lead.appendleft(item)
        else:
            self.last_snippet = item if isinstance(item, Snippet) else None

    def boundary(
        self,
        kind: Literal["section", "rule", "table", "row"],
        at: Block | GridCell,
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
            context = context._replace(form="note")
        if block.title and read_label(block.title.plain):
            self.text(block.title, context)
        elif block.title:
            context = context._replace(title=block.title.plain)
        if isinstance(block, Section):
            inner = context._replace(place=self.place_of(block, context.place), title="")
            self.boundary("section", block, inner, inner.place.heading)
            self.blocks(block.blocks, inner)
        elif isinstance(block, Heading):
            self.boundary("section", block, context, block.heading.plain)
        elif isinstance(block, Break):
            self.boundary("rule", block, context)
        elif isinstance(block, Code):
            if block.kind != "pass" and block.lines:
                self.code(block.lines, context, block)
        elif context.place.zone is not Zone.INFORMATIVE and (grid := grid_of(block)):
            self.table(grid, block, context)
        elif isinstance(block, Paragraph):
            self.text(block.text, context)
        elif isinstance(block, Container):
            if "synopsis" in block.roles and (name := _TITLED_NAME.fullmatch(context.title)):
                self.titled_name(name[1], block, context)
                context = context._replace(describes=True, title="")
            self.blocks(block.blocks, context)
        elif isinstance(block, ListBlock):
            self.list_items(block, context)

    def titled_name(self, name: str, block: Block, context: _Context) -> None:
        """A description under a title such as `aspect::cpu` is read like the row of a table."""
        line = block.title.line if block.title else block.line
        names = NameRow(
            names=(Name(name, "", None, None, line),),
            column_heading=name.rpartition("::")[0],
            type=None,
            lead=tuple(self.lead),
            place=context.place,
            file=block.file,
            line=line,
        )
        self.add(names, context)

    def list_items(self, block: ListBlock, context: _Context) -> None:
        inner = context._replace(form="item") if context.form == "paragraph" else context
        inner = inner._replace(depth=context.depth + 1)
        for number, item in enumerate(block.items, 1):
            lines = list(item.text.plain_lines) if item.text else []
            if item.terms:
                terms = ", ".join(term.plain for term in item.terms).rstrip(":")
                first = lines[0].text if lines else ""
                lines[:1] = [Line(f"{terms}: {first}", item.file, item.line)]
            start = len(self.items)
            self.prose(lines, inner)
            for prose in self.items[start : start + 1]:
                if isinstance(prose, Prose) and block.kind == "ordered" and not context.depth:
                    prose.number = number
            self.blocks(item.blocks, inner)

    def text(self, text: Text, context: _Context) -> None:
        if context.place.zone in {Zone.NORMATIVE, Zone.OVERVIEW}:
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
            text = unescaped(" ".join(" ".join([line.text for line in run]).split()))
            prose = Prose(
                text=text,
                lines=tuple(map(self._as_written, run)),
                form=context.form,
                depth=context.depth,
                describes=context.describes,
                place=context.place,
                file=run[0].file,
                line=run[0].number,
            )
            if self._starts_with_signature(prose, run[0], context):
                continue
            if context.form != "note" and (label := read_label(text)):
                prose.label, prose.text = label.kind, label.rest
                prose.overloads, prose.overloads_last = label.overloads, label.lasting
                self.open_note = []
            self._mark_notes(prose)
            self.add(prose, context)

    def _as_written(self, line: Line) -> Line:
        text = self.sources[line.file][line.number - 1][line.column - 1 :].rstrip()
        return line if text == line.text else Line(text, line.file, line.number, line.column)

    def _starts_with_signature(self, prose: Prose, line: Line, context: _Context) -> bool:
        """A paragraph such as "`void reset()`: Clears it." is read like the row of a table."""
        match = _SIGNATURE_FIRST.match(prose.text)
        if not match or context.describes or context.form not in {"paragraph", "item"}:
            return False
        if match["verb"] is not None and (context.form != "item" or not self._lists_functions()):
            return False
        self.code((line._replace(text=f" {match[1]}"),), context._replace(heads_row=True))
        if rest := prose.text[match.end() :]:
            self.add(replace(prose, text=rest, form="paragraph", describes=True), context)
        return True

    def _lists_functions(self) -> bool:
        lead = next((each.text for each in self.lead if each.form == "paragraph"), "")
        return _ADDS_FUNCTIONS.search(lead) is not None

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
            inner = context._replace(column_heading=grid.headings.get(0, context.column_heading))
            for row in grid.rows:
                self.blocks(row[0].blocks, inner)
            return
        context = context._replace(
            place=place_of_table(grid.headings.get(0, ""), context.place),
            table=len(self.items),
            lead=tuple(self.lead),
            column_heading=grid.headings.get(0, ""),
        )
        subjects = [rows.subject(row[0], grid) for row in grid.rows]
        if context.form == "note" or not any(subjects):
            form: _Form = "note" if context.form == "note" else "data"
            for entry in (entry for row in grid.rows for entry in row):
                self.entry(entry, context._replace(form=form, lead=None))
            return
        self.boundary("table", block, context)
        shared: list[GridCell] = []
        for row, subject in zip(grid.rows, subjects, strict=True):
            if len(row) > 1:
                shared = [entry for entry in row[1:] if entry.rowspan > 1]
            self.row(row if len(row) > 1 else [*row, *shared], subject, grid, context)
        self.boundary("table", block, context)

    def row(
        self, row: list[GridCell], subject: rows.Subject, grid: Grid, context: _Context
    ) -> None:
        first, *others = row
        if subject or others:
            self.boundary("row", first, context)
        if subject == "blocks":
            self.blocks(first.blocks, context._replace(heads_row=True))
        elif subject == "code":
            self.code(rows.inline_code(first), context._replace(heads_row=True))
        elif subject == "names":
            names = NameRow(
                names=rows.names_in(first),
                column_heading=context.column_heading,
                type=rows.result_type(others, grid),
                since=rows.version(others, grid),
                lead=context.lead or (),
                title=context.title,
                place=context.place,
                file=first.file,
                line=first.line,
            )
            self.add(names, context)
        elif others:
            return
        else:
            others = [first]  # a description below its subject
        for entry in rows.descriptions(others, grid):
            self.entry(entry, context._replace(describes=True, title="", lead=None))

    def entry(self, entry: GridCell, context: _Context) -> None:
        if entry.blocks:
            self.blocks(entry.blocks, context)
        elif entry.lines:
            self.prose(entry.lines, context)
