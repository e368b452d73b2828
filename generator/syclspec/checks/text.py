"""Which of a spec's C++ may go into a probe."""

import re
from functools import lru_cache

from syclspec.cpp import nested_past, scan, tokenize, unmatched_brackets

MAX_LENGTH = 2000
MAX_DEPTH = 32

_NAME = re.compile(r"[A-Za-z]\w*|_[a-z0-9]\w*", re.ASCII)
# No directive, comment, digraph, escape or second statement can be spelt with what is left.
_ALLOWED = re.compile(
    r"""(?:[\w ,.:<>()\[\]{}*&|^~!=+\-/%?]|"[\w ,.:+\-/@=!?%]*"|'\w')*+""", re.ASCII
)
_FORBIDDEN = re.compile(r"//|/\*|%:|<%|%>|<:(?!:)|:>|R\"|\basm\b|make_(index|integer)_sequence")
_RESERVED = re.compile(r"\b(?:__|_[A-Z])\w*")
_OPEN = re.compile(r"\b(?:__|_[A-Z]|auto\b)")
# Those that an author may mistake for a free word.
_KEYWORDS = frozenset(
    {"register", "delete", "new", "export", "default", "switch", "signed", "union", "inline"}
    | {"and", "or", "not", "xor", "private", "public", "explicit", "template", "virtual", "asm"}
)


class Unwritable(Exception):
    """The spec's text cannot be put into a probe. The message says why."""


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None and text not in _KEYWORDS


def is_open(text: str | None) -> bool:
    """Whether the spec leaves this type or value, or a part of it, to the implementation."""
    return not text or bool(_OPEN.search(text))


@lru_cache(maxsize=4096)
def checked(text: str) -> str:
    """The text, if it can disturb nothing outside the one statement that it is put in."""
    if len(text) > MAX_LENGTH:
        raise Unwritable(f"the spec has a type or value of more than {MAX_LENGTH} characters")
    if _RESERVED.search(text):
        raise Unwritable("the spec leaves a type open, or gives it a reserved name")
    if not _ALLOWED.fullmatch(text) or _FORBIDDEN.search(text) or not _is_balanced(text):
        raise Unwritable(f"the spec's {text[:80]!r} is not a plain C++ type or value")
    return text


def _is_balanced(text: str) -> bool:
    tokens = tokenize(text)
    is_shallow = nested_past(tokens, MAX_DEPTH) is None and tokens.count("<") <= MAX_DEPTH
    return is_shallow and not unmatched_brackets(tokens)


def checked_body(code: str) -> str:
    """A function's body on one line, if it can disturb nothing outside the function."""
    tokens = [each.text for each in scan(code, as_compiler=True) if each.kind != "comment"]
    body = " ".join(tokens)
    checked(body.replace(";", ","))
    return body
