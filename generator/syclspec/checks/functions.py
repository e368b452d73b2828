"""The checks of a function, an operator, a constructor or a deduction guide."""

import re
from collections.abc import Iterator, Sequence

from syclspec.checks.calls import Call, is_operator, passed_parameters, write_call
from syclspec.checks.check import Check, Role
from syclspec.checks.probe import Depth, asserted
from syclspec.checks.setting import Setting
from syclspec.checks.text import is_name, is_open
from syclspec.cpp import identifiers, is_conversion
from syclspec.model import Declaration, Kind, Qualifier

_HERE = "::syclspec_probe::"
_SIMPLE_VALUE = re.compile(r"-?[\w:.]{1,200}", re.ASCII)


def function_checks(setting: Setting, *, unqualified: bool, depth: Depth) -> Iterator[Check]:
    """The call with every argument is named `call`, and the spec's types `Parameter1` and so on."""
    declaration = setting.declaration
    qualifiers = declaration.qualifiers
    if declaration.kind is Kind.DESTRUCTOR:
        yield _destructor(setting)
        return
    call = write_call(setting, unqualified=unqualified)
    types = [f"Parameter{number}" for number in range(1, len(call.argument_types) + 1)]
    for alias, type_ in zip(types, call.argument_types, strict=True):
        yield Check("parameter", f"using {alias} = {type_};", role=Role.SPEC)
    yield from _visibility(setting, call)
    if Qualifier.DELETED in qualifiers:
        yield _deleted(call, types)
        return
    yield from _defaults(setting)
    full = _expression(call, types, _form(declaration))
    yield Check("call", f"using call = decltype({full});", "cannot be called", role=Role.USE)
    if depth is not Depth.BRIEF:
        yield from _other_calls(setting, call, types, unqualified)
    if Qualifier.NOEXCEPT in qualifiers:
        yield asserted(Role.DETAIL, "noexcept", f"noexcept({full})", "is not noexcept")
    yield from _explicitness(setting, call, types)
    if declaration.kind is Kind.CONSTRUCTOR and Qualifier.CONSTEXPR in qualifiers and not types:
        variable = "[[clang::require_constant_initialization]] static Owner object{};"
        code = f"[[maybe_unused]] inline void initialise() {{ {variable} }}"
        yield Check("constexpr", code, "is not constexpr")
    yield from _result(setting)
    if depth is Depth.DEFINITION and setting.sample.bindings:
        code = f"[[maybe_unused]] inline void body() {{ static_cast<void>({full}); }}"
        yield Check("body", code, "does not compile when it is instantiated")


def _form(function: Declaration) -> str:
    """A copy is made of a named object, since the class may well refuse to be moved."""
    copied = f"const {function.scope.rpartition('::')[2]}&"
    is_special = function.kind is Kind.CONSTRUCTOR or function.name == "operator="
    types = [each.type for each in function.parameters]
    return "named" if is_special and types == [copied] else "temporary"


def _made(type_: str) -> str:
    return f"{_HERE}make<{type_}>()"


def _expression(call: Call, types: Sequence[str], form: str, on: str | None = None) -> str:
    arguments = [_made(f"{_HERE}{form}<{type_}>") for type_ in types]
    return call.expression(arguments, _made(on or call.object_type or ""))


def _visibility(setting: Setting, call: Call) -> Iterator[Check]:
    """What a caller needs in scope for the function to be found."""
    declaration = setting.declaration
    if declaration.kind is not Kind.FUNCTION:
        return
    if is_operator(declaration.name) and setting.owner is None and setting.namespace:
        yield Check("context", f"using namespace ::{setting.namespace};", role=Role.CONTEXT)
    elif call.syntax == "function" and call.callee[0] != ":" and call.callee.endswith(">"):
        # Before C++20, ADL finds a template only if some template of that name is visible.
        code = f"template <typename> void {declaration.name}(struct never_matches*);"
        yield Check("context", code, role=Role.CONTEXT)


def _defaults(setting: Setting) -> Iterator[Check]:
    """Names the default arguments that may be numbers, for whoever can read the callee's."""
    for number, parameter in enumerate(passed_parameters(setting), 1):
        if _SIMPLE_VALUE.fullmatch(default := parameter.default or "") and not is_open(default):
            variable = f"constexpr std::decay_t<Parameter{number}> default{number}"
            yield Check("default", f"{variable} = {setting.written(default)};", role=Role.LOOKUP)


def _destructor(setting: Setting) -> Check:
    owner = setting.owner
    if Qualifier.DELETED in setting.declaration.qualifiers:
        return asserted(
            Role.DETAIL, "deleted", f"!std::is_destructible_v<{owner}>", "is not deleted"
        )
    trait = "is_nothrow_destructible_v"
    if Qualifier.NOEXCEPT not in setting.declaration.qualifiers:
        trait = "is_destructible_v"
    condition = f"std::{trait}<{owner}>"
    if Qualifier.VIRTUAL in setting.declaration.qualifiers:
        condition += f" && std::has_virtual_destructor_v<{owner}>"
    return asserted(Role.DETAIL, "destructor", condition, "cannot be used as specified")


def _deleted(call: Call, types: Sequence[str]) -> Check:
    def delayed(type_: str) -> str:
        return f"{_HERE}delayed<Z, {type_}>"

    # A constructor has neither an object nor, it may be, an argument to delay the call.
    arguments = [_made(delayed(f"{_HERE}named<{type_}>")) for type_ in types]
    use = call.expression(arguments, _made(delayed(call.object_type or "")))
    if not types and call.syntax == "function" and not call.callee.endswith(")"):
        use = f"{delayed(call.callee)}()"
    code = f"template <typename Z> using use = decltype({use}); "
    return Check("deleted", f"{code}static_assert(!{_HERE}compiles<use>);", "is not deleted")


def _other_calls(
    setting: Setting, call: Call, types: Sequence[str], unqualified: bool
) -> Iterator[Check]:
    if types:
        code = f"using call_named = decltype({_expression(call, types, 'named')});"
        yield Check("call_named", code, "cannot be called with const lvalue arguments")
    qualifiers = setting.declaration.qualifiers
    is_plain = Qualifier.LVALUE not in qualifiers and Qualifier.RVALUE not in qualifiers
    if call.object_type and is_plain and call.syntax == "member":
        use = _expression(call, types, "temporary", f"{call.object_type}&")
        code = f"using call_temporary = decltype({use});"
        yield Check("call_temporary", code, "cannot be called on a temporary")
    for count in range(call.required, len(types)):
        shorter = write_call(setting, count, unqualified=unqualified)
        code = f"using call_{count} = decltype({_expression(shorter, types[:count], 'temporary')});"
        name = call.argument_names[count]
        omitted = f"`{name}`" if name else f"argument {count + 1}"
        complaint = f"cannot be called without {omitted}, which has a default in the spec"
        yield Check(f"call_{count}", code, complaint)


def _explicitness(setting: Setting, call: Call, types: Sequence[str]) -> Iterator[Check]:
    declaration = setting.declaration
    if is_conversion(declaration):
        target = call.callee.removeprefix("operator ")
        uses = [f"{_HERE}take<{target}>({_made(f'{_HERE}delayed<Z, {call.object_type}>')})"]
    elif declaration.kind is Kind.CONSTRUCTOR:
        form = _form(declaration)
        arguments = [_made(f"{_HERE}delayed<Z, {_HERE}{form}<{each}>>") for each in types]
        take = f"{_HERE}take<{_HERE}delayed<Z, {setting.owner}>>"
        given = arguments[0] if len(types) == 1 else f"{{{', '.join(arguments)}}}"
        uses = [f"{take}({given})"]
    else:
        return
    code = f"template <typename Z> using implicit = decltype({uses[0]}); static_assert("
    if Qualifier.EXPLICIT in declaration.qualifiers:
        yield Check("explicit", f"{code}!{_HERE}compiles<implicit>);", "is not explicit")
    else:
        complaint = "is explicit, and in the spec it is not"
        yield Check("implicit", f"{code}{_HERE}compiles<implicit>);", complaint)


def _result(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    if declaration.kind is Kind.CONSTRUCTOR or is_open(declaration.type):
        return
    result = setting.written(declaration.type or "")
    code = f"using Specified = {result};"
    names = [each.name if is_name(each.name or "") else "" for each in passed_parameters(setting)]
    if "decltype" in result and not set(names).isdisjoint(identifiers(result)):
        named = (f"Parameter{n} {name}" for n, name in enumerate(names, 1))
        code = f"auto specified({', '.join(named)}) -> {result}; "
        code += f"using Specified = decltype({_HERE}result_of(&specified));"
    yield Check("result", code, role=Role.SPEC)
    yield asserted(Role.DETAIL, "type", f"{_HERE}same<call, Specified>", "returns another type")
