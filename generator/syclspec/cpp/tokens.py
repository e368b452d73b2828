"""C++ text to tokens and back. Any text has tokens, so that prose inside a synopsis is no error."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_OPERATOR = (
    r"\(\s*\)|\[\s*\]|<=>|<<=?|>>=?|->\*?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|[~,]"
    r"|(?:new|delete)\b(?:\s*\[\s*\])?"
)
_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_DIRECTIVE = r"\#(?:[^\n\\]++|\\(?s:.))*+"
_RAW_STRING = r"""R"(?P<delimiter>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=delimiter)"|\Z)"""
_STRING = r""""(?:[^"\\\n]|\\.){0,2000}+["]"""
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,7})'"
_ATOMS = (
    rf"(?P<comment>{_COMMENT})|(?P<directive>{_DIRECTIVE})"
    rf"|(?P<string>(?:u8|[uUL])?(?:{_RAW_STRING}|{_STRING}))|(?P<character>{_CHARACTER})"
    r"|(?P<number>\.?\d(?:[eEpP][-+]|'\w|\.(?!\.)|\w)*+)|(?P<word>\w+)"
)
_PUNCTUATION = r"\.\.\.|::|->|<=>|<<=?|(?<= )&=|<=|(?<!>)>=|==|!=|&&|\|\||\+\+|--|[-+*/%^|]=|\S"
# In a declaration, `>>` usually closes two lists of template arguments, and `operator<` is a name.
_TOKEN = re.compile(
    rf"(?P<operator>operator[ ]*(?:OP=|(?!/\*|//)(?:\b|(?<=[ ]))(?:{_OPERATOR})))"
    rf"|{_ATOMS}|{_PUNCTUATION}"
)
_COMPILER_TOKEN = re.compile(rf"{_ATOMS}|->\*|<<=|>>=?|&=|{_PUNCTUATION}")
_BRACE = re.compile(
    rf"""(?:[^/"'\#{{}}R]++|{_COMMENT}|{_RAW_STRING}|{_STRING}|{_CHARACTER}|[/"'R])*+"""
    rf"(?P<found>[{{}}]|{_DIRECTIVE})"
)
_DIRECTIVE_PARTS = re.compile(r"#\s*(\w*)\s*(.*)", re.DOTALL)
_BINARY = frozenset(
    {"=", "==", "!=", "<=", ">=", "<=>", "||", "|", "^", "+", "/", "%", "<<", "?", ":", "->"}
    | {"<<=", "&="}
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
_BRACKETS = frozenset("()[]{}<>;")


class Token(NamedTuple):
    text: str
    line: int  # an index into the lines that were tokenised
    column: int  # an index into that line
    offset: int = 0  # an index into the whole text
    length: int = 0  # as it was written, which `text` may no longer be
    # "comment", "directive", "string", "character", "number", "word", "operator" (the name of an
    # operator function), or None for punctuation and for whatever is not C++.
    kind: str | None = None

    @property
    def is_comment(self) -> bool:
        return self.text.startswith(("//", "/*"))

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        """The line and column just after it."""
        if "\n" not in self.text:
            return self.line, self.column + self.length
        return self.line + self.text.count("\n"), len(self.text.rpartition("\n")[2])

    def becoming(self, text: str) -> "Token":
        return self._replace(text=text)


def scan(code: str, *, as_compiler: bool = False) -> list[Token]:
    """Every token with its place, comments and preprocessor lines included.

    With `as_compiler`, `>>` is one token and `operator<<` is two.
    """
    tokens = []
    line, line_start, line_end = -1, 0, -1
    for match in (_COMPILER_TOKEN if as_compiler else _TOKEN).finditer(code):
        start, end = match.span()
        while line_end < start:
            line, line_start = line + 1, line_end + 1
            line_end = code.find("\n", line_start) % (len(code) + 1)
        kind = match.lastgroup
        text = _operator_name(match[0]) if kind == "operator" else match[0]
        tokens.append(Token(text, line, start - line_start, start, end - start, kind))
    return tokens


def next_token(code: str, offset: int) -> tuple[str, int] | None:
    """The first token from the offset on, as it is written, and the offset after it."""
    match = _TOKEN.search(code, offset)
    return (match[0], match.end()) if match else None


def next_brace(code: str, offset: int) -> tuple[str, int] | None:
    """As `next_token`, for braces and directives alone: a quick way through a function's body."""
    match = _BRACE.match(code, offset)
    return (match["found"], match.end()) if match else None


def split_directive(text: str) -> tuple[str, str]:
    """`("define", "N 1")` for `#define N 1`."""
    match = _DIRECTIVE_PARTS.match(text.replace("\\\n", " "))
    return (match[1], match[2]) if match else ("", "")


def tokenize(text: str) -> list[str]:
    """The tokens of a type, an expression or a signature. `operator <<` is one token."""
    return [*_tokenized(text)]


@lru_cache(maxsize=4096)
def _tokenized(text: str) -> tuple[str, ...]:
    return tuple(
        _operator_name(match[0]) if match.lastgroup == "operator" else match[0]
        for match in _TOKEN.finditer(text)
        if match.lastgroup != "comment"
    )


def _operator_name(written: str) -> str:
    symbol = "".join(written.removeprefix("operator").split())
    return f"operator {symbol}" if symbol[0].isalpha() else f"operator{symbol}"


def is_word(text: str) -> bool:
    """Whether this is an identifier or a keyword."""
    return text.isidentifier()


def spell(tokens: Iterable[str]) -> str:
    """Tokens as text, spaced in one way: `const std::array<T*, 2>&`."""
    texts = ["", "", *tokens, ""]
    comparisons = _comparisons(texts) if ">" in texts or "<" in texts else ()
    parts = []
    for index in range(2, len(texts) - 1):
        at_comparison = (index in comparisons) != (index - 1 in comparisons)
        near = index in comparisons or index - 1 in comparisons
        if index > 2 and (at_comparison if near else _spaced(*texts[index - 2 : index + 2])):
            parts.append(" ")
        parts.append(texts[index])
    return "".join(parts)


def _comparisons(texts: Sequence[str]) -> set[int]:
    """The indices of the `<` and `>` that stand between two operands and are no brackets."""
    closers = match_brackets(texts)
    found = {i for i, text in enumerate(texts) if text in {"<", ">"}} - {
        *closers,
        *closers.values(),
    }
    found |= {index + 1 for index in found if texts[index + 1] == "="}  # the end of `>>=`
    return found if any(_ends_operand(texts[index - 1]) for index in found) else set()


def _spaced(earlier: str, left: str, right: str, later: str) -> bool:
    if left == right == "-":
        return True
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
    if "requires" in {left, right} or left == "return":
        return right != ";"
    if right == "::":
        return left in {"const", "volatile", "typename", "class", "struct"}
    if left in {"*", "&"}:
        return _is_wordlike(right) and (_ends_operand(earlier) or earlier == "*")
    return _is_wordlike(right) and (_ends_operand(left) or left == "...")


def _is_wordlike(text: str) -> bool:
    return text[:1].isalnum() or text[:1] in {"_", '"', "'"}


def _ends_operand(text: str) -> bool:
    return _is_wordlike(text) or text in {">", ")", "]"}


@lru_cache(maxsize=4096)
def respell(text: str) -> str:
    return spell(tokenize(text))


def match_brackets(texts: Sequence[str]) -> dict[int, int]:
    """The index of the closer of each opening bracket, `<` of template arguments included."""
    closers: dict[int, int] = {}
    open_at: list[int] = []
    for index, text in enumerate(texts):
        if text not in _BRACKETS:
            continue
        before = texts[index - 1] if index else ""
        if text in CLOSERS or (text == "<" and (is_word(before) or before.startswith("operator"))):
            open_at.append(index)
        elif text == ">":
            if open_at and texts[open_at[-1]] == "<":
                closers[open_at.pop()] = index
        elif text != "<":
            # What is still open here was a less-than, or was never closed.
            unclosed = "<" if text in ")]" else "<(["
            while open_at and texts[open_at[-1]] in unclosed:
                open_at.pop()
            if open_at and CLOSERS[texts[open_at[-1]]] == text:
                closers[open_at.pop()] = index
    return closers


def split_at_commas(texts: Sequence[str]) -> list[slice]:
    """The parts between the commas that lie outside all brackets."""
    commas = [index for index in outside_brackets(texts) if texts[index] == ","]
    return [slice(a + 1, b) for a, b in pairwise([-1, *commas, len(texts)])] if texts else []


def outside_brackets(texts: Sequence[str]) -> Iterator[int]:
    """The indices of the tokens that no brackets enclose. Of a pair, only the opener counts."""
    closers = match_brackets(texts)
    index = 0
    while index < len(texts):
        yield index
        index = closers.get(index, index) + 1


def unmatched_brackets(texts: Sequence[str]) -> list[int]:
    """The indices of the round, square and curly brackets that have no partner."""
    closers = match_brackets(texts)
    paired = {*closers, *closers.values()}
    brackets = {*CLOSERS, *CLOSERS.values()}
    return [index for index, text in enumerate(texts) if text in brackets and index not in paired]


def nested_past(texts: Sequence[str], limit: int) -> int | None:
    """The index of the first bracket that lies more than `limit` deep, if any does."""
    closers = match_brackets(texts)
    ends: list[int] = []
    for index, text in enumerate(texts):
        while ends and ends[-1] <= index:
            ends.pop()
        if index in closers or text == "{":
            ends.append(closers.get(index, len(texts)))
            if len(ends) > limit:
                return index
    return None
