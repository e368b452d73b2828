"""One statement to declarations, by cxxheaderparser.

The parser sees only a statement's skeleton. Template arguments and initialisers, where synopses
are at their least formal, are masked, and so keep the author's spelling.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from cxxheaderparser import types as cxx
from cxxheaderparser.errors import CxxParseError
from cxxheaderparser.simple import ClassScope, parse_string

from syclspec.cpp.tokens import is_word, match_brackets, spell, split_at_commas, tokenize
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
_SPECIFIERS = frozenset(
    {"static", "inline", "constexpr", "consteval", "explicit", "friend", "virtual", "extern"}
)
_FLAGS = {
    "const": Qualifier.CONST,
    "volatile": Qualifier.VOLATILE,
    "default": Qualifier.DEFAULTED,
    "deleted": Qualifier.DELETED,
}
NOT_CALLS = frozenset({"decltype", "noexcept", "alignas", "sizeof", "requires", "explicit"})


class UnreadableError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Parsed:
    declaration: Declaration
    qualifier: tuple[str, ...] = ()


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
    pack = "..." in rest[-2:]
    rest = [token for index, token in enumerate(rest) if token != "..." or index < len(rest) - 2]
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
    return any(map(all, zip(names, names[1:], strict=False)))


@lru_cache(maxsize=2048)
def parse_statement(tokens: tuple[str, ...]) -> tuple[Parsed, ...]:
    """A function, variable or alias, given without template head, body and semicolon."""
    masks = _Masks()
    skeleton = masks.hide(tokens)
    specifiers = [token for token in skeleton if token in _SPECIFIERS]
    skeleton = [token for token in skeleton if token not in _SPECIFIERS]
    qualifiers = tuple(
        Qualifier(word.replace("consteval", "constexpr")) for word in specifiers if word != "extern"
    )
    opening = _parameter_list(skeleton)
    found = _data(skeleton, masks) if opening is None else [_function(skeleton, opening, masks)]
    return tuple(
        replace(
            each,
            declaration=replace(
                each.declaration, qualifiers=(*qualifiers, *each.declaration.qualifiers)
            ),
        )
        for each in found
    )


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
                result[-1] = self._mask([previous, *tokens[index : end + 1]])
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
            mask = _MASK.fullmatch(token)
            known = mask and int(mask[1]) < len(self.hidden)
            result += self.hidden[int(mask[1])] if mask and known else [token]
        return result

    def text(self, node: Any) -> str:
        return spell(self.tokens(tokenize(node.format())))

    def name(self, token: str) -> tuple[str, tuple[str, ...] | None]:
        """A name and the template arguments after it."""
        name, *arguments = self.tokens([token])
        return name, tuple(split_arguments(spell(arguments[1:-1]))) if arguments else None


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


def _function(skeleton: list[str], opening: int, masks: _Masks) -> Parsed:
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
    scope = _parse([*written, "f", *skeleton[opening:]])
    if len(scope.methods) != 1 or scope.fields:
        raise UnreadableError("this is not one declaration")
    method = scope.methods[0]
    kind, type_ = Kind.FUNCTION, converts_to
    if result or arrow:
        type_ = masks.text(method.return_type)
        kind = Kind.FUNCTION if result else Kind.DEDUCTION_GUIDE
    elif not converts_to:
        kind = Kind.DESTRUCTOR if name.startswith("~") else Kind.CONSTRUCTOR
    declaration = blank(
        name,
        kind,
        type=type_,
        specialization=specialization,
        parameters=tuple(_parameters(method, masks)),
        qualifiers=tuple(_method_qualifiers(method)),
    )
    return Parsed(declaration, qualifier)


def _parameters(method: cxx.Method, masks: _Masks) -> Iterator[Parameter]:
    for parameter in method.parameters:
        yield Parameter(
            type=masks.text(parameter.type),
            name=parameter.name,
            default=masks.text(parameter.default) if parameter.default else None,
            pack=parameter.param_pack,
        )
    if method.vararg:
        yield Parameter(type="...")


def _method_qualifiers(method: cxx.Method) -> Iterator[Qualifier]:
    yield from (qualifier for flag, qualifier in _FLAGS.items() if getattr(method, flag))
    if method.ref_qualifier:
        yield Qualifier(method.ref_qualifier)
    if method.noexcept is not None:
        yield Qualifier.NOEXCEPT


def _data(skeleton: list[str], masks: _Masks) -> list[Parsed]:
    qualifier: tuple[str, ...] = ()
    end = skeleton.index("=") if "=" in skeleton else len(skeleton)
    if end > 3 and skeleton[end - 2] == "::":
        before, qualifier = _split_name(skeleton, end - 1, masks)
        skeleton = [*before, *skeleton[end - 1 :]]
    scope = _parse(skeleton)
    found = [
        blank(alias.alias, Kind.ALIAS, type=masks.text(alias.type)) for alias in scope.using_alias
    ]
    found += [blank(each.name, Kind.ALIAS, type=masks.text(each.type)) for each in scope.typedefs]
    for field in scope.fields:
        if field.name:
            name, arguments = masks.name(field.name)
            value = masks.text(field.value) if field.value else None
            type_ = masks.text(field.type)
            found.append(
                blank(name, Kind.VARIABLE, type=type_, value=value, specialization=arguments)
            )
    if not found:
        raise UnreadableError("it declares no name")
    return [Parsed(declaration, qualifier) for declaration in found]


def _parse(skeleton: Sequence[str]) -> ClassScope:
    try:
        return parse_string(f"struct S_ {{ {' '.join(skeleton)} ; }};").namespace.classes[0]
    except (CxxParseError, IndexError) as error:
        found = re.search(r"unexpected '(.*?)'", str(error))
        if found and not _MASK.fullmatch(found[1]) and found[1] not in {"f", ";", "}"}:
            raise UnreadableError(f"`{found[1]}` is unexpected") from None
        raise UnreadableError("it is not a declaration") from None
