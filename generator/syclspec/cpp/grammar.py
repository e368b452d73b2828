"""One statement to declarations: functions, variables, aliases and concepts.

Template arguments and initialisers, where synopses are at their least formal, are not taken apart,
and so keep the author's spelling.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from syclspec.cpp.entities import UnreadableError
from syclspec.cpp.tokens import is_word, match_brackets, outside_brackets, spell, split_at_commas
from syclspec.cpp.type_tree import DeclaratorParser, is_name
from syclspec.model.declarations import Declaration, Kind, Parameter, Qualifier

SPECIFIERS = frozenset(
    {"static", "inline", "constexpr", "consteval", "explicit", "friend", "virtual", "extern"}
)
NOT_CALLS = frozenset({"decltype", "noexcept", "alignas", "sizeof", "requires", "explicit"})
_ENDINGS = {"default": Qualifier.DEFAULTED, "delete": Qualifier.DELETED, "0": Qualifier.PURE}


@dataclass(frozen=True, slots=True)
class ParsedDeclaration:
    declaration: Declaration
    qualifier: tuple[str, ...] = ()
    class_arguments: tuple[str, ...] = ()  # ("T",) in `void box<T>::clear()`


def blank(name: str, kind: Kind, **fields: Any) -> Declaration:
    return Declaration(
        qualified_name=name, name=name, scope="", kind=kind, signature="", file="", line=0, **fields
    )


@lru_cache(maxsize=2048)
def parse_statement(tokens: tuple[str, ...]) -> tuple[ParsedDeclaration, ...]:
    """A statement without its template head, body and semicolon."""
    rest, specifiers, explicit_condition = _without_specifiers(tokens)
    rest = _with_trailing_result(rest)
    if not rest:
        raise UnreadableError("it declares no name")
    if rest[0] in {"using", "concept"}:
        found = [_alias_or_concept(rest)]
    elif (opening := _parameter_list(rest)) is not None:
        found = [_function(rest, opening)]
    else:
        found = list(_data(rest))
    if not (specifiers or explicit_condition):
        return tuple(found)
    return tuple(
        replace(
            each,
            declaration=replace(
                each.declaration,
                qualifiers=(*specifiers, *each.declaration.qualifiers),
                explicit_condition=explicit_condition,
            ),
        )
        for each in found
    )


def parse_parameter(tokens: Sequence[str]) -> Parameter:
    return _parameter(tuple(tokens))


@lru_cache(maxsize=2048)
def _parameter(tokens: tuple[str, ...]) -> Parameter:
    if tokens == ("...",):
        return Parameter(type="...")
    parser = DeclaratorParser(tokens, verbatim=True)
    type_ = parser.declarator(parser.base_type())
    if len(parser.name) > 1:
        raise UnreadableError(f"`{spell(parser.name)}` cannot be a parameter's name")
    default = _initialiser(parser)
    parser.expect_end()
    return Parameter(
        type=str(type_), name=spell(parser.name) or None, default=default, pack=parser.pack
    )


def requires_clause(parser: DeclaratorParser) -> str | None:
    """Takes a `requires` clause if one comes next, and gives its constraint."""
    if not parser.take("requires"):
        return None
    start = parser.index
    while True:
        parser.take("!")
        if parser.take("requires"):
            if parser.peek() == "(":
                parser.bracketed()
            parser.bracketed()
        elif parser.peek() == "(":
            parser.bracketed()
        elif not (parser.take("true") or parser.take("false")):
            parser.take("::")
            parser.qualified_name()
            if parser.peek() == "(":  # invalid without brackets around it, but plain enough
                parser.bracketed()
        if not any(map(parser.take, ("&&", "||", "and", "or"))):
            return spell(parser.tokens[start : parser.index])


def _without_specifiers(tokens: Sequence[str]) -> tuple[list[str], list[Qualifier], str | None]:
    """The other tokens, the specifiers, and the condition of an `explicit(...)`."""
    parser = DeclaratorParser(tokens)
    rest: list[str] = []
    specifiers = []
    condition = None
    while (token := parser.peek()) not in {"", "(", "=", "{"}:
        end = parser.closers.get(parser.index, parser.index) + 1
        if token not in SPECIFIERS:
            rest += tokens[parser.index : end]
        parser.index = end
        if token == "explicit":
            holds, condition = _condition(parser)
            specifiers += [Qualifier.EXPLICIT] * holds
        elif token in SPECIFIERS and token != "extern":
            specifiers.append(Qualifier(token))
    return [*rest, *tokens[parser.index :]], specifiers, condition


def _condition(parser: DeclaratorParser) -> tuple[bool, str | None]:
    """After `noexcept` or `explicit`: whether it always holds, and else what it depends on."""
    text = spell(parser.bracketed()) if parser.peek() == "(" else "true"
    return text == "true", None if text in {"true", "false"} else text


def _with_trailing_result(tokens: list[str]) -> list[str]:
    """`auto f(A) -> int(*)(B)` for `int (*f(A))(B)`."""
    opening = next((i for i in outside_brackets(tokens) if tokens[i] == "("), len(tokens))
    match tokens[opening : opening + 4]:
        case ["(", "*" | "&" as pointer, name, "("] if is_word(name):
            closing = match_brackets(tokens).get(opening, opening)
            result = [*tokens[:opening], "(", pointer, *tokens[closing:]]
            return ["auto", *tokens[opening + 2 : closing], "->", *result]
    return tokens


def _parameter_list(tokens: list[str]) -> int | None:
    """The index of a function's opening bracket."""
    parser = DeclaratorParser(tokens)
    for index in outside_brackets(tokens):
        if tokens[index] in {"=", "typedef"}:
            break
        if index and tokens[index] == "(" and tokens[index - 1] != "decltype":
            parser.index = index
            is_pointer = parser.opens_declarator()
            parser.index = parser.closers.get(index, index) + 1
            # In `f(lane::*member)` nothing follows that would make a pointer of it.
            return None if is_pointer and parser.peek() in {"(", "["} else index
    return None


def _function(tokens: list[str], opening: int) -> ParsedDeclaration:
    parsed = _function_head(tokens[:opening])
    parser = DeclaratorParser(tokens, verbatim=True)
    parser.index = opening
    inside = parser.bracketed()
    parts = split_at_commas(() if list(inside) == ["void"] else inside)
    function = _with_trailers(parsed.declaration, parser)
    if list(inside[:1]) == ["this"]:
        function = _with_explicit_object(function, inside[parts.pop(0)][1:])
    parameters = tuple(parse_parameter(inside[part]) for part in parts)
    return replace(parsed, declaration=replace(function, parameters=parameters))


def _with_explicit_object(function: Declaration, parameter: Sequence[str]) -> Declaration:
    """`f() const &` for `f(this const box& self)`, which callers cannot tell from it."""
    words = [parameter[index] for index in outside_brackets(parameter)]
    qualifiers = [Qualifier(word) for word in words if word in {"const", "&"}]
    return replace(function, qualifiers=(*qualifiers, *function.qualifiers), standard=23)


def _function_head(tokens: list[str]) -> ParsedDeclaration:
    """What precedes the parameters: a name, and before it a result unless it is a special one."""
    parser = DeclaratorParser(tokens, verbatim=True)
    if parsed := _function_name(parser, None):
        return parsed
    parser.index = 0
    result = parser.pointers(parser.base_type())
    start = parser.index
    if parsed := _function_name(parser, str(result)):
        return parsed
    if start == len(tokens):
        raise UnreadableError("the function has no name")
    raise parser.unexpected()


def _function_name(parser: DeclaratorParser, result: str | None) -> ParsedDeclaration | None:
    """None unless the rest of the tokens are one name."""
    parser.take("::")
    parts = parser.qualified_name() if is_name(parser.peek()) else []
    kind = Kind.FUNCTION if result else Kind.CONSTRUCTOR
    if not parts or parser.take("::"):
        rest = parser.tokens[parser.index :]
        if parser.peek() == "~" and is_name(parser.peek(1)):
            parser.take("~")
            parts.append((f"~{parser.qualified_name()[0][0]}", None))
            kind = Kind.FUNCTION if result else Kind.DESTRUCTOR
        elif parser.peek() == "operator" and rest[1:]:
            parser.index = len(parser.tokens)
            bare = [rest[index] for index in outside_brackets(rest) if rest[index] != "<"]
            # With a result, as in `bool operator OP(...)`, it is a family and no conversion.
            parts.append(("".join(bare) if result else f"operator {spell(bare[1:])}", None))
            kind, result = Kind.FUNCTION, result or spell(rest[1:])
        elif parser.peek().startswith("operator") and not is_word(parser.peek()):
            parser.index += 1
            parts.append((rest[0], parser.template_arguments()))
        else:
            return None
    return None if parser.peek() else _named(parts, kind, type=result)


def _named(
    parts: list[tuple[str, list[Sequence[str]] | None]], kind: Kind, **fields: Any
) -> ParsedDeclaration:
    *outer, (name, arguments) = parts
    specialization = None if arguments is None else tuple(map(spell, arguments))
    return ParsedDeclaration(
        blank(name, kind, specialization=specialization, **fields),
        tuple(part for part, _ in outer),
        tuple(map(spell, outer[-1][1] or ())) if outer else (),
    )


def _with_trailers(function: Declaration, parser: DeclaratorParser) -> Declaration:
    """The function with all that follows its parameters."""
    if not parser.peek():
        return function
    qualifiers = []
    while (token := parser.peek()) not in {"", "=", "requires"}:
        parser.index += 1
        if token in {"const", "volatile", "&", "&&"}:
            qualifiers.append(Qualifier(token))
        elif token == "noexcept":
            holds, condition = _condition(parser)
            qualifiers += [Qualifier.NOEXCEPT] * holds
            function = replace(function, noexcept_condition=condition)
        elif token == "throw" and parser.peek() == "(":
            qualifiers += [Qualifier.NOEXCEPT] * (not parser.bracketed())
        elif token == "->" and function.type in {"auto", None}:
            kind = Kind.FUNCTION if function.type else Kind.DEDUCTION_GUIDE
            function = replace(function, kind=kind, type=_type_id(parser))
        elif token not in {"override", "final"}:
            raise UnreadableError(f"`{token}` is unexpected")
    constraint = requires_clause(parser)
    if parser.peek() == "=" and parser.peek(1) in _ENDINGS:
        qualifiers.append(_ENDINGS[parser.peek(1)])
        parser.index += 2
    parser.expect_end()
    return replace(function, qualifiers=tuple(qualifiers), trailing_requires=constraint)


def _type_id(parser: DeclaratorParser) -> str:
    type_ = parser.declarator(parser.base_type())
    if parser.name and parser.name[0] not in {"override", "final"}:
        raise UnreadableError(f"`{parser.name[0]}` is unexpected")
    return str(type_)


def _alias_or_concept(tokens: list[str]) -> ParsedDeclaration:
    if len(tokens) < 3 or not is_name(tokens[1]) or tokens[2] != "=":
        raise UnreadableError("it declares no name")
    if len(tokens) == 3:
        raise UnreadableError("nothing follows `=`")
    if tokens[0] == "concept":
        return ParsedDeclaration(blank(tokens[1], Kind.CONCEPT, value=spell(tokens[3:])))
    type_ = DeclaratorParser(tokens[3:], verbatim=True).whole_type()
    return ParsedDeclaration(blank(tokens[1], Kind.ALIAS, type=str(type_)))


def _data(tokens: list[str]) -> Iterator[ParsedDeclaration]:
    kind = Kind.ALIAS if "typedef" in tokens else Kind.VARIABLE
    parser = DeclaratorParser([token for token in tokens if token != "typedef"], verbatim=True)
    base = parser.base_type()
    while True:
        type_ = parser.declarator(base)
        if not parser.name or parser.pack:
            parser.expect_end()
            raise UnreadableError("it declares no name")
        parts = DeclaratorParser(parser.name).qualified_name()
        if parser.take(":"):
            _expression(parser, until={",", "="})  # a bit-field's width
        yield _named(parts, kind, type=str(type_), value=_initialiser(parser))
        if not parser.take(","):
            return parser.expect_end()


def _initialiser(parser: DeclaratorParser) -> str | None:
    return _expression(parser, until={","}) if parser.take("=") or parser.peek() == "{" else None


def _expression(parser: DeclaratorParser, until: set[str]) -> str:
    start = parser.index
    while parser.peek() and parser.peek() not in until:
        parser.index = parser.closers.get(parser.index, parser.index) + 1
    if parser.index == start:
        raise UnreadableError(f"nothing follows `{parser.tokens[start - 1]}`")
    return spell(parser.tokens[start : parser.index])
