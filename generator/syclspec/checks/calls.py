"""Writing a call to a declared function."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from syclspec.checks.check import HELPERS
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, checked, is_name
from syclspec.cpp import Form, TypeNode, is_conversion, parse_type
from syclspec.model import Kind, Parameter, Qualifier

_INFIX = re.compile(r"operator([-+*/%^&|<>=!]=?|<=>|<<=?|>>=?|&&|\|\||\+\+|--|[~,])")
_ALIAS = re.compile(r"[\w:]+_t")
Syntax = Literal["function", "member", "operator", "cast"]


@dataclass(frozen=True, slots=True, kw_only=True)
class WrittenCall:
    """How to call one overload, with one choice of template arguments."""

    setup: tuple[str, ...] = ()  # statements that declare the names used below
    object_type: str | None  # "const ::sycl::queue&", if it is called on an object
    argument_types: tuple[str, ...]  # as the spec declares them
    argument_names: tuple[str | None, ...]
    required: int  # how many of the arguments have no default
    syntax: Syntax
    callee: str  # "::sycl::ext::acme::lane_cast<T>", "size", or "+" for an operator
    constructs: bool = False  # the callee is a class

    def expression(self, arguments: Sequence[str], on: str = "") -> str:
        """The call, given an expression for each argument and, if it needs one, the object."""
        listed = ", ".join(arguments)
        if self.syntax == "function":
            return f"{self.callee}({listed})"
        if self.syntax == "cast":
            return f"static_cast<{self.callee.removeprefix('operator ')}>({on})"
        if self.syntax == "member":
            return f"{on}.{self.callee}({listed})"
        if self.callee in {"()", "[]"}:
            return f"{on}{self.callee[0]}{listed}{self.callee[1]}"
        operands = [on, *arguments] if self.object_type else list(arguments)
        if len(operands) == 1:
            return f"{self.callee}{operands[0]}"
        if self.callee in {"++", "--"}:
            return f"{operands[0]}{self.callee}"
        return f" {self.callee} ".join(operands)

    def unevaluated(
        self, types: Sequence[str] | None = None, *, delayed: bool = False, named: bool = False
    ) -> str:
        """The call, for `decltype`, on made-up arguments of these types, else of the spec's.

        They are temporaries unless `named`. A `delayed` call depends on the type `Z`, so that it
        can fail softly.
        """
        types = self.argument_types if types is None else types
        if self.constructs and delayed and not types:
            return f"{late(self.callee)}()"
        form = "named" if named else "temporary"
        operands = [self.object_type or "", *(f"{HELPERS}{form}<{each}>" for each in types)]
        on, *arguments = (made(late(each) if delayed else each) for each in operands)
        return self.expression(arguments, on)


def made(type_: str) -> str:
    return f"{HELPERS}make<{type_}>()"


def late(type_: str) -> str:
    return f"{HELPERS}delayed<Z, {type_}>"


def passed_parameters(setting: Setting) -> list[Parameter]:
    """The parameters that get an argument: not C's dots, `void` or an empty pack."""
    return [
        each
        for each in setting.declaration.parameters
        if each.type not in {"...", "void"} and not (each.pack and setting.is_empty_pack(each.type))
    ]


def write_call(
    setting: Setting, count: int | None = None, *, unqualified: bool = False
) -> WrittenCall:
    """A call with the first `count` arguments; `unqualified` leaves the function to ADL."""
    declaration = setting.declaration
    qualifiers = declaration.qualifiers
    parameters = passed_parameters(setting)[:count]
    is_member = declaration.kind is Kind.METHOD and Qualifier.STATIC not in qualifiers
    object_type = None
    if is_member:
        cv = "".join(f"{word} " for word in ("const", "volatile") if word in qualifiers)
        object_type = f"{cv}{setting.owner}{'&&' if Qualifier.RVALUE in qualifiers else '&'}"
    syntax, callee = _callee(setting, parameters, is_member, unqualified)
    return WrittenCall(
        object_type=object_type,
        argument_types=tuple(setting.written(each.type) for each in parameters),
        argument_names=tuple(each.name for each in parameters),
        required=next(
            (index for index, each in enumerate(parameters) if each.default is not None),
            len(parameters),
        ),
        syntax=syntax,
        callee=callee,
        constructs=declaration.kind is Kind.CONSTRUCTOR,
    )


def is_operator(name: str) -> bool:
    return name in {"operator()", "operator[]"} or _INFIX.fullmatch(name) is not None


def _callee(
    setting: Setting, parameters: Sequence[Parameter], is_member: bool, unqualified: bool
) -> tuple[Syntax, str]:
    declaration = setting.declaration
    name = declaration.name
    if declaration.kind is Kind.CONSTRUCTOR:
        return "function", setting.owner or ""
    if is_conversion(declaration):
        target = setting.written(declaration.type or name[9:])
        return "cast" if unqualified else "member", f"operator {target}"
    explicit = _explicit_arguments(setting, parameters)
    if is_operator(name) and not explicit and Qualifier.STATIC not in declaration.qualifiers:
        return "operator", name.removeprefix("operator")
    if not is_name(name) and not checked(name).startswith("operator"):
        raise Unwritable(f"the spec's {name[:80]!r} is not a function's name")
    if is_member:
        return "member", name + explicit
    if declaration.kind is Kind.DEDUCTION_GUIDE:
        explicit = ""
    elif unqualified or Qualifier.FRIEND in declaration.qualifiers:
        return "function", name + explicit
    scope = setting.owner or (f"::{setting.namespace}" if setting.namespace else "")
    return "function", f"{scope}::{name}{explicit}"


def _explicit_arguments(setting: Setting, parameters: Sequence[Parameter]) -> str:
    """As few template arguments as a caller must write."""
    deduced = {name for each in parameters for name in _deducible(each.type)}
    needed = [
        index
        for index, binding in enumerate(setting.own_bindings)
        if binding.name not in deduced
        and binding.argument not in {"", binding.parameter.default}
        # Nobody writes an argument for what only an omitted function argument would give.
        and not (binding.parameter.default is not None and _is_omitted(setting, binding.name))
    ]
    return setting.arguments(setting.own_bindings[: needed[-1] + 1]) if needed else ""


def _is_omitted(setting: Setting, name: str) -> bool:
    return any(name in _deducible(each.type) for each in setting.declaration.parameters)


@lru_cache(maxsize=4096)
def _deducible(type_: str) -> frozenset[str]:
    node = parse_type(type_)
    return frozenset(_deduced_from(node) if node else ())


def _deduced_from(node: TypeNode) -> Iterator[str]:
    """Nothing can be deduced from what precedes a `::`, or through an alias like `std::decay_t`."""
    if node.form is Form.NAME and (node.inner or (node.arguments and _ALIAS.fullmatch(node.name))):
        return
    yield node.name
    for each in (node.inner, *(node.arguments or ())):
        yield from _deduced_from(each) if each else ()
