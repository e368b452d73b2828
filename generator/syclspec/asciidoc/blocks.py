"""From lines to sections and blocks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from syclspec.asciidoc.attributes import ENTRY
from syclspec.asciidoc.context import ATTRIBUTE_LINE, Context, LineCursor, Metadata, is_comment
from syclspec.asciidoc.delimiters import DELIMITER
from syclspec.asciidoc.lists import ListReader, ends_paragraph, list_marker
from syclspec.asciidoc.nodes import (
    Block,
    BlockMacro,
    Break,
    Code,
    Container,
    Heading,
    Paragraph,
    Problem,
    ProblemKind,
    Section,
)
from syclspec.asciidoc.tables import TableReader
from syclspec.source import Line

_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]++(?=.)")
_HEADING_ANCHOR = re.compile(r" \[\[([\w:][\w:.-]*+)(?:,[^\]]{0,200}+)?\]\]$")
_UNDERLINE_LEVELS = {"=": 0, "-": 1, "~": 2, "^": 3, "+": 4}
_TITLE = re.compile(r"\.\.?[^ \t.]")
_BREAK = re.compile(r"(?:'{3,}|<{3,}| {0,3}([-*_])( *+)\1\2\1)$")
_MACRO = re.compile(r"(image|video|audio|toc)::([^\[]*+)\[.*\]$")
_BOUNDARY = re.compile(rf"{DELIMITER.pattern}|{_HEADING.pattern}")
_ADMONITIONS = ("NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION")
_ADMONITION = re.compile(rf"({'|'.join(_ADMONITIONS)}):[ \t]+")
_VERBATIM_STYLES = ("source", "listing", "literal", "pass", "stem", "latexmath", "asciimath")
_CONTAINERS: dict[str, Literal["open", "example", "sidebar", "quote"]] = {
    "-": "open",
    "=": "example",
    "*": "sidebar",
    "_": "quote",
}


class _Title(NamedTuple):
    level: int
    line: Line
    height: int  # 2 if it is underlined


class BlockReader:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._lists = ListReader(context, self._read_attached)
        self._tables = TableReader(context, self.read_sections)
        self._block_comments: list[Line] = []

    def read_sections(self, lines: Sequence[Line]) -> tuple[Block, ...]:
        """A whole document, or an AsciiDoc cell."""
        cursor = LineCursor(lines)
        top: list[Block] = []
        open_sections: list[tuple[Section, list[Block]]] = []

        def add(block: Block) -> None:
            (open_sections[-1][1] if open_sections else top).append(block)

        def close(level: int) -> None:
            while open_sections and open_sections[-1][0].level >= level:
                section, blocks = open_sections.pop()
                add(replace(section, blocks=tuple(blocks)))

        while (metadata := self._read_metadata(cursor)) is not None:
            title = _title_at(cursor)
            if title is None or metadata.style in ("discrete", "float"):
                if block := self._read_block(cursor, metadata, ()):
                    add(block)
                continue
            heading = self._read_heading(cursor, title, metadata)
            if heading.level == 0 and not top and not open_sections:
                self._skip_byline(cursor)
            close(heading.level)
            fields = metadata.at(title.line)
            section = Section(level=heading.level, heading=heading.heading, blocks=(), **fields)
            open_sections.append((section, []))
        close(0)
        return tuple(top)

    def _skip_byline(self, cursor: LineCursor) -> None:
        """The two lines straight below the title name the author and the revision."""
        for _ in range(2):
            if (cursor.peek() or "")[:1].isalnum():
                cursor.take()

    def _read_blocks(self, lines: Sequence[Line]) -> tuple[Block, ...]:
        cursor = LineCursor(lines)
        blocks = []
        while (metadata := self._read_metadata(cursor)) is not None:
            if block := self._read_block(cursor, metadata, ()):
                blocks.append(block)
        return tuple(blocks)

    def _read_attached(self, cursor: LineCursor, signs: tuple[str, ...]) -> Block | None:
        metadata = self._read_metadata(cursor)
        marker = list_marker(cursor.peek() or "")
        if metadata is None or (marker and marker.sign in signs):
            return None
        return self._read_block(cursor, metadata, signs)

    def _read_metadata(self, cursor: LineCursor) -> Metadata | None:
        """Read up to the next block. None means that there is none."""
        context = self._context
        metadata = Metadata()
        while (text := cursor.peek()) is not None:
            if not text:
                cursor.index += 1
            elif text[0] not in "/[.:":
                return metadata
            elif is_comment(text):
                context.comments.append(cursor.take())
            elif text[0] == "/" and DELIMITER.match(text):
                context.comments += self._read_delimited_lines(cursor, text)
            elif ATTRIBUTE_LINE.match(text):
                metadata.add(cursor.take(), context)
            elif _TITLE.match(text):
                metadata.title = context.text([cursor.take().after(1)])
            elif entry := ENTRY.match(text):
                line = cursor.take()
                parts = [entry[2] or ""]
                while parts[-1].endswith(" \\") and cursor.peek():
                    parts[-1] = parts[-1][:-2].rstrip()
                    parts.append(cursor.take().text.lstrip())
                context.attributes.assign(entry[1], " ".join(parts), line.file, line.number)
            else:
                return metadata
        return None

    def _read_heading(self, cursor: LineCursor, title: _Title, metadata: Metadata) -> Heading:
        cursor.index += title.height
        line = title.line
        if anchor := _HEADING_ANCHOR.search(line.text):
            metadata.id = anchor[1]
            self._context.anchor(anchor[1], line)
            line = line._replace(text=line.text[: anchor.start()].rstrip())
        level = min(max(title.level + self._context.attributes.scope.level_offset, 0), 9)
        return Heading(level=level, heading=self._context.text([line]), **metadata.at(line))

    def _read_block(
        self, cursor: LineCursor, metadata: Metadata, signs: tuple[str, ...]
    ) -> Block | None:
        line = cursor.line
        if delimiter := DELIMITER.match(line.text):
            return self._read_delimited(cursor, delimiter[0], metadata)
        if metadata.style in _VERBATIM_STYLES:
            return self._read_undelimited_code(cursor, metadata, signs)
        if _BREAK.match(line.text):
            return Break(**metadata.at(cursor.take()))
        if macro := _MACRO.match(line.text):
            target = self._context.attributes.scope.expand(macro[2])
            return BlockMacro(name=macro[1], target=target, **metadata.at(cursor.take()))
        if marker := list_marker(line.text):
            return self._lists.read(cursor, marker, metadata, signs)
        if metadata.style in ("discrete", "float") and (title := _title_at(cursor)):
            return self._read_heading(cursor, title, metadata)
        return self._read_paragraph(cursor, metadata, signs)

    def _read_paragraph(
        self, cursor: LineCursor, metadata: Metadata, signs: tuple[str, ...]
    ) -> Block | None:
        context = self._context
        lines = [first := cursor.take()]
        indented = first.text[0] in " \t" and metadata.style != "normal"
        while not ends_paragraph(text := cursor.peek() or "") and not (signs and list_marker(text)):
            (context.comments if is_comment(text) and not indented else lines).append(cursor.take())
        if metadata.style == "comment":
            context.comments += lines
            return None
        if indented and metadata.style not in _ADMONITIONS:
            return Code(kind="literal", lines=_indented(lines, 0), **metadata.at(first))
        if first.text.startswith("> "):
            quoted = [line.after(2) if line.text[:2] in (">", "> ") else line for line in lines]
            with context.nested(first):
                blocks = self._read_blocks(quoted)
            return Container(kind="quote", blocks=blocks, **metadata.at(first))
        if label := _ADMONITION.match(first.text):
            metadata.style = label[1]
            lines[0] = first.after(label.end())
        if metadata.style in _ADMONITIONS:
            paragraph = Paragraph(file=first.file, line=first.number, text=context.text(lines))
            return Container(kind="admonition", blocks=(paragraph,), **metadata.at(first))
        return Paragraph(text=context.text(lines), **metadata.at(first))

    def _read_undelimited_code(
        self, cursor: LineCursor, metadata: Metadata, signs: tuple[str, ...]
    ) -> Code:
        lines = [cursor.take()]
        while (text := cursor.peek()) and text != "+":
            if signs and (marker := list_marker(text)) and marker.sign in signs:
                break
            line = cursor.take()
            if text == "----":
                message = "This `----` closes a block that was never opened."
                remedy = f"Put `----` above line {lines[0].number}."
                problem = Problem("block-unclosed", line, message, remedy, lines)
                self._context.problems.append(problem)
                break
            lines.append(line)
        return self._code(lines[0], lines, metadata, "listing")

    def _read_delimited(
        self, cursor: LineCursor, delimiter: str, metadata: Metadata
    ) -> Block | None:
        opener = cursor.line
        lines = self._read_delimited_lines(cursor, delimiter)
        sign = delimiter[0]
        if sign in "|!,:":
            return self._tables.read(opener, lines, metadata)
        if sign == "/" or (delimiter == "--" and metadata.style == "comment"):
            self._context.comments += lines
            return None
        if sign == "`":
            metadata.style = "source"
            if language := opener.text[3:].partition(",")[0].strip():
                metadata.attributes["2"] = language
        if sign in "`.+" or (
            sign == "-" and (delimiter != "--" or metadata.style in _VERBATIM_STYLES)
        ):
            default = "literal" if sign == "." else "pass" if sign == "+" else "listing"
            return self._code(opener, lines, metadata, default)
        with self._context.nested(opener):
            blocks = self._read_blocks(lines)
        if metadata.style in _ADMONITIONS:
            return Container(kind="admonition", blocks=blocks, **metadata.at(opener))
        return Container(kind=_CONTAINERS[sign], blocks=blocks, **metadata.at(opener))

    def _read_delimited_lines(self, cursor: LineCursor, delimiter: str) -> Sequence[Line]:
        opener, start = cursor.line, cursor.index + 1
        extent = cursor.delimiters.extent(cursor.index, delimiter)
        lines = cursor.lines[start : extent.end]
        cursor.index = extent.resume
        if delimiter[0] == "/":
            self._block_comments += lines
        if extent.closed:
            return lines
        if delimiter[0] == "/":
            # Any of the comments so far may be the one whose end is missing.
            hidden = [*self._block_comments, *cursor.lines[extent.end :]]
            remedy = f"Close it with `{delimiter}`."
            problem = Problem(
                "comment-unclosed", opener, "This comment is never closed.", remedy, hidden
            )
            self._context.problems.append(problem)
            return lines
        what = "table" if delimiter[0] in "|!,:" else "block"
        kind: ProblemKind = "table-unclosed" if what == "table" else "block-unclosed"
        message = f"This {what} is never closed."
        shown = "three backticks" if delimiter == "```" else f"`{delimiter}`"
        last = next((line for line in reversed(lines) if line.text), None)
        correction = None
        if extent.resume > extent.end:
            correction = (cursor.lines[extent.end], delimiter)
            remedy = f"Write exactly {shown} on line {correction[0].number}."
        elif last is not None:
            remedy = f"Close it with {shown}, probably after line {last.number}."
        else:
            message = f"The delimiter of this {what} has no partner."
            remedy = f"Add the line that opens or closes the {what}, or remove this one."
        # The delimiter may also be a closing one, whose opening line is missing.
        above = start - 1
        while above and not _BOUNDARY.match(cursor.lines[above - 1].text):
            above -= 1
        affected = cursor.lines[above : extent.end]
        problem = Problem(kind, opener, message, remedy, affected, correction=correction)
        self._context.problems.append(problem)
        return lines

    def _code(self, start: Line, lines: Sequence[Line], metadata: Metadata, default: str) -> Code:
        scope = self._context.attributes.scope
        language = metadata.attributes.get("2") or metadata.attributes.get("language")
        style = metadata.style if metadata.style in _VERBATIM_STYLES else default
        if style == "source" or (style == "listing" and not metadata.style):
            language = language or scope.get("source-language")
        kind: Literal["source", "listing", "literal", "pass"] = "pass"
        if style == "source" or (style == "listing" and language and not metadata.style):
            kind = "source"
        elif style in ("listing", "literal"):
            kind = "listing" if style == "listing" else "literal"
        if re.search(r"(?<!-)attributes|normal", metadata.attributes.get("subs", "")):
            lines = [line._replace(text=scope.expand(line.text)) for line in lines]
        if re.fullmatch(r"[0-9]{1,2}", indent := metadata.attributes.get("indent", "")):
            lines = _indented(lines, int(indent))
        return Code(kind=kind, language=language, lines=tuple(lines), **metadata.at(start))


def _indented(lines: Sequence[Line], width: int) -> tuple[Line, ...]:
    """The lines, moved so that the leftmost has this indent."""
    old = min((len(line.text) - len(line.text.lstrip()) for line in lines if line.text), default=0)
    return tuple(
        line._replace(text=" " * width + line.text[old:], column=line.column + old - width)
        if line.text
        else line
        for line in lines
    )


def _title_at(cursor: LineCursor) -> _Title | None:
    line = cursor.line
    if marks := _HEADING.match(line.text):
        text = line.text[marks.end() :].removesuffix(f" {marks[1]}").rstrip()
        return _Title(len(marks[1]) - 1, line.after(marks.end())._replace(text=text), 1)
    below = cursor.peek(1)
    if (
        below
        and below[0] in _UNDERLINE_LEVELS
        and abs(len(below) - len(line.text)) < 2
        and not below.strip(below[0])
        and line.text[0] != "."
        and any(character.isalnum() for character in line.text)
    ):
        return _Title(_UNDERLINE_LEVELS[below[0]], line, 2)
    return None
