"""The words that a spec has for each declaration, as `extract.facts` gets them."""

import re
import textwrap
from dataclasses import dataclass
from typing import Literal

from syclspec.model.declarations import Declaration
from syclspec.model.spans import Span
from syclspec.source import Line, span_of

_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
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
        """The place of the words in `text[start:end]`. Markup has moved them, so they are
        matched in order, from the end, since a label may have been taken from the start."""
        written = [
            line.after(word.start())._replace(text=word[0])
            for line in self.lines
            for word in _WORD.finditer(line.text)
        ]
        words = [line.text for line in written]
        chosen: list[Line] = []
        index = len(written)
        for word in reversed([*_WORD.finditer(self.text)]):
            if word.start() < start:
                break
            found = next((at for at in reversed(range(index)) if words[at] == word[0]), None)
            if found is not None:
                index = found
                chosen += [written[found]] * (word.end() <= end)
        return span_of(chosen[::-1] or self.lines)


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
