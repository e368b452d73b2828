"""What to say of a name that the compiler did not find, which may only be out of sight."""

from collections.abc import Iterable

from syclspec.core import CORE_NAMESPACES, VENDOR_PREFIX, core_members
from syclspec.cpp import CLASSES
from syclspec.lint.compile.context import CompileContext, is_in
from syclspec.lint.compile.messages import Advice, MissingName
from syclspec.lint.spelling import nearest, squeezed
from syclspec.model import Declaration, Severity

# A synopsis often has only a comment in place of these.
_COMMON_INTERFACE = frozenset({"has_property", "get_property", "get_backend"})


def resembling(name: str, candidates: Iterable[str]) -> str | None:
    """A candidate that is the name but for a slip, the order of its words, or a vendor's prefix."""
    others = [each for each in candidates if each != name]
    words = sorted(name.lower().split("_"))
    for each in others:
        bare = VENDOR_PREFIX.sub("", each, count=1)
        if bare == VENDOR_PREFIX.sub("", name, count=1) or sorted(each.split("_")) == words:
            return each
    # A slip seldom changes both ends, and `nearest` looks at only so many candidates.
    plain_name = squeezed(name)
    ends = (each for each in others if _shares_an_end(squeezed(each), plain_name))
    return nearest(name, ends)


def _shares_an_end(left: str, right: str) -> bool:
    return left[:1] == right[:1] or left[-1:] == right[-1:]


def missing_member(missing: MissingName, context: CompileContext) -> Advice | None:
    """None if the name is there after all, or is no business of the spec's."""
    name, scope = missing.name, missing.scope or ""
    declared = (*context.own.get(name, ()), *context.theirs.get(name, ()))
    is_ours = scope.partition("::")[0] == "sycl" or scope.rpartition("::")[2] in context.own
    if not is_ours or any(is_in(each, scope) for each in declared):
        return None
    in_extension = missing.in_namespace and scope.startswith(("sycl::ext", "sycl::khr"))
    if not in_extension and scope not in _own_classes(context) and name in core_members(scope):
        return None  # the implementation lacks a part of core SYCL
    owner = None if missing.in_namespace else _own_class(scope, context)
    if owner and name in _COMMON_INTERFACE:
        return None
    message = f"`{scope}` has no `{name}`."
    elsewhere = [
        e for e in declared if missing.in_namespace == (not e.parent and not e.extends_core)
    ]
    if elsewhere:
        remedy = f"The one that is declared is `{elsewhere[0].qualified_name}`."
        is_sure = elsewhere[0].scope_source in {"code", "erratum"}
        return Advice(Severity.ERROR if is_sure else Severity.WARNING, message, remedy)
    if provider := context.provider(name, scope):
        message = f"`{name}` is declared by {provider}, which is not listed as a dependency."
        return Advice(Severity.WARNING, message, "Add it to the Dependencies section.")
    if hint := _hint(missing, context, in_extension):
        return Advice(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
    if owner and owner.bases:
        return Advice(Severity.WARNING, message, "Declare it, unless it comes from a base class.")
    may_be_foreign = in_extension or VENDOR_PREFIX.match(name) is not None
    return _undeclared(name, message, context, may_be_foreign=may_be_foreign, scope=scope)


def missing_in_synopsis(name: str, user: Declaration, context: CompileContext) -> Advice | None:
    message = f"`{name}` is not declared."
    if name in context.theirs or name in context.shown_only:
        return None
    if name in core_members("sycl") - CORE_NAMESPACES:
        message = f"`{name}` is part of core SYCL, but this implementation lacks it."
        return Advice(Severity.WARNING, message, "Check the revision of SYCL that the spec needs.")
    if own := context.own.get(name):
        if any(f"{user.qualified_name}::".startswith(f"{each.scope}::") for each in own):
            return None  # its own declaration failed, and that is reported
        # A member of a core class is often shown with its extension's namespace left out.
        severity = Severity.WARNING if user.extends_core else Severity.ERROR
        return Advice(
            severity, f"`{name}` is not in scope here.", f"Write `{own[0].qualified_name}`."
        )
    if provider := context.provider(name):
        message = f"`{name}` is declared by {provider}, which is not listed as a dependency."
        return Advice(Severity.WARNING, message, "Add it to the Dependencies section.")
    if (full := context.parts.names.qualify(name, user)) != name:
        return Advice(Severity.WARNING, f"`{name}` is not in scope here.", f"Write `{full}`.")
    parameters = sorted(context.parts.names.template_parameters(user))
    types = () if name[0].isupper() else sorted(core_members("sycl"))
    if hint := resembling(name, (*parameters, *context.own, *types)):
        return Advice(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
    if name in (user.specialization or ()):
        remedy = "If it stands for several types, say which, or give an erratum."
        return Advice(Severity.WARNING, message, remedy)
    if name[0].isupper():
        listed = ", ".join(f"`{each}`" for each in parameters)
        choice = f"Use one of the template parameters ({listed}), or add" if listed else "Add"
        # A table often leaves a template's head out.
        is_shorthand = (
            len(name) == 1 and not user.template_parameters and context.is_loosely_written(user)
        )
        severity = Severity.WARNING if is_shorthand else Severity.ERROR
        return Advice(severity, message, f"{choice} `{name}` as a template parameter.")
    return _undeclared(name, message, context, may_be_foreign=False)


def _undeclared(
    name: str, message: str, context: CompileContext, *, may_be_foreign: bool, scope: str = ""
) -> Advice:
    remedy = "Correct the name, declare it, or list the extension that declares it as a dependency."
    is_core = scope and not may_be_foreign
    if context.unseen_dependencies and not is_core:
        remedy = f"If {' or '.join(context.unseen_dependencies)} declares it, lint that spec too."
        return Advice(Severity.WARNING, message, remedy)
    vendor = context.extension.vendor
    is_own_vendors = f"{scope}::".startswith(f"{context.extension.namespace}::") or name.startswith(
        "khr_" if vendor == "khr" else f"ext_{vendor}_"
    )
    is_unsure = may_be_foreign and (context.shares_namespace or not is_own_vendors)
    is_unsure |= (
        name in context.shown_only
        or context.is_for_older_sycl
        or (may_be_foreign and not context.own)
    )
    return Advice(
        Severity.WARNING if is_unsure or not context.was_read_fully else Severity.ERROR,
        message,
        remedy,
    )


def _hint(missing: MissingName, context: CompileContext, in_extension: bool) -> str | None:
    name, scope = missing.name, missing.scope or ""
    declarations = context.extension.declarations
    nearby = [each.name for each in declarations if is_in(each, scope)]
    inner = [
        each.scope.removeprefix(f"{scope}::").partition("::")[0]
        for each in declarations
        if each.scope.startswith(f"{scope}::")
    ]
    core = () if in_extension or scope in _own_classes(context) else sorted(core_members(scope))
    return resembling(name, dict.fromkeys((*nearby, *inner, *core)))


def _own_class(scope: str, context: CompileContext) -> Declaration | None:
    found = context.own.get(scope.rpartition("::")[2], ())
    return next((each for each in found if each.kind in CLASSES), None)


def _own_classes(context: CompileContext) -> set[str]:
    return set(context.parts.names.own)
