"""Where a delimited block ends, even when its author forgot to end it.

A block without its closing line takes the next block's opening line for its own, and so turns
the rest of the document inside out. The block to blame is the first that swallowed markup.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from syclspec.source import Line

DELIMITER = re.compile(r"(?:--|([-.=*_+/])\1{3,}+|[|!,:]={3,}+)$|```(?!`)")
_OPENING_ATTRIBUTES = re.compile(
    r"\[(?:source|listing|literal|NOTE|TIP|IMPORTANT|WARNING|CAUTION|%\w+"
    r"|(?:cols|options|width|frame|grid|separator|role|id)(?=\s*=))(?:\W.*)?\]$"
)
_METADATA = re.compile(r"\[.*\]$|\.[^\s.]")
_HEADING = re.compile(r"={2,6} +\w")
_MARKUP = re.compile(r"\[source[,\]]|[|!]={3,}$|'''$|[_*]{1,2}[A-Z][a-z]+(?::[_*]|[_*]{1,2}:)")
_SENTENCE = re.compile(r"[A-Z][a-z]*+,?(?: [^\s;{}=]++){4}|\.[A-Z\[]|NOTE: ")


class Extent(NamedTuple):
    end: int  # the index after the block's content
    resume: int  # the index of the first line after the block
    closed: bool


class Delimiters:
    """The delimiter lines in one run of lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._places: dict[str, list[int]] = {}
        for index, line in enumerate(lines):
            if delimiter := DELIMITER.match(line.text):
                self._places.setdefault(delimiter[0], []).append(index)

    def extent(self, opener: int, delimiter: str) -> Extent:
        places = self._places[delimiter]
        following = bisect_right(places, opener)
        limit = len(self._lines)
        if following < len(places):
            limit = places[following]
            unpaired = (len(places) - following) % 2 == 0
            if not self._opens_another(opener, limit, delimiter, unpaired):
                return Extent(limit, limit + 1, True)
        return self._likely_end(opener, limit, delimiter)

    def _opens_another(self, opener: int, closer: int, delimiter: str, unpaired: bool) -> bool:
        lines = self._lines
        if delimiter[0] == "/":
            return False
        above = lines[closer - 1].text
        if lines[closer].text != delimiter or _OPENING_ATTRIBUTES.match(above):
            return True
        below = lines[closer + 1].text if closer + 1 < len(lines) else ""
        leads_in = bool(below) and not above
        if delimiter[0] in "|!" and (
            (leads_in and below.startswith(delimiter[0]) and not DELIMITER.match(below))
            # A pair of such lines is a nested table.
            or sum(_is_misspelt(lines[at].text, delimiter) for at in range(opener + 1, closer)) % 2
        ):
            return True
        if not (unpaired or leads_in):
            return False
        return any(
            self._is_markup(index, delimiter)
            or (unpaired and leads_in and self._is_prose(index, delimiter))
            for index in range(opener + 1, closer)
        )

    def _is_markup(self, index: int, delimiter: str) -> bool:
        """Whether a line cannot be meant as content of such a block."""
        text = self._lines[index].text
        if _HEADING.match(text):
            return not self._lines[index - 1].text or self._lines[index - 1].text[0] == "["
        return _is_verbatim(delimiter) and bool(_MARKUP.match(text))

    def _is_prose(self, index: int, delimiter: str) -> bool:
        return (
            _is_verbatim(delimiter)
            and not self._lines[index - 1].text
            and bool(_SENTENCE.match(self._lines[index].text))
        )

    def _could_close(self, index: int) -> bool:
        """Whether a line stands as a closing line does, and not as an opening line or a rule."""
        below = self._lines[index + 1].text if index + 1 < len(self._lines) else ""
        ends_there = below in ("", "+") or bool(DELIMITER.match(below) or _MARKUP.match(below))
        return ends_there and not _OPENING_ATTRIBUTES.match(self._lines[index - 1].text)

    def _likely_end(self, opener: int, limit: int, delimiter: str) -> Extent:
        lines = self._lines
        end = opener + 1
        while end < limit and not (
            self._is_markup(end, delimiter) or self._is_prose(end, delimiter)
        ):
            if _is_misspelt(lines[end].text, delimiter) and self._could_close(end):
                return Extent(end, end + 1, False)
            end += 1
        # The next block keeps its title and attributes.
        while opener + 1 < end < len(lines) and _METADATA.match(lines[end - 1].text):
            end -= 1
        return Extent(end, end, False)


def _is_misspelt(text: str, delimiter: str) -> bool:
    bare = text.strip()
    # `|=` may be a cell that holds an equals sign, and `...` is common in code.
    shortest = 3 if delimiter[0] in "-`" else 4
    return (
        text != delimiter
        and len(bare) >= shortest
        and bare[0] == delimiter[0]
        and not bare[1:].strip(delimiter[-1])
    )


def _is_verbatim(delimiter: str) -> bool:
    return delimiter[0] in "-.`" and delimiter != "--"
