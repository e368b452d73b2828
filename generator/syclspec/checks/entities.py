"""The checks of types, variables, enumerators, descriptors, properties, concepts and macros."""

import re
from collections.abc import Iterator

from syclspec.checks.calls import late, made
from syclspec.checks.check import HELPERS, Check, Role, asserted
from syclspec.checks.reasons import ReasonCode as Code
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, checked, is_open
from syclspec.core import info_query
from syclspec.model import Declaration, Kind, Qualifier

_TRUTH = re.compile(r"(?:std::)?(?:(true|false)_type|bool_constant<(true|false)>)")
_DIGIT_SEPARATOR = re.compile(r"(?<=\w)'(?=\w\w)")
_ACCESS = re.compile(r"^(?:(?:public|virtual) )+")


def entity_checks(setting: Setting, *, has_own_query: bool) -> Iterator[Check]:
    """The entity's type is named `Itself`, and the one that the spec gives `Specified`."""
    kind = setting.declaration.kind
    if kind in {Kind.ENUMERATOR, Kind.ASPECT}:
        yield from _enumerator(setting)
    elif kind in {Kind.VARIABLE, Kind.FIELD}:
        yield from _variable(setting)
    elif kind is Kind.CONCEPT:
        yield _use(f"constexpr bool itself = {setting.itself};", "is not a concept")
        yield from _has_value(setting, "itself")
    else:
        yield _use(f"using Itself = {setting.itself};", "cannot be used as a type")
        if kind is Kind.ENUM:
            yield from _enum(setting)
        elif kind is not Kind.ALIAS:
            yield from _class(setting)
        yield from _default_arguments(setting)
        if kind is Kind.ALIAS:
            yield from _has_type(setting, "std::is_same_v<Itself, Specified>", "is another type")
        elif kind is Kind.INFO_DESCRIPTOR:
            yield from _descriptor(setting, has_own_query)


def macro_checks(declaration: Declaration) -> Iterator[Check]:
    name, value = declaration.name, declaration.value or ""
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise Unwritable(f"the spec's {name[:80]!r} is not a macro's name")
    yield Check("context", f"#ifndef {name}", role=Role.CONTEXT)
    yield asserted("defined", f'false, "{name}"', "is not defined", Code.MISSING, Role.USE)
    if not declaration.parameters and re.fullmatch(r"-?\d\w*", value):
        yield Check("context", "#else", role=Role.CONTEXT)
        same = f"({name}) == {checked(value)}"
        yield asserted("value", same, "has another value", Code.WRONG_VALUE)
    yield Check("context", "#endif", role=Role.CONTEXT)


def _use(code: str, complaint: str) -> Check:
    return Check("use", code, complaint, fault=Code.WRONG_KIND, role=Role.USE)


def _has_type(setting: Setting, condition: str, complaint: str) -> Iterator[Check]:
    if not is_open(type_ := setting.declaration.type):
        code = f"using Specified = {setting.written(type_ or '')};"
        yield Check("result", code, "its type", role=Role.SPEC)
        yield asserted("type", condition, complaint, Code.WRONG_TYPE)


def _has_value(setting: Setting, actual: str) -> Iterator[Check]:
    value = setting.declaration.value or ""
    if is_open(value) or "{" in value:
        return
    stated = setting.written(_DIGIT_SEPARATOR.sub("", value))
    if setting.declaration.kind is Kind.ENUMERATOR and setting.enclosing:
        # Within its enum's braces, an enumerator is a plain number.
        sibling = rf"(?:::)?{re.escape((setting.owner or '').removeprefix('::'))}::\w+"
        stated = re.sub(sibling, r"static_cast<std::underlying_type_t<Owner>>(\g<0>)", stated)
    yield Check("stated", f"constexpr auto stated = {stated};", "its value", role=Role.SPEC)
    holds = f"{HELPERS}holds({actual}, stated)"
    yield asserted("value", holds, f"is not {value}", Code.WRONG_VALUE, Role.TENTATIVE)


def _has_initial_value(setting: Setting) -> Iterator[Check]:
    """Only a class that can be made at compile time shows it."""
    value = (setting.declaration.value or "").removeprefix("{").removesuffix("}")
    if re.fullmatch(r"-?\d[\w.]*|true|false", value, re.ASCII):
        member = f"{late('Owner')}{{}}.{setting.declaration.name}"
        condition = f"std::bool_constant<{HELPERS}holds({member}, {value})>"
        code = f"template <typename Z> using initial = {condition}; "
        code += f"static_assert(!{HELPERS}refuted<initial>);"
        yield Check("initial", code, f"does not start as {value}", fault=Code.WRONG_VALUE)


def _class(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    is_class = "std::is_class_v<Itself> || std::is_union_v<Itself>"
    yield asserted("class", is_class, "is not a class", Code.WRONG_KIND)
    if Qualifier.INCOMPLETE not in declaration.qualifiers:
        complaint = "is not a complete type"
        yield asserted("complete", "sizeof(Itself) > 0", complaint, Code.INCOMPLETE_TYPE, Role.USE)
    if declaration.kind is Kind.PROPERTY and "::property::" in declaration.qualified_name:
        trait, complaint = "::sycl::is_property<Itself>::value", "is not a sycl::is_property"
        yield asserted("property", trait, complaint, Code.NOT_A_PROPERTY, Role.TENTATIVE)
    for number, base in enumerate(declaration.bases, 1):
        base = _ACCESS.sub("", base)
        if truth := _TRUTH.fullmatch(base):
            value = truth[1] or truth[2]
            yield asserted("base", f"Itself::value == {value}", f"is not {value}", Code.WRONG_BASE)
        elif not is_open(base) and not re.search(r"^(private|protected) |\bdetail::", base):
            code = f"using Base{number} = {setting.written(base)};"
            yield Check("base", code, "its base", role=Role.SPEC)
            derives = f"{HELPERS}derives<Itself, Base{number}>()"
            complaint = f"does not derive publicly from `{base}`"
            yield asserted("base", derives, complaint, Code.WRONG_BASE)


def _default_arguments(setting: Setting) -> Iterator[Check]:
    """Leaving out a template argument gives the spec's default."""
    if setting.declaration.specialization is not None:
        return
    bindings = setting.own_bindings
    template = setting.itself.removesuffix(setting.arguments(bindings))
    for count, binding in reversed(list(enumerate(bindings))):
        if binding.is_unnamed:
            continue
        if not binding.is_default:
            return
        same = f"std::is_same_v<{template}{setting.arguments(bindings[:count])}, Itself>"
        complaint = f"does not have the default `{binding.argument}` for `{binding.name}`"
        yield asserted("default", same, complaint, Code.WRONG_DEFAULT)


def _enum(setting: Setting) -> Iterator[Check]:
    yield asserted("enum", "std::is_enum_v<Itself>", "is not an enum", Code.WRONG_KIND, Role.USE)
    if Qualifier.SCOPED in setting.declaration.qualifiers:
        converts = "std::is_convertible_v<Itself, std::underlying_type_t<Itself>>"
        yield asserted("scoped", f"!{converts}", "is not a scoped enum", Code.WRONG_SCOPING)
    same = "std::is_same_v<std::underlying_type_t<Itself>, Specified>"
    yield from _has_type(setting, same, "has another underlying type")


def _enumerator(setting: Setting) -> Iterator[Check]:
    yield _use(f"constexpr auto itself = {setting.itself};", "is not a constant")
    same = f"{HELPERS}same<decltype(itself), Owner>"
    yield asserted("kind", same, "has another type", Code.WRONG_TYPE)
    enum = setting.enclosing[-1] if setting.enclosing else None
    if enum and Qualifier.SCOPED not in enum.qualifiers and len(setting.enclosing) == 1:
        bare = f"::{setting.namespace}::{setting.declaration.name}"
        yield asserted("unscoped", f"{bare} == itself", "needs its enum's name", Code.WRONG_SCOPING)
    yield from _has_value(setting, "itself")


def _variable(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    qualifiers = declaration.qualifiers
    itself = setting.itself
    if declaration.kind is Kind.FIELD:
        itself = f"{made('Owner&')}.{declaration.name}"
    yield _use(f"using Itself = decltype({itself});", "is not a variable")
    if declaration.kind is Kind.FIELD and "const" not in (declaration.type or "const"):
        yield asserted("mutable", "!std::is_const_v<Itself>", "is const", Code.NOT_MUTABLE)
    if Qualifier.CONSTEXPR in qualifiers:
        code = f"[[maybe_unused]] constexpr std::decay_t<Itself> constant = {itself};"
        yield Check("constexpr", code, "is not a constant expression", fault=Code.NOT_CONSTEXPR)
    elif Qualifier.STATIC in qualifiers:
        code = f"[[maybe_unused]] inline void use() {{ static_cast<void>({itself}); }}"
        yield Check("static", code, "is not static", fault=Code.NOT_STATIC)
    # A reference to the object serves as well as the object.
    same = f"{HELPERS}same<std::remove_reference_t<Itself>, std::remove_reference_t<Specified>>"
    yield from _has_type(setting, same, "has another type")
    is_const = declaration.kind is Kind.VARIABLE and (declaration.type or "").startswith("const ")
    if Qualifier.CONSTEXPR in qualifiers or (
        is_const and re.fullmatch(r"\d+", declaration.value or "")
    ):
        yield from _has_value(setting, itself)
    elif declaration.kind is Kind.FIELD:
        yield from _has_initial_value(setting)


def _descriptor(setting: Setting, has_own_query: bool) -> Iterator[Check]:
    query = None if has_own_query else info_query(setting.declaration)
    code = "using call = typename Itself::return_type;"
    complaint, fault = "has no return_type", Code.NOT_QUERYABLE
    if query:
        queried = f"using Queried = {setting.written(query.queried)};"
        yield Check("queried", queried, "the class that it queries", role=Role.SPEC)
        arguments = (made(f"const ::{each}&") for each in query.parameters)
        use = f"{made('const Queried&')}.{query.call('Itself', *arguments)}"
        code = f"using call = decltype({use});"
        complaint = f"cannot be queried from a `{query.queried}`"
    yield Check("query", code, complaint, fault=fault, role=Role.USE)
    if query:
        code = f"[[maybe_unused]] inline void body() {{ static_cast<void>({use}); }}"
        yield Check("body", code, complaint, fault=fault)
    yield from _has_type(setting, f"{HELPERS}same<call, Specified>", "gives another type")
