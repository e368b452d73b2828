"""The checks that follow from a signature: `friend`, `constexpr`, deprecated, `_v`."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from zlib import crc32

from syclspec.checks.calls import WrittenCall, passed_parameters
from syclspec.checks.check import HELPERS, Check, Expect
from syclspec.checks.derived.obligations import Case
from syclspec.checks.derived.overloads import RivalOverloads
from syclspec.checks.derived.reasons import DerivedReason as Reason
from syclspec.checks.derived.uses import naming, running
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample, is_type
from syclspec.checks.setting import Setting
from syclspec.cpp import FUNCTIONS, strip_qualifiers
from syclspec.model import Declaration, Kind, Qualifier

_DEPRECATED = "-Wdeprecated-declarations"
# An argument outside a function's domain ends in one of these, which shows nothing.
_REFUSALS = r"\w*(?:assert|abort|throw|terminate|trap|unreachable|fail)"
_NOT_CONSTEXPR = rf"non-constexpr (?:function|constructor) '(?!{_REFUSALS})"


def hidden_friend(prober: Prober, overloads: RivalOverloads, setting: Setting) -> Iterator[Case]:
    """Each operand of the class's own type may be something that only converts to it."""
    call = prober.call(setting.declaration, setting.sample)
    if not call or Qualifier.DELETED in setting.declaration.qualifiers:
        return
    for index, type_ in enumerate(call.argument_types):
        is_read = "&" not in type_ or (type_.startswith("const ") and not type_.endswith("&&"))
        if not is_read or strip_qualifiers(type_) != setting.owner:
            continue
        types = list(call.argument_types)
        types[index] = f"{HELPERS}converts_to<{setting.owner}>"
        converted = replace(call, argument_types=tuple(types))
        setup = [*call.setup, f"static_assert(std::is_convertible_v<{types[index]}, {type_}>);"]
        if call.syntax == "function" and call.callee.endswith(">"):
            setup.append(f"template <typename> void {setting.declaration.name}(struct never*);")
        name = passed_parameters(setting)[index].name
        operand = f"`{name}`" if name else f"operand {index + 1}"
        check = Check(
            "converted",
            f"using converted = decltype({converted.unevaluated()});",
            f"does not convert {operand} implicitly, as a hidden friend would",
            fault=Reason.OPERAND_NOT_CONVERTED,
            subject=setting.declaration.id,
            setup=tuple(setup),
        )
        yield Case(check, premises=partial(overloads.none_takes, setting, converted))


def constant_call(prober: Prober, setting: Setting) -> Iterator[Case]:
    """The function is called on constants. Only a call of what is not constexpr is a fault."""
    call = prober.call(setting.declaration, setting.sample)
    if not call or Qualifier.DELETED in setting.declaration.qualifiers:
        return
    complaint = "cannot be evaluated at compile time"
    for number, on in ((1, "object"), (0, "object"), (1, "unknown"))[: 2 + bool(call.object_type)]:
        setup, statement = _evaluation(call, setting, number, on)
        check = Check(
            "constant",
            statement,
            complaint,
            fault=Reason.NOT_CONSTANT,
            subject=setting.declaration.id,
            setup=(*call.setup, *setup),
        )
        yield Case(check, telling_error=_NOT_CONSTEXPR)


def _evaluation(call: WrittenCall, setting: Setting, number: int, on: str) -> tuple[list[str], str]:
    """An object that cannot be made at compile time still serves a function that ignores it."""
    values = {f"argument{n}": each for n, each in enumerate(call.argument_types)}
    passed = [f"static_cast<{HELPERS}lvalue_or_moved<{t}>>({n})" for n, t in values.items()]
    setup = []
    if call.object_type and on == "object":
        values[on] = call.object_type
    elif call.object_type:
        setup.append(f"extern {setting.owner} unknown;")
    made = " ".join(f"auto {n} = {HELPERS}constant<{t}, {number}>();" for n, t in values.items())
    target = f"static_cast<{call.object_type}>({on})" if call.object_type else ""
    setup.append(f"constexpr bool prepared() {{ {made} return true; }} static_assert(prepared());")
    body = f"{made} static_cast<void>({call.expression(passed, target)}); return true;"
    # In a template, a call that can never be constant is an error only where it is evaluated.
    function = f"template <typename> constexpr bool evaluated() {{ {body} }}"
    return setup, f"{function} static_assert(evaluated<void>());"


def deprecation(
    prober: Prober, overloads: RivalOverloads, setting: Setting, deprecated: Collection[str]
) -> Iterator[Case]:
    """`deprecated` are the ids of all that is. Within such a class, any use warns."""
    declaration = setting.declaration
    if declaration.kind is Kind.MACRO or any(each.id in deprecated for each in setting.enclosing):
        return
    premises: Callable[[], Iterable[Check]] = tuple
    if declaration.kind not in FUNCTIONS:
        setup, code = prober.setup(declaration, setting.sample), naming(setting)
        if declaration.template_parameters is not None:
            premises = partial(_compiler_warns, declaration)
    elif call := prober.call(declaration, setting.sample):
        setup, code = call.setup, running(call)
        premises = partial(overloads.none_takes, setting, call, lambda o: o.id not in deprecated)
    else:
        return
    is_marked = Qualifier.DEPRECATED in declaration.qualifiers
    check = Check(
        "warns",
        code,
        f"is {'marked' if is_marked else 'called'} deprecated, and a use of it draws no warning",
        expect=Expect.WARNS,
        expected=_DEPRECATED,
        fault=Reason.NOT_DEPRECATED if is_marked else Reason.DEPRECATED_IN_WORDS,
        subject=declaration.id,
        setup=setup,
    )
    yield Case(check, premises=premises)


def _compiler_warns(declaration: Declaration) -> Iterator[Check]:
    """Clang overlooks the attribute on an alias template, and on a specialisation it has seen."""
    if declaration.kind is Kind.ALIAS:
        setup = "template <typename T> using old [[deprecated]] = T;"
    elif declaration.specialization is not None:
        setup = (
            "template <typename> struct old {};"
            " template <typename T> struct [[deprecated]] old<T*> {}; old<int*> seen;"
        )
    else:
        return
    code = "static_assert(sizeof(old<int*>) > 0);"
    yield Check("warns", code, expect=Expect.WARNS, expected=_DEPRECATED, setup=(setup,))


def trait_shorthand(
    prober: Prober, declaration: Declaration, accepted: Sequence[Sample]
) -> Iterator[Case]:
    """`is_lane_v<T>` is `is_lane<T>::value`, also for a type that the trait is specialised for."""
    name = declaration.qualified_name.removesuffix("_v")
    trait = prober.resolver.own.get(name)
    parameters = declaration.template_parameters or ()
    if not trait or len(trait.template_parameters or ()) != len(parameters):
        return
    if declaration.value and not re.fullmatch(
        rf"(?:\w+::)*{trait.name}<.*>::value|__\w+", declaration.value
    ):
        return
    for sample in accepted[:3]:
        setting = prober.setting(declaration, sample)
        value = f"::{name}{setting.arguments(setting.own_bindings)}::value"
        yield Case(
            Check(
                "same",
                f"static_assert({setting.itself} == stated);",
                f"differs from `{trait.name}<...>::value` for `{sample}`",
                fault=Reason.TRAIT_NOT_FOLLOWED,
                subject=declaration.id,
                setup=(*prober.setup(declaration, sample), f"constexpr auto stated = {value};"),
            ),
            telling_error="^static assertion",
        )
    if all(is_type(each) and not each.pack for each in parameters):
        yield from (_specialised(declaration, name, truth) for truth in ("true", "false"))


def _specialised(declaration: Declaration, trait: str, truth: str) -> Case:
    own = f"{HELPERS}users_type<{crc32(declaration.id.encode())}, {truth}>"
    arguments = ", ".join([own] * len(declaration.template_parameters or ()))
    shorthand = f"::{declaration.qualified_name}<{arguments}>"
    check = Check(
        "specialised",
        f"static_assert({shorthand} == {truth});",
        f"ignores a specialisation of `{trait.rpartition('::')[2]}`",
        fault=Reason.TRAIT_NOT_FOLLOWED,
        subject=declaration.id,
        preamble=f"template <> struct {trait}<{arguments}> : std::{truth}_type {{}};",
    )
    return Case(check, telling_error="^static assertion")


def is_shorthand(declaration: Declaration) -> bool:
    return (
        declaration.kind is Kind.VARIABLE
        and declaration.name.endswith("_v")
        and bool(declaration.template_parameters)
        and declaration.specialization is None
        and not declaration.parent
    )
