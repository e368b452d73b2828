"""C++ text to tokens and back. Any text has tokens, so that prose inside a synopsis is no error."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

_OPERATOR = (
    r"\(\s*\)|\[\s*\]|<=>|<<=?|>>=?|->\*?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|[~,]"
    r"|(?:new|delete)\b(?:\s*\[\s*\])?"
)
# `>>` is two tokens, since it usually closes two lists of template arguments.
_TOKEN = re.compile(
    rf"""(?P<comment>//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<directive>\#(?:[^\n\\]|\\(?s:.))*)
    |(?P<operator>\boperator[ ]*(?:OP=|(?!/\*|//)(?:\b|(?<=[ ]))(?:{_OPERATOR})))
    |(?:u8|[uUL])?"(?:[^"\\\n]|\\.){{0,2000}}"|'(?:[^'\\\n]|\\[^'\n]{{1,8}}|\\')'
    |\d(?:[eEpP][-+]|'\w|\.(?!\.)|\w)*|\w+
    |\.\.\.|::|->|<<|<=|(?<!>)>=|==|!=|&&|\|\||\+\+|--|[-+*/%^|]=|\S""",
    re.VERBOSE,
)
_BINARY = frozenset(
    {"=", "==", "!=", "<=", ">=", "||", "|", "^", "+", "/", "%", "<<", "?", ":", "->"}
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    line: int  # an index into the lines that were tokenised
    column: int  # an index into that line

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("//", "/*"))

    def becoming(self, text: str) -> "Token":
        return Token(text, self.line, self.column)


def scan(code: str) -> list[Token]:
    """Every token with its place, comments and preprocessor lines included."""
    return [Token(_text(match), *place) for match, place in located(_TOKEN, code)]


def located(pattern: re.Pattern[str], code: str) -> Iterator[tuple[re.Match[str], tuple[int, int]]]:
    """Each match, with its line and column as a token has them."""
    line = line_start = position = 0
    for match in pattern.finditer(code):
        start = match.start()
        if breaks := code.count("\n", position, start):
            line += breaks
            line_start = code.rindex("\n", position, start) + 1
        position = start
        yield match, (line, start - line_start)


def tokenize(text: str) -> list[str]:
    """The tokens of a type, an expression or a signature. `operator <<` is one token."""
    return [_text(match) for match in _TOKEN.finditer(text) if match.lastgroup != "comment"]


def _text(match: re.Match[str]) -> str:
    if match.lastgroup != "operator":
        return match[0]
    symbol = "".join(match[0].removeprefix("operator").split())
    return f"operator {symbol}" if symbol[0].isalpha() else f"operator{symbol}"


def is_word(text: str) -> bool:
    """Whether this is an identifier or a keyword."""
    return text.isidentifier()


def spell(tokens: Iterable[str]) -> str:
    """Tokens as text, spaced in one way: `const std::array<T*, 2>&`."""
    texts = ["", "", *tokens, ""]
    parts = []
    for index in range(2, len(texts) - 1):
        if index > 2 and _spaced(*texts[index - 2 : index + 2]):
            parts.append(" ")
        parts.append(texts[index])
    return "".join(parts)


def _spaced(earlier: str, left: str, right: str, later: str) -> bool:
    if left == "," or left in _BINARY or right in _BINARY:
        return right not in {",", ")"} and left != "("
    if (
        right in {"&&", "-"}
        and _ends_operand(left)
        and (_is_wordlike(later) or later in {"(", "!"})
    ):
        return True
    if left in {"&&", "-"} and _ends_operand(earlier):
        return _is_wordlike(right) or right in {"(", "!"}
    if right == "::":
        return left in {"const", "volatile", "typename", "class", "struct"}
    if left in {"*", "&"}:
        return _is_wordlike(right) and (_ends_operand(earlier) or earlier == "*")
    return _is_wordlike(right) and (_ends_operand(left) or left == "...")


def _is_wordlike(text: str) -> bool:
    return text[:1].isalnum() or text[:1] in {"_", '"', "'"}


def _ends_operand(text: str) -> bool:
    return _is_wordlike(text) or text in {">", ")", "]"}


def respell(text: str) -> str:
    return spell(tokenize(text))


def match_brackets(texts: Sequence[str]) -> dict[int, int]:
    """The index of the closer of each opening bracket, `<` of template arguments included."""
    closers: dict[int, int] = {}
    open_at: list[int] = []
    for index, (before, text) in enumerate(pairwise(["", *texts])):
        if text in CLOSERS or (text == "<" and (is_word(before) or before.startswith("operator"))):
            open_at.append(index)
        elif text == ">":
            if open_at and texts[open_at[-1]] == "<":
                closers[open_at.pop()] = index
        elif text in {")", "]", "}", ";"}:
            # What is still open here was a less-than, or was never closed.
            unclosed = "<" if text in ")]" else "<(["
            while open_at and texts[open_at[-1]] in unclosed:
                open_at.pop()
            if open_at and CLOSERS[texts[open_at[-1]]] == text:
                closers[open_at.pop()] = index
    return closers


def split_at_commas(texts: Sequence[str]) -> list[slice]:
    """The parts between the commas that lie outside all brackets."""
    closers = match_brackets(texts)
    parts = []
    start = index = 0
    while index < len(texts):
        if texts[index] == ",":
            parts.append(slice(start, index))
            start = index + 1
        index = closers.get(index, index) + 1
    return [*parts, slice(start, len(texts))] if texts else []
