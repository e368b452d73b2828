"""Where a statement ends, in code that may leave its semicolons out."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from syclspec.cpp.grammar import NOT_CALLS, SPECIFIERS
from syclspec.cpp.repairs import decoration_end
from syclspec.cpp.tokens import Token, is_word
from syclspec.cpp.types import KEYWORDS

ACCESS = frozenset({"public", "protected", "private"})
BEFORE_A_TYPE = frozenset({"typedef", "static", "inline", "constexpr", "const"})
_TYPE_KEYS = frozenset({"class", "struct", "union", "enum"})
_OPENERS = ACCESS | {"template", "using", "typedef", "namespace", "friend", "enum"}
_NO_DECLARATORS = _TYPE_KEYS | {"namespace", "using", "operator", "concept"}
_SPECIFIERS = SPECIFIERS | {"const", "volatile", "typename", "typedef", "mutable"}
_AFTER_PARAMETERS = frozenset({"noexcept", "requires", "override", "final", "throw"})


class Statement(NamedTuple):
    """Indices into a list of tokens."""

    start: int
    head_end: int
    end: int
    body: tuple[int, int] | None = None  # between the braces
    declarator: tuple[str, ...] = ()  # after the braces: `typedef struct {...} name;`


def next_statement(
    tokens: Sequence[Token], closers: Mapping[int, int], start: int, limit: int
) -> Statement:
    index = start
    names = 0  # a type and a name make a whole declaration
    begun = is_function = has_value = has_initialisers = in_expression = False
    while index < limit:
        text = tokens[index].text
        previous = tokens[index - 1].text if index > start else ""
        if text == ";":
            return Statement(start, index, index + 1)
        if text == "}":
            return Statement(start, index, max(index, start + 1))
        new_line = index > start and tokens[index - 1].line < tokens[index].line
        if (
            begun
            and new_line
            and not (in_expression and previous == "&&")
            and _starts_another(tokens, index, is_function, has_value or names > 1)
        ):
            return Statement(start, index, index)
        if text == "{" and not has_value and not (has_initialisers and is_word(previous)):
            return _with_body(tokens, start, index, min(closers.get(index, limit), limit), limit)
        if text == "requires" and previous in {"requires", "&&", "||"}:
            index = _requires_expression_end(tokens, closers, index) + 1
            continue
        is_leading = not begun or previous in SPECIFIERS
        if is_leading and (end := decoration_end(tokens, closers, index)) is not None:
            index = end + 1
            continue
        in_expression |= text in {"requires", "concept"}
        if text == "(" and not has_value and previous and previous not in NOT_CALLS:
            is_function |= begun and index in closers
        has_value |= text == "="
        has_initialisers |= text == ":" and is_function
        if not begun:
            is_prefix = text in {"template", "[", "requires", "&&", "||", "<", "::", "!"}
            begun = not (is_prefix or previous in {"template", "requires", "&&", "||", "::", "!"})
        if text in _NO_DECLARATORS:
            names = -len(tokens)
        elif begun and previous != "::" and is_word(text) and text not in _SPECIFIERS:
            names += (
                not (text in KEYWORDS and previous in KEYWORDS - _SPECIFIERS) and text[:2] != "__"
            )
        index = closers.get(index, index) + 1
    return Statement(start, limit, limit)


def _requires_expression_end(
    tokens: Sequence[Token], closers: Mapping[int, int], index: int
) -> int:
    """The index of the last brace of `requires (T t) {...}`, or `index` if this is not one."""
    following = index + 1
    if following in closers and tokens[following].text == "(":
        following = closers[following] + 1
    has_body = following in closers and tokens[following].text == "{"
    return closers[following] if has_body else index


def _starts_another(
    tokens: Sequence[Token], index: int, is_function: bool, has_value: bool
) -> bool:
    text, previous = tokens[index].text, tokens[index - 1].text
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    if text in _OPENERS and previous not in {"::", ":", ",", "inline", "=", "->"}:
        return True
    if text in _OPENERS and previous == ":" and is_function:
        return True  # the colon is a mistyped semicolon
    complete = previous[-1].isalnum() or previous[-1] in '_)>]}"' or previous in {"&", "&&"}
    if not complete or previous in {"requires", "typename", "->"} or text in _AFTER_PARAMETERS:
        return False
    if text in {"const", "volatile"} and is_function:
        ends = following is None or following.line > tokens[index].line
        return not (
            ends or (following and following.text in {";", "{", "=", "noexcept", "&", "->"})
        )
    if not is_function and following and following.text in {"(", ";"}:
        return False  # the name, below what goes before it
    if is_function or (has_value and previous not in {"const", "unsigned"}):
        return (
            is_word(text)
            or text.startswith(("operator", "~"))
            or (text == "[" and following is not None and following.text == "[")
        )
    return text in _TYPE_KEYS and previous not in {"enum", "typedef", "friend"}


def _with_body(
    tokens: Sequence[Token], start: int, opening: int, closing: int, limit: int
) -> Statement:
    end = min(closing + 1, limit)
    following = [token.text for token in tokens[end : min(end + 5, limit)]]
    specifiers = list(takewhile(BEFORE_A_TYPE.__contains__, following))
    after = following[len(specifiers) :]
    body = (opening + 1, closing)
    if after[1:2] == [";"] and is_word(after[0]):
        declarator = (*specifiers, after[0])
        return Statement(start, opening, end + len(declarator) + 1, body, declarator)
    return Statement(start, opening, end + (following[:1] == [";"]), body)
