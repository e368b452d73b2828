"""Bulleted, numbered, description and callout lists."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from syclspec.asciidoc.context import ATTRIBUTE_LINE, Context, LineCursor, Metadata, is_comment
from syclspec.asciidoc.delimiters import DELIMITER
from syclspec.asciidoc.nodes import Block, ListBlock, ListItem
from syclspec.source import Line

_BULLET = re.compile(
    r"[ \t]*+(?:(-|\*++|\u2022)|(\.++|\d++\.|[a-zA-Z]\.|[IVXivx]++\))|(<(?:\d++|\.)>))[ \t]++(?=.)"
)
_TERM_END = re.compile(r"(?<=[^\s:])(:{2,4}+|;;)(?:$|[ \t]++)|(?<=\s)(:{2,4}+)(?:$|[ \t]++)")

# Reads the next block, given the markers of the lists that are open.
ReadBlock = Callable[[LineCursor, tuple[str, ...]], Block | None]


class Marker(NamedTuple):
    kind: Literal["unordered", "ordered", "description", "callout"]
    sign: str  # the same for all items of one list
    start: int  # where a term ends
    end: int  # where the item's text starts


def list_marker(text: str) -> Marker | None:
    if bullet := _BULLET.match(text):
        if bullet[1]:
            return Marker("unordered", bullet[1], 0, bullet.end())
        if bullet[3]:
            return Marker("callout", "<1>", 0, bullet.end())
        sign = re.sub(r"[A-Z]+", "A", re.sub(r"[a-z]+", "a", re.sub(r"\d+", "1", bullet[2])))
        return Marker("ordered", sign, 0, bullet.end())
    if ("::" in text or ";;" in text) and not is_comment(text):
        end = _TERM_END.search(text)
        if end and text[: end.start()].strip():
            return Marker("description", end[1] or end[2], end.start(), end.end())
    return None


def ends_paragraph(text: str | None) -> bool:
    return not text or text == "+" or bool(DELIMITER.match(text) or ATTRIBUTE_LINE.match(text))


class ListReader:
    def __init__(self, context: Context, read_block: ReadBlock) -> None:
        self._context = context
        self._read_block = read_block

    def read(
        self, cursor: LineCursor, first: Marker, metadata: Metadata, outer: tuple[str, ...]
    ) -> ListBlock:
        fields = metadata.at(cursor.line)
        items = []
        with self._context.nested(cursor.line):
            while True:
                items.append(self._read_item(cursor, first.sign, (*outer, first.sign)))
                resume = cursor.index
                cursor.skip_blank_lines()
                marker = list_marker(cursor.peek() or "")
                if marker is None or marker.sign != first.sign:
                    cursor.index = resume
                    return ListBlock(kind=first.kind, items=tuple(items), **fields)

    def _read_item(self, cursor: LineCursor, sign: str, signs: tuple[str, ...]) -> ListItem:
        first = cursor.line
        terms = []
        lines: list[Line] = []
        while not lines and (marker := list_marker(cursor.peek() or "")) and marker.sign == sign:
            line = cursor.take()
            if marker.kind == "description":
                term = line._replace(text=line.text[: marker.start].rstrip())
                terms.append(self._context.text([term]))
            if marker.end < len(line.text):
                lines.append(line.after(marker.end))
            else:
                cursor.skip_blank_lines()
        while not ends_paragraph(text := cursor.peek()) and not list_marker(text or ""):
            (self._context.comments if is_comment(text or "") else lines).append(cursor.take())
        return ListItem(
            file=first.file,
            line=first.number,
            terms=tuple(terms),
            text=self._context.text(lines),
            blocks=self._read_attached(cursor, signs),
        )

    def _read_attached(self, cursor: LineCursor, signs: tuple[str, ...]) -> tuple[Block, ...]:
        blocks = []
        while True:
            resume = cursor.index
            cursor.skip_blank_lines()
            text, adjacent = cursor.peek() or "", cursor.index == resume
            marker = list_marker(text)
            # After a blank line, a continuation belongs to the outermost list.
            if text == "+" and (adjacent or len(signs) == 1):
                cursor.take()
            elif marker is not None:
                if marker.sign in signs:
                    break
            elif not (text[:1].isspace() or (adjacent and _is_attached_paragraph(cursor))):
                break
            if block := self._read_block(cursor, signs):
                blocks.append(block)
        cursor.index = resume
        return tuple(blocks)


def _is_attached_paragraph(cursor: LineCursor) -> bool:
    """Attribute lines straight below an item keep what follows in it, unless that is delimited."""
    ahead = 0
    while ATTRIBUTE_LINE.match(cursor.peek(ahead) or ""):
        ahead += 1
    return ahead > 0 and not ends_paragraph(cursor.peek(ahead))
