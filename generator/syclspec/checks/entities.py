"""The checks of types, variables, enumerators, descriptors, properties and macros."""

import re
from collections.abc import Iterator

from syclspec.checks.check import Check, Role
from syclspec.checks.probe import asserted
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, checked, is_open
from syclspec.model import Declaration, Kind, Qualifier

_HERE = "::syclspec_probe::"
_TRUTH = re.compile(r"(?:std::)?(?:(true|false)_type|bool_constant<(true|false)>)")
_DIGIT_SEPARATOR = re.compile(r"(?<=\w)'(?=\w\w)")
_ACCESS = re.compile(r"^(?:(?:public|virtual) )+")
# How SYCL 2020 queries the descriptors of a namespace, where that is not plain get_info.
_QUERIES = {
    "kernel_device_specific": f"get_info<Itself>({_HERE}make<const ::sycl::device&>())",
    "event_profiling": "get_profiling_info<Itself>()",
}


def entity_checks(setting: Setting, *, has_own_query: bool) -> Iterator[Check]:
    """The entity's type is named `Itself`, and the one that the spec gives `Specified`."""
    kind = setting.declaration.kind
    if kind in {Kind.ENUMERATOR, Kind.ASPECT}:
        yield from _enumerator(setting)
    elif kind in {Kind.VARIABLE, Kind.FIELD}:
        yield from _variable(setting)
    else:
        yield Check(
            "use", f"using Itself = {setting.itself};", "cannot be used as a type", role=Role.USE
        )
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
    yield Check("defined", f"static_assert(false, \"no macro named '{name}'\");", role=Role.USE)
    if not declaration.parameters and re.fullmatch(r"-?\d\w*", value):
        yield Check("context", "#else", role=Role.CONTEXT)
        yield asserted(Role.DETAIL, "value", f"({name}) == {checked(value)}", "has another value")
    yield Check("context", "#endif", role=Role.CONTEXT)


def _has_type(setting: Setting, condition: str, complaint: str) -> Iterator[Check]:
    if not is_open(type_ := setting.declaration.type):
        yield Check("result", f"using Specified = {setting.written(type_ or '')};", role=Role.SPEC)
        yield asserted(Role.DETAIL, "type", condition, complaint)


def _has_value(setting: Setting, actual: str) -> Iterator[Check]:
    value = setting.declaration.value or ""
    if is_open(value) or "{" in value:
        return
    stated = setting.written(_DIGIT_SEPARATOR.sub("", value))
    if setting.declaration.kind is Kind.ENUMERATOR and setting.enclosing:
        # Within its enum's braces, an enumerator is a plain number.
        sibling = rf"(?:::)?{re.escape((setting.owner or '').removeprefix('::'))}::\w+"
        stated = re.sub(sibling, r"static_cast<std::underlying_type_t<Owner>>(\g<0>)", stated)
    yield Check("stated", f"constexpr auto stated = {stated};", role=Role.SPEC)
    yield asserted(Role.DETAIL, "value", f"{_HERE}holds({actual}, stated)", f"is not {value}")


def _has_initial_value(setting: Setting) -> Iterator[Check]:
    """Only a class that can be made at compile time shows it."""
    value = (setting.declaration.value or "").removeprefix("{").removesuffix("}")
    if re.fullmatch(r"-?\d[\w.]*|true|false", value, re.ASCII):
        member = f"{_HERE}delayed<Z, Owner>{{}}.{setting.declaration.name}"
        condition = f"std::bool_constant<{_HERE}holds({member}, {value})>"
        code = f"template <typename Z> using initial = {condition}; "
        code += f"static_assert(!{_HERE}refuted<initial>);"
        yield Check("initial", code, f"does not start as {value}")


def _class(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    is_class = "std::is_class_v<Itself> || std::is_union_v<Itself>"
    yield asserted(Role.DETAIL, "class", is_class, "is not a class")
    if Qualifier.INCOMPLETE not in declaration.qualifiers:
        yield asserted(Role.USE, "complete", "sizeof(Itself) > 0", "is not a complete type")
    if declaration.kind is Kind.PROPERTY and "::property::" in declaration.qualified_name:
        yield Check("trait", "using Trait = ::sycl::is_property<Itself>;", role=Role.CONTEXT)
        yield asserted(Role.DETAIL, "property", "Trait::value", "is not a sycl::is_property")
    for number, base in enumerate(declaration.bases, 1):
        base = _ACCESS.sub("", base)
        if truth := _TRUTH.fullmatch(base):
            value = truth[1] or truth[2]
            yield asserted(Role.DETAIL, "base", f"Itself::value == {value}", f"is not {value}")
        elif not is_open(base) and not re.search(r"^(private|protected) |\bdetail::", base):
            yield Check("base", f"using Base{number} = {setting.written(base)};", role=Role.SPEC)
            derives = f"std::is_convertible_v<Itself*, Base{number}*>"
            if re.match(r"(is|has)_", declaration.name):  # only a trait's value matters
                derives = f"Itself::value == Base{number}::value"
            yield asserted(Role.DETAIL, "base", derives, f"does not derive publicly from `{base}`")


def _default_arguments(setting: Setting) -> Iterator[Check]:
    """Leaving out a template argument gives the spec's default."""
    if setting.declaration.specialization is not None:
        return
    bindings = setting.own_bindings
    template = setting.itself.removesuffix(setting.arguments(bindings))
    for count, binding in reversed(list(enumerate(bindings))):
        if binding.name.startswith("Unnamed"):
            continue
        if binding.argument != binding.parameter.default:
            return
        same = f"std::is_same_v<{template}{setting.arguments(bindings[:count])}, Itself>"
        complaint = f"does not have the default `{binding.argument}` for `{binding.name}`"
        yield asserted(Role.DETAIL, "default", same, complaint)


def _enum(setting: Setting) -> Iterator[Check]:
    yield asserted(Role.USE, "enum", "std::is_enum_v<Itself>", "is not an enum")
    if Qualifier.SCOPED in setting.declaration.qualifiers:
        converts = "std::is_convertible_v<Itself, std::underlying_type_t<Itself>>"
        yield asserted(Role.DETAIL, "scoped", f"!{converts}", "is not a scoped enum")
    same = "std::is_same_v<std::underlying_type_t<Itself>, Specified>"
    yield from _has_type(setting, same, "has another underlying type")


def _enumerator(setting: Setting) -> Iterator[Check]:
    itself = setting.itself
    yield Check("use", f"constexpr auto itself = {itself};", "is not a constant", role=Role.USE)
    yield asserted(Role.DETAIL, "kind", f"{_HERE}same<decltype(itself), Owner>", "has another type")
    enum = setting.enclosing[-1] if setting.enclosing else None
    if enum and Qualifier.SCOPED not in enum.qualifiers and len(setting.enclosing) == 1:
        bare = f"::{setting.namespace}::{setting.declaration.name}"
        yield asserted(Role.DETAIL, "unscoped", f"{bare} == itself", "needs its enum's name")
    yield from _has_value(setting, "itself")


def _variable(setting: Setting) -> Iterator[Check]:
    declaration = setting.declaration
    qualifiers = declaration.qualifiers
    itself = setting.itself
    if declaration.kind is Kind.FIELD:
        itself = f"{_HERE}make<Owner&>().{declaration.name}"
    yield Check("use", f"using Itself = decltype({itself});", "is not a variable", role=Role.USE)
    if declaration.kind is Kind.FIELD and "const" not in (declaration.type or "const"):
        yield asserted(Role.DETAIL, "mutable", "!std::is_const_v<Itself>", "is const")
    if Qualifier.CONSTEXPR in qualifiers:
        code = f"[[maybe_unused]] constexpr std::decay_t<Itself> constant = {itself};"
        yield Check("constexpr", code, "is not a constant expression")
    elif Qualifier.STATIC in qualifiers:
        code = f"[[maybe_unused]] inline void use() {{ static_cast<void>({itself}); }}"
        yield Check("static", code, "is not static")
    # A reference to the object serves as well as the object.
    same = f"{_HERE}same<std::remove_reference_t<Itself>, std::remove_reference_t<Specified>>"
    yield from _has_type(setting, same, "has another type")
    is_const = declaration.kind is Kind.VARIABLE and (declaration.type or "").startswith("const ")
    if Qualifier.CONSTEXPR in qualifiers or (
        is_const and re.fullmatch(r"\d+", declaration.value or "")
    ):
        yield from _has_value(setting, itself)
    elif declaration.kind is Kind.FIELD:
        yield from _has_initial_value(setting)


def _descriptor(setting: Setting, has_own_query: bool) -> Iterator[Check]:
    declaration = setting.declaration
    group = declaration.scope.rpartition("::")[2]
    queried = declaration.queried_class
    is_standard = queried and (group in _QUERIES or queried.endswith(f"::{group}"))
    if has_own_query or not is_standard:
        code = "using call = typename Itself::return_type;"
        yield Check("query", code, "has no return_type")
    else:
        yield Check("queried", f"using Queried = {setting.written(queried or '')};", role=Role.SPEC)
        query = f"{_HERE}make<const Queried&>().{_QUERIES.get(group, 'get_info<Itself>()')}"
        complaint = f"cannot be queried from a `{queried}`"
        yield Check("query", f"using call = decltype({query});", complaint, role=Role.USE)
        code = f"[[maybe_unused]] inline void body() {{ static_cast<void>({query}); }}"
        yield Check("body", code, complaint)
    yield from _has_type(setting, f"{_HERE}same<call, Specified>", "gives another type")
