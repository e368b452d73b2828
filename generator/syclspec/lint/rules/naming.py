"""SYCL's rules for the names that an extension adds."""

import re
from collections.abc import Iterator

from syclspec.cpp import FUNCTIONS
from syclspec.lint.core_names import core_members
from syclspec.lint.rule import Fault, error, warning
from syclspec.lint.unit import WORD, Unit
from syclspec.model import Declaration, Kind

_EXTENSION_SCOPE = re.compile(r"sycl::(ext::\w+|khr)(?!\w)")


@error
def vendor_namespace(unit: Unit) -> Iterator[Fault]:
    """A new type, function or variable lies outside the vendor's namespace.

    That is `sycl::ext::<vendor>`, or `sycl::khr`. Any other name may collide with another vendor's
    or with a later SYCL. Specializations are exempt, and so are operators and overloads of core
    functions. A name in one of core's inner namespaces, such as `sycl::info::device`, may carry
    the vendor's prefix instead.
    """
    if not unit.is_well_named:
        return
    home, prefix = unit.extension.namespace, _prefix(unit)
    for each in unit.extension.declarations:
        if each.parent or each.extends_core or each.kind is Kind.MACRO:
            continue
        if f"{each.scope}::".startswith(f"{home}::") or each.scope_source == "assumed":
            continue
        if each.specialization is not None or _has_no_choice_of_name(each):
            continue
        in_core = each.scope.startswith("sycl::") and not each.scope.startswith("sycl::ext")
        if in_core and each.name.startswith(prefix):
            continue
        where = f"`{each.scope}`" if each.scope else "the global namespace"
        yield Fault(
            each,
            f"`{each.name}` is declared in {where}, outside the vendor's namespace.",
            f"Declare it in `{home}`, or in a namespace within that.",
            _subject(each),
            each.name,
        )


@error
def vendor_prefix(unit: Unit) -> Iterator[Fault]:
    """A member, aspect or enumerator is added to a core type without the vendor's prefix.

    The prefix is `ext_<vendor>_`, or `khr_`. Constructors, operators and overloads of core members
    have no choice of name, and are exempt.
    """
    if not unit.is_well_named:
        return
    prefix = _prefix(unit)
    for each in _added_to_core(unit):
        if not each.name.startswith(prefix) and not _has_no_choice_of_name(each):
            bare = re.sub(
                rf"^(ext_[a-z0-9]+_(?=\w)|ext_|khr_|{unit.extension.vendor}_)", "", each.name
            )
            yield Fault(
                each,
                f"`{each.name}` is added to `{each.scope}` without the prefix `{prefix}`.",
                f"Name it `{prefix}{bare}`.",
                _subject(each),
                each.name,
            )


@warning
def core_constructor(unit: Unit) -> Iterator[Fault]:
    """A constructor is added to a core class, and takes no type of the extension.

    A constructor cannot carry a prefix, so only such a parameter keeps it apart from those of other
    vendors and of a later SYCL.
    """
    for each in _added_to_core(unit):
        types = " ".join(parameter.type for parameter in each.parameters)
        is_own = "ext::" in types or "khr::" in types or unit.by_name.keys() & WORD.findall(types)
        if each.kind is Kind.CONSTRUCTOR and not is_own and not each.template_parameters:
            yield Fault(
                each,
                f"This constructor of `{each.scope}` takes no type of the extension.",
                f"Give it a parameter whose type is in `{unit.extension.namespace}`.",
                _subject(each),
                each.name,
            )


def _added_to_core(unit: Unit) -> Iterator[Declaration]:
    for each in unit.extension.declarations:
        if each.extends_core and not each.parent and not _EXTENSION_SCOPE.match(each.scope):
            yield each


def _prefix(unit: Unit) -> str:
    return "khr_" if unit.extension.vendor == "khr" else f"ext_{unit.extension.vendor}_"


def _has_no_choice_of_name(declaration: Declaration) -> bool:
    if declaration.kind in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE):
        return True
    if declaration.kind in FUNCTIONS and re.match(r"operator\b", declaration.name):
        return True
    in_core = declaration.scope.startswith("sycl") and not _EXTENSION_SCOPE.match(declaration.scope)
    return in_core and declaration.name in core_members(declaration.scope)


def _subject(declaration: Declaration) -> str:
    return declaration.id.partition("/")[2]
