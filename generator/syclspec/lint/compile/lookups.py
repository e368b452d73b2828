"""Judging a name that the compiler did not find: the spec's fault, or just not in sight here?"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from syclspec.cpp import CLASSES
from syclspec.lint.compile.context import Context
from syclspec.lint.core_names import core_members
from syclspec.lint.spelling import nearest, squeezed
from syclspec.model import Declaration, Severity
from syclspec.render.core import CORE_NAMESPACES
from syclspec.render.shadow import SHADOW, STAND_INS

_UNQUALIFIED = re.compile(
    r"(?:use of undeclared identifier|unknown type name|no template named|unknown template name"
    r"|explicit specialization of undeclared template \w+) '(\w+)'(?:$|;)"
)
_QUALIFIED = re.compile(
    r"no (?:member|type|template|struct|class|enum) named '(\w+)' in (namespace )?'([^']*)'"
)
_INTERNAL = re.compile(rf"(?:::)?\b{SHADOW}::|\b{STAND_INS}::|\b_V1::")
# A synopsis often has only a comment in place of these.
_COMMON_INTERFACE = frozenset({"has_property", "get_property", "get_backend"})
_VENDORS_MEMBER = re.compile(r"(ext_[a-z0-9]+|khr)_")


@dataclass(frozen=True, slots=True)
class Missing:
    name: str
    scope: str | None = None  # where it was looked for, if the code says so
    in_namespace: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    severity: Severity
    message: str
    remedy: str


def plain(message: str) -> str:
    """A compiler's message as it would read without the shadow namespace."""
    return re.sub(r" \(aka '[^']*'\)", "", _INTERNAL.sub("", message))


def missing_name(message: str) -> Missing | None:
    if found := _QUALIFIED.match(message):
        spelt = re.search(r"\(aka '([^']*)'\)", message)
        scope = plain(spelt[1] if spelt else found[3]).partition("<")[0].removeprefix("const ")
        return Missing(found[1], scope, in_namespace=bool(found[2]))
    found = _UNQUALIFIED.match(message)
    return Missing(found[1]) if found else None


def resembling(name: str, candidates: Iterable[str]) -> str | None:
    """A candidate that is the name but for a slip, the order of its words, or a vendor's prefix."""
    others = [each for each in candidates if each != name]
    words = sorted(name.lower().split("_"))
    for each in others:
        bare = _VENDORS_MEMBER.sub("", each, count=1)
        if bare == _VENDORS_MEMBER.sub("", name, count=1) or sorted(each.split("_")) == words:
            return each
    # A slip seldom changes both ends, and `nearest` looks at only so many candidates.
    plain_name = squeezed(name)
    ends = (each for each in others if _shares_an_end(squeezed(each), plain_name))
    return nearest(name, ends)


def _shares_an_end(left: str, right: str) -> bool:
    return left[:1] == right[:1] or left[-1:] == right[-1:]


def judge_qualified(missing: Missing, context: Context) -> Verdict | None:
    """None if the name is there after all, or is no business of the spec's."""
    name, scope = missing.name, missing.scope or ""
    declared = (*context.own.get(name, ()), *context.theirs.get(name, ()))
    is_ours = scope.partition("::")[0] == "sycl" or scope.rpartition("::")[2] in context.own
    if not is_ours or any(_is_in(each, scope) for each in declared):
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
        return Verdict(Severity.ERROR if is_sure else Severity.WARNING, message, remedy)
    if provider := _provider(name, scope, context):
        message = f"`{name}` is declared by {provider}, which is not listed as a dependency."
        return Verdict(Severity.WARNING, message, "Add it to the Dependencies section.")
    if hint := _hint(missing, context, in_extension):
        return Verdict(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
    if owner and owner.bases:
        return Verdict(Severity.WARNING, message, "Declare it, unless it comes from a base class.")
    may_be_foreign = in_extension or _VENDORS_MEMBER.match(name) is not None
    return _undeclared(name, message, context, may_be_foreign=may_be_foreign, scope=scope)


def judge_in_synopsis(name: str, user: Declaration, context: Context) -> Verdict | None:
    message = f"`{name}` is not declared."
    if name in context.theirs or name in context.shown_only:
        return None
    if name in core_members("sycl") - CORE_NAMESPACES:
        message = f"`{name}` is part of core SYCL, but this implementation lacks it."
        return Verdict(Severity.WARNING, message, "Check the revision of SYCL that the spec needs.")
    if own := context.own.get(name):
        if any(f"{user.qualified_name}::".startswith(f"{each.scope}::") for each in own):
            return None  # its own declaration failed, and that is reported
        # A member of a core class is often shown with its extension's namespace left out.
        severity = Severity.WARNING if user.extends_core else Severity.ERROR
        return Verdict(
            severity, f"`{name}` is not in scope here.", f"Write `{own[0].qualified_name}`."
        )
    if provider := _provider(name, None, context):
        message = f"`{name}` is declared by {provider}, which is not listed as a dependency."
        return Verdict(Severity.WARNING, message, "Add it to the Dependencies section.")
    if (full := context.parts.names.qualify(name, user)) != name:
        return Verdict(Severity.WARNING, f"`{name}` is not in scope here.", f"Write `{full}`.")
    parameters = sorted(context.parts.names.template_parameters(user))
    types = () if name[0].isupper() else sorted(core_members("sycl"))
    if hint := resembling(name, (*parameters, *context.own, *types)):
        return Verdict(Severity.ERROR, message, f"Write `{hint}`, or declare `{name}`.")
    if name in (user.specialization or ()):
        remedy = "If it stands for several types, say which, or give an erratum."
        return Verdict(Severity.WARNING, message, remedy)
    if name[0].isupper():
        listed = ", ".join(f"`{each}`" for each in parameters)
        choice = f"Use one of the template parameters ({listed}), or add" if listed else "Add"
        # A table often leaves a template's head out.
        is_shorthand = (
            len(name) == 1 and not user.template_parameters and context.is_loosely_written(user)
        )
        severity = Severity.WARNING if is_shorthand else Severity.ERROR
        return Verdict(severity, message, f"{choice} `{name}` as a template parameter.")
    return _undeclared(name, message, context, may_be_foreign=False)


def _undeclared(
    name: str, message: str, context: Context, *, may_be_foreign: bool, scope: str = ""
) -> Verdict:
    remedy = "Correct the name, declare it, or list the extension that declares it as a dependency."
    is_core = scope and not may_be_foreign
    if context.unseen_dependencies and not is_core:
        remedy = f"If {' or '.join(context.unseen_dependencies)} declares it, lint that spec too."
        return Verdict(Severity.WARNING, message, remedy)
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
    return Verdict(
        Severity.WARNING if is_unsure or not context.was_read_fully else Severity.ERROR,
        message,
        remedy,
    )


def _hint(missing: Missing, context: Context, in_extension: bool) -> str | None:
    name, scope = missing.name, missing.scope or ""
    declarations = context.extension.declarations
    nearby = [each.name for each in declarations if _is_in(each, scope)]
    inner = [
        each.scope.removeprefix(f"{scope}::").partition("::")[0]
        for each in declarations
        if each.scope.startswith(f"{scope}::")
    ]
    core = () if in_extension or scope in _own_classes(context) else sorted(core_members(scope))
    return resembling(name, dict.fromkeys((*nearby, *inner, *core)))


def _own_class(scope: str, context: Context) -> Declaration | None:
    found = context.own.get(scope.rpartition("::")[2], ())
    return next((each for each in found if each.kind in CLASSES), None)


def _own_classes(context: Context) -> set[str]:
    return set(context.parts.names.own)


def _provider(name: str, scope: str | None, context: Context) -> str | None:
    for other in context.others:
        for each in other.declarations:
            if each.name == name and (_is_in(each, scope) if scope else each.parent is None):
                return other.name
    return None


def _is_in(declaration: Declaration, scope: str) -> bool:
    """Clang gives a class's name as it was written, so perhaps without its namespaces."""
    return f"::{declaration.scope}".endswith(f"::{scope}")
