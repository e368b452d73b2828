"""A declaration with its spelling taken away: what is left is what its users depend on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from syclspec.cpp import (
    Form,
    TypeNode,
    canonical_parameter,
    canonical_type,
    constraints,
    match_brackets,
    outside_brackets,
    parse_type,
    spell,
    split_at_commas,
    substitute,
    template_renames,
    tokenize,
)
from syclspec.diff.spellings import Speller
from syclspec.model import Declaration, Extension, Kind, Parameter, Qualifier, TemplateParameter

_ONE_IN_BRACES = re.compile(r"\A\{([-\w.:]+)\}\Z")
_ARRAY = re.compile(r"\A([^()\[]+)\[\w*\]\Z")
_INTEGER = re.compile(r"([-+]?)(?:(0[xX][\da-fA-F]+|0[bB][01]+|[1-9]\d*)|(0[0-7]*))[uUlLzZ]*")
_SHIFT = re.compile(r"([\w']+)<<([1-9]?\d)[uU]?")
_REAL = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?)([fl]?)", re.IGNORECASE)
_MAX_DEMANDS = 200  # of one constraint, since a concept may be defined by itself


@dataclass(frozen=True)
class Slot:
    """A parameter or a template parameter."""

    type: str
    default: str | None
    pack: bool
    written: str = field(default="", compare=False)  # the type as the spec spells it


Family = tuple[str, tuple[str, ...] | None]  # a qualified name, and a specialisation's arguments


@dataclass(frozen=True)
class Shape:
    declaration: Declaration = field(compare=False)
    family: Family  # overloads share it
    parameters: tuple[Slot, ...]
    template_parameters: tuple[Slot, ...]
    type: str | None
    value: str | None
    bases: frozenset[str]
    constraints: frozenset[str]  # those written as C++, split at `&&`
    conditions: tuple[str | None, str | None]  # of `noexcept` and of `explicit`
    renames: dict[str, str] = field(compare=False)  # each parameter's name to its position


def shapes(extension: Extension, speller: Speller) -> Iterator[Shape]:
    by_id = {declaration.id: declaration for declaration in extension.declarations}
    implied = _implied_values(extension)
    for declaration in extension.declarations:
        parent = by_id.get(declaration.parent or "")
        value = declaration.value or implied.get(declaration.id)
        plain = _as_implied(_without_enable_if(_without_auto_parameters(declaration)))
        yield _shape(plain, parent, value, speller)


def bare(type_: str) -> str:
    """A canonical type without what an argument need not match: `const`, `&`."""
    return type_.removeprefix("const ").rstrip("&")


def _shape(
    declaration: Declaration, parent: Declaration | None, value: str | None, speller: Speller
) -> Shape:
    types = template_renames(declaration, parent)
    renames = types | {p.name: f"P{i}" for i, p in enumerate(declaration.parameters, 1) if p.name}
    scope = speller.name(declaration.scope)
    # Within a class template, `box` and `box<T>` are one type.
    itself = f"{scope}<{','.join(new for new in types.values() if new[0] == 'C')}>"

    def normal(text: str | None) -> str | None:
        if not text:
            return None
        spelt = canonical_type(speller.spell(text, declaration), renames).replace(itself, scope)
        return _plain_number(_ONE_IN_BRACES.sub(r"\1", spelt))

    def slot(parameter: Parameter | TemplateParameter) -> Slot:
        decayed = _ARRAY.sub(r"\1*", speller.spell(parameter.type, declaration))
        type_ = canonical_parameter(decayed, types).replace(itself, scope)
        default = normal(parameter.default)
        if default in (f"{bare(type_)}{{}}", f"{bare(type_)}()"):
            default = "{}"
        return Slot(type_, default, parameter.pack, parameter.type)

    def conjuncts(expressions: list[str]) -> frozenset[str]:
        parts = (part for each in expressions for part in _demands(each, declaration, speller))
        return frozenset(normal(part) or "" for part in parts)

    name = speller.name(declaration.qualified_name)
    if declaration.kind in {Kind.CONSTRUCTOR, Kind.DESTRUCTOR}:
        name = f"{scope}::({declaration.kind})"
    elif declaration.name.startswith("operator ") and not declaration.parameters:
        name = f"{scope}::operator {normal(declaration.name.removeprefix('operator '))}"
    arguments = declaration.specialization or (parent and parent.specialization)
    is_concept = declaration.kind is Kind.CONCEPT
    return Shape(
        declaration=declaration,
        family=(name, tuple(normal(each) or "" for each in arguments) if arguments else None),
        parameters=tuple(map(slot, declaration.parameters)),
        template_parameters=tuple(map(slot, declaration.template_parameters or ())),
        type=normal(declaration.type),
        value=None if is_concept else normal(value),
        bases=frozenset(normal(base) or "" for base in declaration.bases),
        constraints=conjuncts(constraints(declaration) + [value or ""] * is_concept),
        conditions=(normal(declaration.noexcept_condition), normal(declaration.explicit_condition)),
        renames=renames,
    )


def operands(expression: str, operator: str) -> Iterator[str]:
    """What `&&` or `||` joins in an expression, however that is bracketed."""
    tokens = tokenize(expression)
    if (
        tokens[:1] == ["("]
        and match_brackets(tokens).get(0) == len(tokens) - 1
        and "..." not in tokens
    ):
        yield from operands(spell(tokens[1:-1]), operator)
        return
    outer = list(outside_brackets(tokens))
    cuts = [index for index in outer if tokens[index] == operator]
    if not cuts or (operator == "&&" and any(tokens[index] == "||" for index in outer)):
        yield expression
        return
    for start, end in pairwise([-1, *cuts, len(tokens)]):
        yield from operands(spell(tokens[start + 1 : end]), operator)


def _demands(expression: str, user: Declaration, speller: Speller) -> Iterator[str]:
    """The parts of a constraint, also those within the spec's concepts and in `requires {...}`."""
    parts = list(operands(expression, "&&"))
    for part in parts:
        if len(parts) < _MAX_DEMANDS and (meaning := speller.concept(part, user)):
            parts += operands(meaning, "&&")
        else:
            yield from _requirements(part) or [part]


def _requirements(expression: str) -> list[str]:
    """One `requires` expression for each statement of this one, with its variables numbered."""
    tokens = tokenize(expression)
    closers = match_brackets(tokens)
    body = closers.get(1, 0) + 1 if tokens[1:2] == ["("] else 1
    if tokens[:1] != ["requires"] or closers.get(body) != len(tokens) - 1 or tokens[body] != "{":
        return []
    variables, inside = tokens[2 : body - 1], tokens[body + 1 : -1]
    named = (variables[part] for part in split_at_commas(variables))
    names = [each[-1] for each in named if parse_type(spell(each)) is None and each]
    numbers = {name: f"V{number}" for number, name in enumerate(names, 1)}
    ends = [index + 1 for index in outside_brackets(inside) if inside[index] == ";"]
    return [
        substitute(spell([*tokens[: body + 1], *inside[start:end], "}"]), numbers)
        for start, end in pairwise([0, *ends])
    ]


def _without_enable_if(declaration: Declaration) -> Declaration:
    """`requires (C) T f()` for `enable_if_t<C, T> f()`, and for such a template parameter."""
    if "enable_if" not in declaration.signature or declaration.kind is Kind.ALIAS:
        return declaration
    tests, templates, type_ = [], [], declaration.type
    for each in declaration.template_parameters or ():
        found = _enable_if(each.default if each.type == "typename" else each.type)
        if found and each.default:
            tests.append(found[0])
        else:
            templates.append(each)
    if found := _enable_if(type_, may_point=False):
        tests.append(found[0])
        type_ = str(found[1]) if found[1:] else "void"
    if not tests:
        return declaration
    requires = " && ".join(f"({each})" for each in (declaration.requires, *tests) if each)
    return replace(declaration, template_parameters=tuple(templates), type=type_, requires=requires)


def _enable_if(type_: str | None, may_point: bool = True) -> tuple[TypeNode, ...] | None:
    """The arguments of `enable_if_t<...>` or `enable_if<...>::type`."""
    node = parse_type(type_ or "")
    if node and may_point and node.form is Form.POINTER:
        node = node.inner
    if node and node.name == "type":
        node = node.inner
    is_test = node and node.name.removeprefix("std::") in {"enable_if", "enable_if_t"}
    return node.arguments if node and is_test else None


def _as_implied(declaration: Declaration) -> Declaration:
    """A `constexpr` variable is `const`, and outside a class `static` changes no use."""
    is_variable, qualifiers = declaration.kind is Kind.VARIABLE, declaration.qualifiers
    node = parse_type(declaration.type or "") if is_variable else None
    if node and Qualifier.CONSTEXPR in qualifiers and node.form in {Form.NAME, Form.POINTER}:
        declaration = replace(declaration, type=str(replace(node, const=True)))
    is_member = declaration.parent or declaration.extends_core
    if declaration.kind is Kind.FUNCTION or (is_variable and not is_member):
        kept = tuple(each for each in qualifiers if each is not Qualifier.STATIC)
        declaration = replace(declaration, qualifiers=kept)
    return declaration


def _without_auto_parameters(declaration: Declaration) -> Declaration:
    """`template <typename T> void f(T x)` for `void f(auto x)`."""
    invented: list[TemplateParameter] = []
    parameters = []
    for parameter in declaration.parameters:
        node = parse_type(parameter.type) if "auto" in parameter.type else None
        base = (
            next((each for each in node.walk() if each.name.endswith("auto")), None)
            if node
            else None
        )
        if base and base.name.rpartition(" ")[2] == "auto":
            name = f"auto{len(invented) + 1}"
            concept = base.name.removesuffix("auto").strip() or None
            invented.append(TemplateParameter(name=name, pack=parameter.pack, constraint=concept))
            parameter = replace(parameter, type=str(node).replace(base.name, name, 1))
        parameters.append(parameter)
    if not invented:
        return declaration
    templates = (*(declaration.template_parameters or ()), *invented)
    return replace(declaration, template_parameters=templates, parameters=tuple(parameters))


def _plain_number(text: str) -> str:
    digits = re.sub("[' ]", "", text) if len(text) < 80 and not text.endswith("'") else ""
    if number := _INTEGER.fullmatch(digits):
        return str(int(number[1] + (number[2] or f"0o{number[3]}"), 0))
    if (shift := _SHIFT.fullmatch(digits)) and (left := _plain_number(shift[1])).isdecimal():
        return str(int(left) << int(shift[2]))
    real = _REAL.fullmatch(digits)
    return f"{float(real[1])}{real[2].lower()}" if real else text


def _implied_values(extension: Extension) -> dict[str, str]:
    """Enumerators that count on from a stated value. An enum that states none promises none."""
    members: dict[str, list[Declaration]] = defaultdict(list)
    for declaration in extension.declarations:
        if declaration.kind is Kind.ENUMERATOR and declaration.parent:
            members[declaration.parent].append(declaration)
    implied = {}
    for enumerators in members.values():
        following: int | None = 0 if any(each.value for each in enumerators) else None
        for enumerator in enumerators:
            if enumerator.value:
                stated = _plain_number(enumerator.value)
                following = int(stated) if re.fullmatch(r"-?\d{1,30}", stated) else None
            if following is not None:
                implied[enumerator.id] = str(following)
                following += 1
    return implied
