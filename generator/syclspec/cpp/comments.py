"""The comments at a declaration, and the conventional marks in them."""

import re
from bisect import bisect_left
from typing import NamedTuple

from syclspec.cpp.entities import Comment
from syclspec.cpp.tokens import Token

_CALLOUT = re.compile(r"(?:overload )?[(<](\d{1,2}[a-z]?)[)>]\s*", re.IGNORECASE)
_COMMENT_MARKS = re.compile(r"\A/[/*]+[!<]?|\*/\Z|\n[ \t]*\*(?!/)")
_STANDARD = re.compile(
    r"\(?(?:(?:available|only|since|from|in|with|for|requires|needs|when|using|compiling|as|of) )*"
    r"C\+\+ ?(20|23|26)(?: only|\+| (?:and|or) (?:later|newer|above|higher))?\)?(?:[.,;:].*)?",
    re.IGNORECASE,
)
_PARAMETERS = re.compile(r"\btemplate (argument|parameter)", re.IGNORECASE)
_EXPOSITION = re.compile(r"\b(exposition|non-normative|for (editorial )?brevity)\b", re.IGNORECASE)


class Remarks(NamedTuple):
    callouts: tuple[str, ...]
    comments: tuple[Comment, ...]

    @property
    def text(self) -> str:
        return " ".join(comment.text for comment in self.comments)

    @property
    def standard(self) -> int:
        """From a comment such as `// C++23` or `// since C++20`."""
        marks = (_STANDARD.fullmatch(comment.text) for comment in self.comments)
        return max((int(mark[1]) for mark in marks if mark), default=17)

    @property
    def exposition_only(self) -> bool:
        """That may also be said of a template's parameters alone."""
        return bool(_EXPOSITION.search(self.text)) and not _PARAMETERS.search(self.text)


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
