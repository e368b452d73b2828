"""SYCL's rules for the names that an extension adds."""

import re
from collections.abc import Iterator

from syclspec.core import core_members
from syclspec.cpp import FUNCTIONS
from syclspec.lint.rule import Violation, error, warning
from syclspec.lint.spec_view import WORD, SpecView, subject_of
from syclspec.model import Declaration, Kind

_EXTENSION_SCOPE = re.compile(r"sycl::(ext::\w+|khr)(?!\w)")


@error
def vendor_namespace(view: SpecView) -> Iterator[Violation]:
    """A new type, function or variable lies outside the vendor's namespace.

    That is `sycl::ext::<vendor>`, or `sycl::khr`. Any other name may collide with another vendor's
    or with a later SYCL. Specializations are exempt, and so are operators and overloads of core
    functions. A name in one of core's inner namespaces, such as `sycl::info::device`, may carry
    the vendor's prefix instead.
    """
    if not view.is_well_named:
        return
    home, prefix = view.extension.namespace, _prefix(view)
    for each in view.extension.declarations:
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
        yield Violation(
            view.place(each),
            f"`{each.name}` is declared in {where}, outside the vendor's namespace.",
            f"Declare it in `{home}`, or in a namespace within that.",
            subject_of(each),
        )


@error
def vendor_prefix(view: SpecView) -> Iterator[Violation]:
    """A member, aspect or enumerator is added to a core type without the vendor's prefix.

    The prefix is `ext_<vendor>_`, or `khr_`. Constructors, operators and overloads of core members
    have no choice of name, and are exempt.
    """
    if not view.is_well_named:
        return
    prefix = _prefix(view)
    for each in _added_to_core(view):
        if not each.name.startswith(prefix) and not _has_no_choice_of_name(each):
            bare = re.sub(
                rf"^(ext_[a-z0-9]+_(?=\w)|ext_|khr_|{view.extension.vendor}_)", "", each.name
            )
            yield Violation(
                view.place(each),
                f"`{each.name}` is added to `{each.scope}` without the prefix `{prefix}`.",
                f"Name it `{prefix}{bare}`.",
                subject_of(each),
            )


@warning
def core_constructor(view: SpecView) -> Iterator[Violation]:
    """A constructor is added to a core class, and takes no type of the extension.

    A constructor cannot carry a prefix, so only such a parameter keeps it apart from those of other
    vendors and of a later SYCL.
    """
    for each in _added_to_core(view):
        types = " ".join(parameter.type for parameter in each.parameters)
        is_own = "ext::" in types or "khr::" in types or view.by_name.keys() & WORD.findall(types)
        if each.kind is Kind.CONSTRUCTOR and not is_own and not each.template_parameters:
            yield Violation(
                view.place(each),
                f"This constructor of `{each.scope}` takes no type of the extension.",
                f"Give it a parameter whose type is in `{view.extension.namespace}`.",
                subject_of(each),
            )


def _added_to_core(view: SpecView) -> Iterator[Declaration]:
    for each in view.extension.declarations:
        if each.extends_core and not each.parent and not _EXTENSION_SCOPE.match(each.scope):
            yield each


def _prefix(view: SpecView) -> str:
    return "khr_" if view.extension.vendor == "khr" else f"ext_{view.extension.vendor}_"


def _has_no_choice_of_name(declaration: Declaration) -> bool:
    if declaration.kind in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.DEDUCTION_GUIDE):
        return True
    if declaration.kind in FUNCTIONS and re.match(r"operator\b", declaration.name):
        return True
    in_core = declaration.scope.startswith("sycl") and not _EXTENSION_SCOPE.match(declaration.scope)
    return in_core and declaration.name in core_members(declaration.scope)
