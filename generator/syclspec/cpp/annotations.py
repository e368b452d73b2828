"""What comments and preprocessor lines say about the declarations near them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from syclspec.cpp.entities import Comment, Entity
from syclspec.cpp.grammar import blank
from syclspec.cpp.tokens import Token, respell, split_directive
from syclspec.model.declarations import UNSPECIFIED, Kind, Parameter

_VERSION = re.compile(r"\bSYCL_(?:EXT|KHR)_\w+\s*\)?\s*(>=|>|==|<=|<)\s*(\d{1,6})\b")
_DEFINE = re.compile(r"\s*(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_CALLOUT = re.compile(r"(?:overload )?[(<](\d{1,2}[a-z]?)[)>]\s*", re.IGNORECASE)
_COMMENT_MARKS = re.compile(r"\A/[/*]+[!<]?|\*/\Z|\n[ \t]*\*(?!/)")
_NEVER = -1


class Remarks(NamedTuple):
    callouts: tuple[str, ...]
    comments: tuple[Comment, ...]

    @property
    def text(self) -> str:
        return " ".join(comment.text for comment in self.comments)


class Comments:
    def __init__(self, tokens: list[Token]) -> None:
        self.all: list[Comment] = []
        self._callouts: list[str | None] = []
        self._places = [token.start for token in tokens]
        for token in tokens:
            text = _COMMENT_MARKS.sub(" ", token.text).strip()
            callout = _CALLOUT.match(text)
            words = text[callout.end() if callout else 0 :].split()
            self._callouts.append(callout[1] if callout else None)
            self.all.append(Comment(text=" ".join(words), start=token.start, end=token.end))

    def about(
        self, previous: Token | None, first: Token, last: Token, later: Token | None
    ) -> Remarks:
        """Those directly above the code from `first` to `last`, within it and beside it."""
        floor = bisect_left(self._places, (previous.line + 1, 0)) if previous else 0
        start = bisect_left(self._places, (first.line, first.column))
        top = first.line
        while start > floor:
            above = self.all[start - 1]
            if above.end[0] < top - 1:
                break
            start, top = start - 1, above.start[0]
        shares_line = later is not None and later.line == last.line
        limit = (later.line, later.column) if later and shares_line else (last.line + 1, -1)
        chosen = slice(start, bisect_left(self._places, limit))
        worded = tuple(comment for comment in self.all[chosen] if comment.text)
        return Remarks(tuple(filter(None, self._callouts[chosen])), worded)


class Versions:
    """The value of the feature-test macro that each line needs."""

    def __init__(self, directives: list[Token], macro: str | None) -> None:
        self._lines, self._values = [-1], [1]
        branches: list[tuple[int, int]] = []  # what this branch needs, and what its `#else` does
        for token in directives:
            word, rest = split_directive(token.text)
            inherited = 1
            if word in {"elif", "else", "endif"} and branches:
                inherited = branches.pop()[1]
            if word in {"if", "ifdef", "ifndef", "elif", "else"}:
                outer = branches[-1][0] if branches else 1
                needs, otherwise = _condition(rest, macro) if word in {"if", "elif"} else (1, 1)
                value = _NEVER if _NEVER in {outer, needs} else max(outer, needs, inherited)
                branches.append((value, max(otherwise, inherited)))
            self._lines.append(token.line)
            self._values.append(branches[-1][0] if branches else 1)

    def since(self, line: int) -> int | None:
        """None under `#if 0`."""
        value = self._values[bisect_right(self._lines, line) - 1]
        return None if value == _NEVER else value


def _condition(text: str, macro: str | None) -> tuple[int, int]:
    if text.strip() == "0":
        return _NEVER, 1
    for test in _VERSION.finditer(text):
        if macro is None or re.match(rf"{macro}\b", test[0]):
            value = int(test[2]) + (test[1] in {">", "<="})
            return (1, value) if test[1].startswith("<") else (max(value, 1), 1)
    return 1, 1


def macros(directives: list[Token]) -> Iterator[tuple[Entity, Token]]:
    for token in directives:
        word, rest = split_directive(token.text)
        if word == "define" and (match := _DEFINE.match(rest)):
            # `NAME()` has one parameter with an empty name, which tells it from `NAME`.
            names = [] if match[2] is None else [name.strip() for name in match[2].split(",")]
            declaration = blank(
                match[1],
                Kind.MACRO,
                parameters=tuple(Parameter(type="", name=name) for name in names),
                value=respell(match[3].replace("$", UNSPECIFIED)) or None,
            )
            yield Entity(declaration=declaration), token
