"""The checks of a function, an operator, a constructor or a deduction guide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from syclspec.checks.calls import (
    WrittenCall,
    is_operator,
    late,
    made,
    passed_parameters,
    write_call,
)
from syclspec.checks.check import HELPERS, Check, Expect, Role, asserted
from syclspec.checks.probe import Depth
from syclspec.checks.reasons import ReasonCode as Code
from syclspec.checks.setting import Setting
from syclspec.checks.text import is_name, is_open
from syclspec.cpp import identifiers, is_conversion
from syclspec.model import Declaration, Kind, Qualifier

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
        yield Check("parameter", f"using {alias} = {type_};", "a parameter's type", role=Role.SPEC)
    yield from _visibility(setting, call)
    if Qualifier.DELETED in qualifiers:
        yield from _deleted(call, types)
        return
    yield from _defaults(setting)
    full = call.unevaluated(types, named=_is_copy(declaration))
    main = _call("call", full, len(types), "cannot be called", Code.NOT_CALLABLE)
    yield replace(main, role=Role.USE)
    if depth is not Depth.BRIEF:
        yield from _other_calls(setting, call, types, unqualified)
    yield from _noexcept(setting, full)
    yield from _explicitness(setting, call, types)
    if call.constructs and Qualifier.CONSTEXPR in qualifiers and not types:
        variable = "[[clang::require_constant_initialization]] static Owner object{};"
        code = f"[[maybe_unused]] inline void initialise() {{ {variable} }}"
        yield Check("constexpr", code, "is not constexpr", fault=Code.NOT_CONSTEXPR)
    # A call of a consteval function is evaluated, which made-up arguments cannot be.
    has_body = bool(setting.sample.bindings) and Qualifier.CONSTEVAL not in qualifiers
    has_body &= declaration.kind is not Kind.DEDUCTION_GUIDE
    if depth is Depth.DEFINITION and has_body:
        code = f"[[maybe_unused]] inline void body() {{ static_cast<void>({full}); }}"
        complaint = "does not compile when it is instantiated"
        yield Check("body", code, complaint, fault=Code.BROKEN_BODY)
    yield from _result(setting)


def named_parameters(setting: Setting) -> str:
    """`Parameter1 bits, Parameter2 count`, for the spec's code to refer to."""
    names = (each.name if is_name(each.name or "") else "" for each in passed_parameters(setting))
    return ", ".join(f"Parameter{number} {name}" for number, name in enumerate(names, 1))


def _call(name: str, expression: str, arguments: int, complaint: str, fault: str) -> Check:
    code = f"using {name} = decltype({expression});"
    return Check(name, code, complaint, fault=fault, arguments=arguments)


def _is_copy(function: Declaration) -> bool:
    """A copy is made of a named object, since the class may well refuse to be moved."""
    copied = f"const {function.scope.rpartition('::')[2]}&"
    is_special = function.kind is Kind.CONSTRUCTOR or function.name == "operator="
    return is_special and [each.type for each in function.parameters] == [copied]


def _visibility(setting: Setting, call: WrittenCall) -> Iterator[Check]:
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
    owner, qualifiers = setting.owner, setting.declaration.qualifiers
    if Qualifier.DELETED in qualifiers:
        condition = f"!std::is_destructible_v<{owner}>"
        return asserted("deleted", condition, "is not deleted", Code.NOT_DELETED)
    nothrow = "nothrow_" * (Qualifier.NOEXCEPT in qualifiers)
    condition = f"std::is_{nothrow}destructible_v<{owner}>"
    if Qualifier.VIRTUAL in qualifiers:
        condition += f" && std::has_virtual_destructor_v<{owner}>"
    return asserted("destructor", condition, "cannot be used as specified", Code.WRONG_DESTRUCTOR)


def _deleted(call: WrittenCall, types: Sequence[str]) -> Iterator[Check]:
    use = call.unevaluated(types, delayed=True, named=True)
    yield Check(
        "deleted",
        use,
        "is not deleted",
        expect=Expect.NOT_VIABLE,
        fault=Code.NOT_DELETED,
        role=Role.TENTATIVE,
    )
    if call.constructs and not types:
        code = f"template <typename Z> using braces = decltype({late(call.callee)}{{}}); "
        code += f"static_assert(!{HELPERS}compiles<braces>);"
        complaint = "is not deleted for empty braces, which make an object of an aggregate"
        yield Check("braces", code, complaint, fault=Code.NOT_DELETED, role=Role.TENTATIVE)


def _other_calls(
    setting: Setting, call: WrittenCall, types: Sequence[str], unqualified: bool
) -> Iterator[Check]:
    if types:
        use = call.unevaluated(types, named=True)
        complaint = "cannot be called with const lvalue arguments"
        yield _call("call_named", use, len(types), complaint, Code.REFUSES_LVALUES)
    qualifiers = setting.declaration.qualifiers
    is_plain = Qualifier.LVALUE not in qualifiers and Qualifier.RVALUE not in qualifiers
    if call.object_type and is_plain and call.syntax == "member":
        use = replace(call, object_type=f"{call.object_type}&").unevaluated(types)
        code = f"using on_temporary = decltype({use});"
        complaint = "cannot be called on a temporary"
        yield Check("on_temporary", code, complaint, fault=Code.REFUSES_TEMPORARY)
    for count in range(call.required, len(types)):
        use = write_call(setting, count, unqualified=unqualified).unevaluated(types[:count])
        name = call.argument_names[count]
        omitted = f"`{name}`" if name else f"argument {count + 1}"
        complaint = f"cannot be called without {omitted}, which has a default in the spec"
        yield _call(f"call_{count}", use, count, complaint, Code.MISSING_DEFAULT)


def _noexcept(setting: Setting, call: str) -> Iterator[Check]:
    declaration = setting.declaration
    if Qualifier.NOEXCEPT in declaration.qualifiers:
        yield asserted("noexcept", f"noexcept({call})", "is not noexcept", Code.NOT_NOEXCEPT)
    elif not is_open(condition := declaration.noexcept_condition):
        implied = f"!({setting.written(condition or '')}) || noexcept({call})"
        complaint = f"is not noexcept where `{condition}`"
        yield asserted("noexcept", implied, complaint, Code.NOT_NOEXCEPT, Role.TENTATIVE)


def _explicitness(setting: Setting, call: WrittenCall, types: Sequence[str]) -> Iterator[Check]:
    declaration = setting.declaration
    if declaration.explicit_condition:
        return
    if is_conversion(declaration):
        target = call.callee.removeprefix("operator ")
        use = f"{HELPERS}take<{target}>({made(late(call.object_type or ''))})"
    elif call.constructs:
        form = "named" if _is_copy(declaration) else "temporary"
        arguments = [made(late(f"{HELPERS}{form}<{each}>")) for each in types]
        given = arguments[0] if len(types) == 1 else f"{{{', '.join(arguments)}}}"
        use = f"{HELPERS}take<{late(call.callee)}>({given})"
    else:
        return
    start = f"template <typename Z> using implicit = decltype({use}); static_assert("
    end = f"{HELPERS}compiles<implicit>);"
    if Qualifier.EXPLICIT in declaration.qualifiers:
        yield Check("explicit", f"{start}!{end}", "is not explicit", fault=Code.NOT_EXPLICIT)
    else:
        complaint = "is explicit, and in the spec it is not"
        yield Check("implicit", start + end, complaint, fault=Code.NOT_IMPLICIT)


def _result(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    if declaration.kind is Kind.CONSTRUCTOR or is_open(declaration.type):
        return
    result = setting.written(declaration.type or "")
    code = f"using Specified = {result};"
    names = {each.name for each in declaration.parameters}
    if "decltype" in result and not names.isdisjoint(identifiers(result)):
        code = f"auto specified({named_parameters(setting)}) -> {result}; "
        code += f"using Specified = decltype({HELPERS}result_of(&specified));"
    yield Check("result", code, "its result", role=Role.SPEC)
    same = f"{HELPERS}same<call, Specified>"
    yield asserted("type", same, "returns another type", Code.WRONG_TYPE)
