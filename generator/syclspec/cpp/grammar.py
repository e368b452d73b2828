"""One statement to declarations.

The parser sees only a statement's skeleton. Template arguments and initialisers, where synopses
are at their least formal, are masked, and so keep the author's spelling.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from syclspec.cpp import plain_grammar
from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.tokens import is_word, match_brackets, spell, split_at_commas
from syclspec.cpp.types import KEYWORDS, split_arguments
from syclspec.model.declarations import (
    UNSPECIFIED,
    Declaration,
    Kind,
    Parameter,
    Qualifier,
    TemplateParameter,
)

_MASK = re.compile(r"Masked(\d+)_")
SPECIFIERS = frozenset(
    {"static", "inline", "constexpr", "consteval", "explicit", "friend", "virtual", "extern"}
)
NOT_CALLS = frozenset({"decltype", "noexcept", "alignas", "sizeof", "requires", "explicit"})


@dataclass(frozen=True, slots=True)
class Parsed:
    declaration: Declaration
    qualifier: tuple[str, ...] = ()
    class_arguments: tuple[str, ...] = ()  # ("T",) in `void box<T>::clear()`


def blank(name: str, kind: Kind, **fields: Any) -> Declaration:
    return Declaration(
        qualified_name=name, name=name, scope="", kind=kind, signature="", file="", line=0, **fields
    )


@lru_cache(maxsize=2048)
def parse_template_parameters(tokens: tuple[str, ...]) -> tuple[TemplateParameter, ...]:
    """What stands between the brackets of `template <...>`."""
    return tuple(_template_parameter(list(tokens[part])) for part in split_at_commas(tokens))


def _template_parameter(tokens: list[str]) -> TemplateParameter:
    if tokens == [UNSPECIFIED]:
        return TemplateParameter(name=None, pack=True)
    closers = match_brackets(tokens)
    head = tokens[: closers[1] + 1] if tokens[:1] == ["template"] and 1 in closers else []
    rest = tokens[len(head) :]
    default = None
    if "=" in rest:
        rest, default = rest[: rest.index("=")], spell(rest[rest.index("=") + 1 :])
    pack = "..." in rest[-2:] and rest[-1] != ")"  # in `R (&f)(A...)` they are the function's
    if pack:
        rest = [*rest[:-2], *(token for token in rest[-2:] if token != "...")]
    if not rest or default == "":
        raise UnreadableError("a template parameter is incomplete")
    if rest[0] in {"typename", "class"} and len(rest) <= 2:
        type_ = f"template {spell(head[1:])} class" if head else "typename"
        name = rest[1] if len(rest) == 2 else None
        return TemplateParameter(name=name, type=type_, default=default, pack=pack)
    named = len(rest) > 1 and is_word(rest[-1]) and rest[-1] not in KEYWORDS and rest[-2] != "::"
    if named and not _has_adjacent_names(rest[:-1]):
        return TemplateParameter(name=rest[-1], type=spell(rest[:-1]), default=default, pack=pack)
    found = parse_statement(("void", "f", "(", *rest, ")"))[0].declaration.parameters
    if not found:
        raise UnreadableError("a template parameter cannot be `void`")
    return TemplateParameter(name=found[0].name, type=found[0].type, default=default, pack=pack)


def _has_adjacent_names(tokens: Sequence[str]) -> bool:
    names = [is_word(token) and token not in KEYWORDS for token in tokens]
    return any(map(all, pairwise(names)))


@lru_cache(maxsize=2048)
def parse_statement(tokens: tuple[str, ...]) -> tuple[Parsed, ...]:
    """A function, variable or alias, given without template head, body and semicolon."""
    masks = _Masks()
    is_pure = tokens[-2:] == ("=", "0") and not {"virtual", "override"}.isdisjoint(tokens)
    skeleton = masks.hide(tokens[:-2] if is_pure else tokens)
    specifiers = [token for token in skeleton if token in SPECIFIERS]
    skeleton = [token for token in skeleton if token not in SPECIFIERS]
    qualifiers = tuple(
        Qualifier(word.replace("consteval", "constexpr")) for word in specifiers if word != "extern"
    )
    qualifiers += (Qualifier.PURE,) * is_pure
    skeleton = _with_trailing_result(skeleton)
    opening = _parameter_list(skeleton)
    if not skeleton:
        raise UnreadableError("it declares no name")
    if opening is None:
        return tuple(_data(skeleton, masks, qualifiers))
    return (_function(skeleton, opening, masks, qualifiers),)


class _Masks:
    def __init__(self) -> None:
        self.hidden: list[Sequence[str]] = []

    def hide(self, tokens: Sequence[str]) -> list[str]:
        closers = match_brackets(tokens)
        result: list[str] = []
        index = 0
        while index < len(tokens):
            token, end = tokens[index], closers.get(index, index)
            previous = result[-1] if result else ""
            if token == "=" and tokens[index + 1 : index + 2] not in (("default",), ("delete",)):
                end = index + 1
                while end < len(tokens) and tokens[end] not in {",", ")"}:
                    end = closers.get(end, end) + 1
                if end == index + 1:
                    raise UnreadableError("nothing follows `=`")
                result += ["=", self._mask(tokens[index + 1 : end])]
                index = end
                continue
            if end > index and token == "(" and previous in {"noexcept", "explicit"}:
                if tokens[index + 1 : end] != ("true",):
                    result.pop()  # whether it holds depends on the arguments
            elif end > index and (token == "<" or (token == "(" and previous == "decltype")):
                keyword = ["template"] * (
                    tuple(tokens[max(index - 3, 0) : index - 1]) == ("::", "template")
                )
                result[-1:] = [self._mask([*keyword, previous, *tokens[index : end + 1]])]
            elif end > index and token == "{":
                result += ["=", self._mask(tokens[index : end + 1])]
            else:
                end = index
                if not (token == "template" and previous == "::"):
                    result.append(token)
            index = end + 1
        return result

    def _mask(self, tokens: Sequence[str]) -> str:
        self.hidden.append(self.tokens(tokens))
        return f"Masked{len(self.hidden) - 1}_"

    def tokens(self, skeleton: Sequence[str]) -> list[str]:
        result: list[str] = []
        for token in skeleton:
            mask = token[-1] == "_" and _MASK.fullmatch(token)
            known = mask and int(mask[1]) < len(self.hidden)
            result += self.hidden[int(mask[1])] if mask and known else [token]
        return result

    def text(self, skeleton: Sequence[str]) -> str:
        return spell(self.tokens(skeleton))

    def name(self, token: str) -> tuple[str, tuple[str, ...] | None]:
        """A name and the template arguments after it."""
        name, *arguments = self.tokens([token])
        return name, tuple(split_arguments(spell(arguments[1:-1]))) if arguments else None


def _with_trailing_result(skeleton: list[str]) -> list[str]:
    """`auto f(A) -> int(*)(B)` for `int (*f(A))(B)`."""
    opening = skeleton.index("(") if "(" in skeleton else len(skeleton)
    match skeleton[opening : opening + 4]:
        case ["(", "*" | "&" as pointer, name, "("] if is_word(name):
            closing = match_brackets(skeleton).get(opening, opening)
            result = [*skeleton[:opening], "(", pointer, *skeleton[closing:]]
            return ["auto", *skeleton[opening + 2 : closing], "->", *result]
    return skeleton


def _parameter_list(skeleton: list[str]) -> int | None:
    """The index of a function's opening bracket."""
    if "(" not in skeleton[1:] or skeleton[0] in {"using", "typedef"}:
        return None
    opening = skeleton.index("(", 1)
    is_pointer = skeleton[opening + 1 : opening + 2] in (["*"], ["&"])
    return None if is_pointer or "=" in skeleton[:opening] else opening


def _split_name(head: list[str], start: int, masks: _Masks) -> tuple[list[str], tuple[str, ...]]:
    """What precedes the qualified name whose last part is at `start`, and its other parts."""
    parts: list[str] = []
    while start >= 2 and head[start - 1] == "::" and head[start - 2] not in KEYWORDS:
        parts.insert(0, masks.name(head[start - 2])[0])
        start -= 2
    return head[: start - (head[start - 1 : start] == ["::"])], tuple(parts)


def _function(
    skeleton: list[str], opening: int, masks: _Masks, specifiers: tuple[Qualifier, ...]
) -> Parsed:
    head = skeleton[:opening]
    start, converts_to = len(head) - 1, None
    name, specialization = masks.name(head[start])
    if "operator" in head[:-1]:
        start = head.index("operator")
        converts_to = spell(masks.tokens(head[start + 1 :]))
        bare = [masks.name(token)[0] for token in head[start + 1 :]]
        name, specialization = f"operator {spell(bare)}", None
    elif head[start - 1 : start] == ["~"]:
        start, name = start - 1, f"~{name}"
    elif name in KEYWORDS or name == "operator" or not (is_word(name) or name[:8] == "operator"):
        raise UnreadableError("the function has no name")
    result, qualifier = _split_name(head, start, masks)
    if converts_to and result:
        # `bool operator OP(...)`: a family of operators, and no conversion.
        name, converts_to = name.replace(" ", ""), None
    arrow = "->" in skeleton[opening:]
    written = result or ["auto" if arrow else "void"]
    function = _parse_function(written, skeleton[opening:])
    kind, type_ = Kind.FUNCTION, converts_to
    if result or arrow:
        type_ = masks.text(function.result)
        kind = Kind.FUNCTION if result else Kind.DEDUCTION_GUIDE
    elif not converts_to:
        kind = Kind.DESTRUCTOR if name.startswith("~") else Kind.CONSTRUCTOR
    parameters = tuple(
        Parameter(
            type=masks.text(each.type),
            name=each.name,
            default=masks.text(each.value) or None,
            pack=each.pack,
        )
        for each in function.parameters
    )
    if any(_MASK.fullmatch(each.name or "") for each in parameters):
        raise UnreadableError("a parameter's name has template arguments")
    declaration = blank(
        name,
        kind,
        type=type_,
        specialization=specialization,
        parameters=parameters,
        qualifiers=(*specifiers, *function.qualifiers),
    )
    arguments = masks.name(head[start - 2])[1] if qualifier else None
    return Parsed(declaration, qualifier, arguments or ())


def _parse_function(result: list[str], rest: list[str]) -> plain_grammar.Function:
    if found := plain_grammar.parse_function(result, rest):
        return found
    from syclspec.cpp import full_grammar  # it takes longer to load than most specs take to read

    return full_grammar.parse_function(result, rest)


def _data(
    skeleton: list[str], masks: _Masks, specifiers: tuple[Qualifier, ...]
) -> Iterator[Parsed]:
    qualifier: tuple[str, ...] = ()
    end = skeleton.index("=") if "=" in skeleton else len(skeleton)
    if end > 3 and skeleton[end - 2] == "::":
        before, qualifier = _split_name(skeleton, end - 1, masks)
        skeleton = [*before, *skeleton[end - 1 :]]
    declarators = plain_grammar.parse_data(skeleton)
    if declarators is None:
        from syclspec.cpp import full_grammar

        declarators = full_grammar.parse_data(skeleton)
    for each in declarators:
        name, arguments = masks.name(each.name or "")
        declaration = blank(
            name,
            Kind.ALIAS if each.is_alias else Kind.VARIABLE,
            type=masks.text(each.type),
            value=masks.text(each.value) or None,
            specialization=arguments,
            qualifiers=specifiers,
        )
        yield Parsed(declaration, qualifier)
