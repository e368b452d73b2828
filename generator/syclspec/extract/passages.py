"""The words that a spec has for each declaration, as `extract.facts` gets them."""

import re
import textwrap
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from syclspec.model.declarations import Declaration
from syclspec.model.spans import Span
from syclspec.source import Line, span_of

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Part:
    """A paragraph, a list item, a table's cell, a block of code or a synopsis's comment."""

    form: Literal["paragraph", "item", "data", "code", "comment"]
    text: str  # prose is plain and on one line, with code in backticks; code keeps its lines
    lines: tuple[Line, ...]  # as written
    depth: int = 0  # of a list item: 1 in an outermost list

    @classmethod
    def of_code(cls, lines: tuple[Line, ...]) -> "Part":
        return cls("code", textwrap.dedent("\n".join(line.text for line in lines)), lines)

    @property
    def span(self) -> Span:
        return span_of(self.lines)

    def span_of(self, start: int, end: int) -> Span:
        """The place of the words in `text[start:end]`."""
        first = bisect_left(self._words, start, key=lambda word: word[0])
        last = bisect_right(self._words, end, key=lambda word: word[1])
        return span_of([word[2] for word in self._words[first:last]] or self.lines)

    @cached_property
    def _words(self) -> list[tuple[int, int, Line]]:
        """Where each word starts and ends in `text`, and where it is written. Markup has moved
        them, so they are matched in order, from the end, since a label may be gone at the start."""
        written: dict[str, list[tuple[int, Line]]] = defaultdict(list)
        found = ((line, word) for line in self.lines for word in _WORD.finditer(line.text))
        limit = 0
        for line, word in found:
            place = Line(word[0], line.file, line.number, line.column + word.start())
            written[word[0]].append((limit, place))
            limit += 1
        words = []
        for word in reversed([*_WORD.finditer(self.text)]):
            places = written[word[0]]
            while places and places[-1][0] >= limit:
                places.pop()
            if places:
                limit, place = places.pop()
                words.append((word.start(), word.end(), place))
        return words[::-1]


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage:
    """One clause, description or comment, with one declaration that it is about."""

    kind: str  # the clause's label in lower case, or "description"
    origin: Literal["clause", "prose", "comment"]
    declaration: Declaration
    requirement: str | None  # its id, unless another passage says the same better
    parts: tuple[Part, ...]
    file: str
    line: int  # of its label or heading
