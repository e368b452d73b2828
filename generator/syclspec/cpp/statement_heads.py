"""What sort of statement some tokens are, and the parts of its head."""

import re
from itertools import pairwise

from syclspec.core import is_core_type
from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.grammar import parse_parameter
from syclspec.cpp.tokens import is_word, match_brackets, outside_brackets, spell, split_at_commas
from syclspec.cpp.type_tree import DeclaratorParser
from syclspec.cpp.types import KEYWORDS
from syclspec.model.declarations import UNSPECIFIED

_UNCERTAIN = re.compile(
    r"_|[A-Z][A-Z_0-9]{2,}\Z|[-\"'\[]|\.\.\.|(requires|concept|extern|throw|this|register|operator)\Z"
)
_CONTROL = frozenset(
    {"if", "else", "for", "while", "do", "switch", "return", "try", "catch", "throw", "new"}
    | {"delete", "break", "continue", "assert"}
)


def namespace_names(texts: list[str]) -> tuple[str, ...]:
    return tuple(
        text for before, text in pairwise(texts) if is_word(text) and "inline" not in {before, text}
    )


def declares_nothing(texts: list[str]) -> bool:
    if texts[:1] in (["namespace"], ["static_assert"]) or texts[:2] == ["extern", "template"]:
        return True
    if texts[-2:-1] == [":"] and set(texts[:-2]) <= KEYWORDS:  # a bit-field that only pads
        return True
    is_friend = "friend" in texts and "(" not in texts and ")" not in texts
    return is_friend or (texts[:1] == ["using"] and "=" not in texts)


def as_alias(texts: list[str]) -> list[str]:
    """`using b = a::b` for a using-declaration that is known to name a type."""
    is_type = texts[:1] == ["using"] and is_core_type("".join(texts[1:]))
    return ["using", texts[-1], "=", *texts[1:]] if is_type else texts


def is_executable(texts: list[str]) -> bool:
    if not texts or texts[0] in _CONTROL or texts[0] in {"*", "(", "++", "--"}:
        return True
    index = _first_outer(texts, "(", "=")
    outer = [texts[i] for i in outside_brackets(texts[:index])]
    if {".", "->", "<<", "+=", "-=", "*=", "++"} & set(outer):
        return True
    if texts[index : index + 1] == ["("] and index + 1 < len(texts):
        return texts[index + 1][0] in '0123456789"'  # an argument, where a parameter would be
    return index < len(texts) and texts[index] == "=" and outer[1:2] in ([], ["["])


def split_initialisers(texts: list[str]) -> tuple[list[str], list[str]]:
    """A declarator, and the initialisers after a constructor's colon."""
    is_function = False
    for index in outside_brackets(texts):
        if texts[index] == "=":
            break
        if texts[index] == ":" and is_function:
            return texts[:index], texts[index + 1 :]
        is_function |= texts[index] == "("
    return texts, []


def before_bases(texts: list[str]) -> list[str]:
    return texts[: _first_outer(texts, ":")]


def _first_outer(texts: list[str], *wanted: str) -> int:
    return next((i for i in outside_brackets(texts) if texts[i] in wanted), len(texts))


def is_forward(texts: list[str]) -> bool:
    """`struct a;` and `struct a<b>;`, as opposed to `struct a b;`."""
    words = [
        text for text in before_bases(texts) if text not in {"enum", "class", "struct", "union"}
    ]
    name = words[: words.index("<")] if "<" in words else words
    return texts[0] != "typedef" and len(name) == 2 * name.count("::") + 1


def type_name(texts: list[str]) -> tuple[str, tuple[str, ...], tuple[str, ...] | None]:
    """The name of a class or enum, its qualifier, and the arguments of a specialisation."""
    if not texts:
        return "", (), None
    parser = DeclaratorParser(texts)
    parser.take("::")
    *outer, (name, arguments) = parser.qualified_name()
    parser.expect_end()
    qualifier = tuple(part for part, _ in outer)
    return name, qualifier, None if arguments is None else tuple(map(spell, arguments))


def is_certainly_cpp(texts: list[str]) -> bool:
    """Whether nothing here could be a placeholder, a macro or syntax that we do not know."""
    return not any(_UNCERTAIN.match(text) for text in texts) and "::*" not in "".join(texts)


def with_open_parameters(texts: list[str]) -> list[str]:
    """A function's tokens, with a placeholder for each parameter that cannot be read."""
    closers = match_brackets(texts)
    opening = _first_outer(texts, "(")
    if opening not in closers:
        return texts
    inside = texts[opening + 1 : closers[opening]]
    kept: list[str] = []
    for part in split_at_commas(inside):
        try:
            parse_parameter(inside[part])
            kept += [",", *inside[part]]
        except UnreadableError:
            kept += [",", UNSPECIFIED]
    return [*texts[: opening + 1], *kept[1:], *texts[closers[opening] :]]
