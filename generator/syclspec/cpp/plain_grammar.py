"""The skeletons that nearly all declarations have, read without starting cxxheaderparser.

This is only a short cut: each function gives what its namesake in `full_grammar` gives, or None.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from syclspec.cpp.tokens import is_word
from syclspec.cpp.types import KEYWORDS
from syclspec.model.declarations import Qualifier

_FUNDAMENTAL = ("void", "bool", "char", "short", "int", "long", "float", "double", "unsigned")
_RESERVED = ("using", "typedef", "operator", "new", "delete", "default", "namespace", "this")
# One letter for each token; `N` is any name.
_LETTERS = {
    **dict.fromkeys([*KEYWORDS, *_RESERVED], "?"),
    **dict.fromkeys(_FUNDAMENTAL, "k"),
    **{"auto": "a", "const": "c", "typename": "t", "::": ":", "...": ".", "&&": "&"},
    **{symbol: symbol for symbol in "*&="},
}
_TYPE = r"c?(?:k+|a|t?N(?::N)*)(?:\*c?)*&?"
_ONLY_TYPE = re.compile(_TYPE)
_DECLARATOR = re.compile(rf"({_TYPE})(\.?)(N?)(=N)?")
_TRAILERS = re.compile(r"(const )?(noexcept )?(= default |= delete )?")
_QUALIFIERS = {
    "const": Qualifier.CONST,
    "noexcept": Qualifier.NOEXCEPT,
    "default": Qualifier.DEFAULTED,
    "delete": Qualifier.DELETED,
}


class Declarator(NamedTuple):
    type: tuple[str, ...]
    name: str | None = None
    value: tuple[str, ...] = ()
    pack: bool = False
    is_alias: bool = False


class Function(NamedTuple):
    result: tuple[str, ...]
    parameters: tuple[Declarator, ...]
    qualifiers: tuple[Qualifier, ...]


def parse_function(result: Sequence[str], rest: Sequence[str]) -> Function | None:
    """`rest` starts at the bracket after the function's name."""
    if ")" not in rest or not _ONLY_TYPE.fullmatch(_letters(result)):
        return None
    closing = rest.index(")")
    trailers = rest[closing + 1 :]
    inside = " ".join(rest[1:closing])
    parts = inside.split(" , ") if inside not in {"", "void"} else []
    parameters = [found for part in parts if (found := _declarator(part.split(" ")))]
    if len(parameters) < len(parts) or not _TRAILERS.fullmatch("".join(f"{t} " for t in trailers)):
        return None
    qualifiers = tuple(_QUALIFIERS[word] for word in trailers if word != "=")
    return Function(tuple(result), tuple(parameters), qualifiers)


def parse_data(tokens: Sequence[str]) -> list[Declarator] | None:
    if tokens[0] == "using" and _letters(tokens[1:]) == "N=N":
        return [Declarator((tokens[3],), tokens[1], is_alias=True)]
    found = _declarator(tokens)
    return [found] if found and found.name and not found.pack else None


def _declarator(tokens: Sequence[str]) -> Declarator | None:
    match = _DECLARATOR.fullmatch(_letters(tokens))
    if not match:
        return None
    name = tokens[match.start(3)] if match[3] else None
    value = (tokens[-1],) if match[4] else ()
    return Declarator(tuple(tokens[: match.end(1)]), name, value, bool(match[2]))


def _letters(tokens: Sequence[str]) -> str:
    return "".join([_LETTERS.get(token) or ("N" if is_word(token) else "?") for token in tokens])
