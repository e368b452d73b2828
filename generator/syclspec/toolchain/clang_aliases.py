"""What the aliases and constants in a source's namespaces stand for, as plain data."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from syclspec.toolchain import clang_cursors as cursors
from syclspec.toolchain.clang_cursors import Place, children, kind

MAX_MEMBERS = 500
_WRAPPERS = {"UNEXPOSED_EXPR", "PAREN_EXPR", "CXX_FUNCTIONAL_CAST_EXPR", "CXX_STATIC_CAST_EXPR"}
_FUNCTIONS = {"FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "CONVERSION_FUNCTION"}
_REFERENCES = {"LVALUEREFERENCE": "&", "RVALUEREFERENCE": "&&"}


class CanonicalType(NamedTuple):
    """With its namespaces and without aliases, taken apart as a parameter's type."""

    spelling: str
    bare: str  # without its reference and its own const; an array has become a pointer
    reference: str = ""  # "&" or "&&"
    is_const: bool = False
    pointee: str | None = None  # without its const


class Callee(NamedTuple):
    """The function that overload resolution chose."""

    place: Place | None
    parameters: tuple[CanonicalType, ...]
    is_method: bool  # and not static
    is_noexcept: bool
    is_template: bool
    takes_anything: bool  # it is declared as `f(Args...)` or `f(...)`
    is_special: bool  # a default, copy or move constructor
    is_explicit: bool
    is_virtual: bool
    is_defined_once: bool  # its definition here may be in only one source file of a program
    is_bare_template: bool  # the headers have no definition to instantiate
    # The rest only on request.
    is_constexpr: bool = False
    is_hidden_friend: bool = False
    defaults: tuple[float | None, ...] = ()


class Question(NamedTuple):
    """What to find out about one namespace, besides its aliases' types and constants' values."""

    calls: tuple[str, ...] = ()  # aliases of the form `decltype(call)`; the main one is first
    details: bool = False  # all about the main call's callee
    entity: tuple[str, str] = ("", "")  # an alias or constant, and a name that it refers to
    owner: str = ""  # the alias of a class in which the callee or the entity should be


@dataclass(slots=True)
class Aliases:
    types: dict[str, CanonicalType] = field(default_factory=dict)
    numbers: dict[str, float] = field(default_factory=dict)
    callees: dict[str, Callee | None] = field(default_factory=dict)  # None for a built-in operator
    # For each call: the arguments, from the first operand, that are converted by a further call.
    converted: dict[str, frozenset[int]] = field(default_factory=dict)
    enum_base: str = ""  # if the entity is an enum
    place: Place | None = None  # of the main callee or the entity
    owner_place: Place | None = None  # these two only if there is no `place`
    members: tuple[tuple[str, Place], ...] = ()


def read_aliases(questions: Mapping[str, Question], unit: Any) -> dict[str, Aliases]:
    """With `questions` bound, a `read`. Both dictionaries are by the namespace's name."""
    reader = _AliasReader()
    namespaces = (each for each in children(unit.cursor) if kind(each) == "NAMESPACE")
    asked = (each for each in namespaces if each.spelling in questions)
    return {each.spelling: reader.read(each, questions[each.spelling]) for each in asked}


class _AliasReader:
    def __init__(self) -> None:
        # By libclang's own pointers, which are equal for equal types and declarations.
        self._types: dict[int, CanonicalType] = {}
        self._callees: dict[int, Callee] = {}
        self._members: dict[Place | None, tuple[tuple[str, Place], ...]] = {}

    def read(self, namespace: Any, question: Question) -> Aliases:
        found = Aliases()
        named = {}
        for child in children(namespace):
            if kind(child) == "TYPE_ALIAS_DECL":
                named[child.spelling] = child
                found.types[child.spelling] = self._type(cursors.aliased(child))
            elif kind(child) == "VAR_DECL":
                named[child.spelling] = child
                if (value := cursors.number(child)) is not None:
                    found.numbers[child.spelling] = value
        for name in filter(named.__contains__, question.calls):
            self._read_call(found, named[name], question)
        if entity := named.get(question.entity[0]):
            _read_entity(found, entity, question.entity[1])
        if not found.place and (alias := named.get(question.owner)):
            owner = cursors.aliased(alias).get_declaration()
            found.owner_place = cursors.place(owner)
            found.members = self._members_of(owner, found.owner_place)
        return found

    def _read_call(self, found: Aliases, alias: Any, question: Question) -> None:
        name = alias.spelling
        call = _call_in(alias)
        function = call.referenced if call else None
        if not function or kind(function) not in _FUNCTIONS:
            found.callees[name] = None
            return
        if function.data[0] not in self._callees:
            self._callees[function.data[0]] = self._callee(function)
        callee = self._callees[function.data[0]]
        if name == question.calls[0]:
            found.place = callee.place
            callee = _with_details(callee, function) if question.details else callee
        found.callees[name] = callee
        known = {each.bare for each in found.types.values()}
        if any(each.reference and each.bare not in known for each in callee.parameters):
            arguments = enumerate(call.get_arguments())
            found.converted[name] = frozenset(at for at, each in arguments if _calls(each) != 1)

    def _callee(self, function: Any) -> Callee:
        # The binding's `argument_types` forms a cycle, which keeps the whole unit alive.
        library, type_ = cursors.library(), function.type.get_canonical()
        count = library.clang_getNumArgTypes(type_)
        parameters = tuple(self._type(library.clang_getArgType(type_, at)) for at in range(count))
        pattern = cursors.pattern(function)
        is_template = kind(pattern) == "FUNCTION_TEMPLATE"
        is_constructor = kind(function) == "CONSTRUCTOR"
        takes_anything = not count and type_.is_function_variadic()
        if is_template:
            declared = [each for each in children(pattern) if kind(each) == "PARM_DECL"]
            takes_anything |= len(declared) == 1 and declared[0].type.spelling.endswith("...")
        is_special = is_constructor and not is_template
        return Callee(
            place=cursors.place(function),
            parameters=parameters,
            is_method=kind(function) == "CXX_METHOD" and not function.is_static_method(),
            is_noexcept=type_.spelling.endswith("noexcept"),
            is_template=is_template,
            takes_anything=takes_anything,
            is_special=is_special
            and (not count or function.is_copy_constructor() or function.is_move_constructor()),
            is_explicit=function.is_explicit_method(),
            is_virtual=function.is_virtual_method(),
            is_defined_once=pattern is function and cursors.has_strong_definition(function),
            is_bare_template=is_template and not pattern.get_definition(),
        )

    def _type(self, canonical: Any) -> CanonicalType:
        if canonical.data[0] not in self._types:
            self._types[canonical.data[0]] = _taken_apart(canonical)
        return self._types[canonical.data[0]]

    def _members_of(self, owner: Any, place: Place | None) -> tuple[tuple[str, Place], ...]:
        if place not in self._members:
            listed = islice(cursors.members(owner), MAX_MEMBERS)
            named = ((each.spelling, cursors.place(each)) for each in listed)
            self._members[place] = tuple((name, at) for name, at in named if name and at)
        return self._members[place]


def _call_in(alias: Any) -> Any:
    node = alias
    while node is alias or kind(node) in _WRAPPERS:
        operands = [child for child in children(node) if not kind(child).endswith("_REF")]
        if not operands:
            return None
        node = operands[-1]
    return node if kind(node) == "CALL_EXPR" else None


def _calls(expression: Any) -> int:
    nodes = (expression, *cursors.descendants(expression))
    return sum(kind(node) == "CALL_EXPR" for node in nodes)


def _with_details(callee: Callee, function: Any) -> Callee:
    homes = (function.lexical_parent, cursors.pattern(function).lexical_parent)
    return callee._replace(
        is_constexpr=cursors.is_constexpr(function),
        is_hidden_friend=any(
            home and kind(home) != "NAMESPACE" and home.location.file for home in homes
        ),
        defaults=tuple(map(cursors.number, function.get_arguments())),
    )


def _read_entity(found: Aliases, entity: Any, name: str) -> None:
    referenced = (node.referenced for node in cursors.descendants(entity))
    if own := [each for each in referenced if each and each.spelling == name]:
        found.place = cursors.place(own[-1])
    if kind(entity) == "TYPE_ALIAS_DECL" and kind(type_ := cursors.aliased(entity)) == "ENUM":
        found.enum_base = type_.get_declaration().enum_type.get_canonical().spelling


def _taken_apart(type_: Any) -> CanonicalType:
    spelling = type_.spelling
    if reference := _REFERENCES.get(kind(type_), ""):
        type_ = type_.get_pointee()
    elif kind(type_) in {"CONSTANTARRAY", "INCOMPLETEARRAY"}:
        element = spelling.partition("[")[0].strip()
        return CanonicalType(spelling, f"{element} *", pointee=element.removeprefix("const "))
    elif kind(type_) == "FUNCTIONPROTO":
        return CanonicalType(spelling, spelling.replace("(", "(*)(", 1))
    pointee = _without_const(type_.get_pointee()) if kind(type_) == "POINTER" else None
    is_const = type_.is_const_qualified()
    return CanonicalType(spelling, _without_const(type_), reference, is_const, pointee)


def _without_const(type_: Any) -> str:
    spelling = str(type_.spelling)
    if not type_.is_const_qualified():
        return spelling.replace("*__restrict", "*")
    if kind(type_) == "POINTER":
        return re.sub(r"\*const( __restrict)?(?=[^*]*$)", "*", spelling)
    return spelling.removeprefix("const ")
