"""Telling from the start of a statement what it is, and taking that part off."""

import re
from itertools import pairwise

from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.grammar import parse_statement, parse_template_parameters
from syclspec.cpp.tokens import is_word, match_brackets, spell, split_at_commas
from syclspec.cpp.types import KEYWORDS, split_arguments
from syclspec.model.declarations import UNSPECIFIED, TemplateParameter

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
    is_friend = "friend" in texts and "(" not in texts
    return is_friend or (texts[:1] == ["using"] and "=" not in texts)


def is_executable(texts: list[str]) -> bool:
    if not texts or texts[0] in _CONTROL or texts[0] in {"*", "(", "++", "--"}:
        return True
    closers = match_brackets(texts)
    outer = []
    index = 0
    while index < len(texts) and texts[index] not in {"(", "="}:
        outer.append(texts[index])
        index = closers.get(index, index) + 1
    if {".", "->", "<<", "+=", "-=", "*=", "++"} & set(outer):
        return True
    if texts[index : index + 1] == ["("] and index + 1 < len(texts):
        return texts[index + 1][0] in '0123456789"'  # an argument, where a parameter would be
    return index < len(texts) and texts[index] == "=" and outer[1:2] in ([], ["["])


def template_heads(texts: list[str]) -> tuple[list[tuple[TemplateParameter, ...]], list[str]]:
    """The lists of template parameters, outermost first, and what follows them."""
    closers = match_brackets(texts)
    parameters = []
    index = 0
    while texts[index : index + 2] == ["template", "<"]:
        if index + 1 not in closers:
            raise UnreadableError("the template's parameter list is not closed")
        parameters.append(parse_template_parameters(tuple(texts[index + 2 : closers[index + 1]])))
        index = closers[index + 1] + 1
    while texts[index : index + 1] in (["requires"], ["&&"], ["||"]):
        index += 1 + (texts[index + 1 : index + 2] == ["!"])
        while texts[index + 1 : index + 2] == ["::"]:
            index += 2
        has_arguments = texts[index + 1 : index + 2] == ["<"]
        index = closers.get(index + has_arguments, index) + 1
    if index >= len(texts):
        raise UnreadableError("nothing follows the template's parameters")
    return parameters, texts[index:]


def split_trailer(texts: list[str]) -> tuple[list[str], list[str]]:
    """A declarator, and a constructor's initialisers or a `requires` clause after it."""
    for index, text in enumerate(texts):
        if text == "requires" or (text == ":" and texts[index - 1] in {")", "noexcept"}):
            return texts[:index], texts[index:]
    return texts, []


def before_bases(texts: list[str]) -> list[str]:
    closers = match_brackets(texts)
    index = 0
    while index < len(texts) and texts[index] != ":":
        index = (closers.get(index, index) if texts[index] == "<" else index) + 1
    return texts[:index]


def is_forward(texts: list[str]) -> bool:
    """`struct a;` and `struct a<b>;`, as opposed to `struct a b;`."""
    words = [
        text for text in before_bases(texts) if text not in {"enum", "class", "struct", "union"}
    ]
    name = words[: words.index("<")] if "<" in words else words
    return texts[0] != "typedef" and len(name) == 2 * name.count("::") + 1


def type_name(texts: list[str]) -> tuple[str, tuple[str, ...], tuple[str, ...] | None]:
    closers = match_brackets(texts)
    names: list[str] = []
    arguments = None
    index = 0
    while index < len(texts):
        if texts[index] == "<" and index in closers:
            arguments = tuple(split_arguments(spell(texts[index + 1 : closers[index]])))
            index = closers[index]
        elif is_word(texts[index]) and (not index or texts[index - 1] == "::"):
            names.append(texts[index])
            arguments = None
        elif texts[index] != "::":
            raise UnreadableError(f"`{texts[index]}` is unexpected")
        index += 1
    return (names[-1] if names else ""), tuple(names[:-1]), arguments


def is_certainly_cpp(texts: list[str]) -> bool:
    """Whether nothing here could be a placeholder, a macro or syntax that we do not know."""
    return not any(_UNCERTAIN.match(text) for text in texts) and "::*" not in "".join(texts)


def with_open_parameters(texts: list[str]) -> list[str]:
    """A function's tokens, with a placeholder for each parameter that cannot be read."""
    closers = match_brackets(texts)
    opening = 0
    while opening < len(texts) and texts[opening] != "(":
        opening = closers.get(opening, opening) + 1
    if opening not in closers:
        return texts
    inside = texts[opening + 1 : closers[opening]]
    kept: list[str] = []
    for part in split_at_commas(inside):
        try:
            parse_statement(("void", "f", "(", *inside[part], ")"))
            kept += [",", *inside[part]]
        except UnreadableError:
            kept += [",", UNSPECIFIED]
    return [*texts[: opening + 1], *kept[1:], *texts[closers[opening] :]]
