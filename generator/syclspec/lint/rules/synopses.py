"""A declaration that the spec gives twice, in two ways."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from syclspec.cpp import (
    FUNCTIONS,
    identifiers,
    namespaces_agree,
    short_parameter,
    short_type,
    substitute,
    template_renames,
)
from syclspec.lint.rule import Violation, warning
from syclspec.lint.spec_view import SpecView, subject_of
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED

_Normalize = Callable[[str, Mapping[str, str]], str]
_GENERIC = re.compile(r"\b[suv]?gen(?!er)[a-z]+\d*\b")  # SYCL's names for sets of types: genfloat
_COMPARED = (
    Qualifier.CONST,
    Qualifier.VOLATILE,
    Qualifier.LVALUE,
    Qualifier.RVALUE,
    Qualifier.NOEXCEPT,
    Qualifier.CONSTEXPR,
    Qualifier.EXPLICIT,
    Qualifier.STATIC,
    Qualifier.DELETED,
)


@warning
def synopsis_mismatch(view: SpecView) -> Iterator[Violation]:
    """A table or a description spells a declaration differently from the synopsis.

    Types, qualifiers such as `const` and `noexcept`, and default arguments are compared. The names
    of parameters are not, and a default argument need not be repeated.
    """
    reported = set()  # one line may stand for a whole family of operators
    for first in view.extension.declarations:
        for again in first.restatements:
            if again.signature == first.signature:
                continue
            differences = list(_differences(view, first, again))
            if differences and (again.file, again.line) not in reported:
                reported.add((again.file, again.line))
                yield Violation(
                    view.place(again),
                    f"`{first.name}` differs from its declaration on line {first.line}: "
                    f"{'; '.join(differences)}.",
                    f"Write `{first.signature}`, or correct line {first.line}.",
                    subject_of(first),
                )


@warning
def synopsis_incomplete(view: SpecView) -> Iterator[Violation]:
    """A function is described, but is missing from the synopsis that lists the others.

    This applies where the spec gives most functions of a scope twice: in a synopsis, and again
    beside their descriptions. Often the two differ in a parameter, and so declare two overloads.
    """
    functions = [each for each in view.extension.declarations if each.kind in FUNCTIONS]
    total = Counter(each.scope for each in functions)
    twice = Counter(each.scope for each in functions if each.restatements)
    overviews = {
        (line.file, line.number)
        for listing in view.spec.listings
        if len(listing.declarations) > 1
        and any(view.by_id[key].restatements for key in listing.declarations if key in view.by_id)
        for line in listing.lines
    }
    for each in functions:
        if each.restatements or (each.file, each.line) in overviews or each.extends_core:
            continue
        if (
            twice[each.scope] * 2 > total[each.scope]
            and each.id in view.described
            and not _GENERIC.search(each.signature)
        ):
            yield Violation(
                view.place(each),
                f"`{each.signature}` is described here, but no synopsis lists it.",
                "Add it to the synopsis, or make it agree with the overload that is there.",
                subject_of(each),
            )


def _differences(view: SpecView, first: Declaration, again: Declaration) -> Iterator[str]:
    parent = view.by_id.get(first.parent or "")
    renames = [template_renames(each, parent) for each in (first, again)]
    if again.template_parameters is None:  # the template's head need not be repeated
        renames[1] = renames[0]

    def differ(there: str | None, here: str | None, normalize: _Normalize = short_type) -> bool:
        if not there or not here or there == here or UNSPECIFIED in there + here:
            return False
        if _GENERIC.search(f"{there} {here}"):
            return False
        there, here = (_without_aliases(view, text, first) for text in (there, here))
        return not namespaces_agree(there, here) or all(
            _unqualified(normalize(there, left), first)
            != _unqualified(normalize(here, right), first)
            for left, right in (({}, {}), renames)
        )

    if differ(first.type, again.type):
        yield f"its type is `{again.type}` here and `{first.type}` there"
    if differ(first.value, again.value):
        yield f"its value is `{again.value}` here and `{first.value}` there"
    if first.kind not in FUNCTIONS:
        return
    for qualifier in _COMPARED:
        if (qualifier in first.qualifiers) != (qualifier in again.qualifiers):
            yield f"it is `{qualifier}` only {'there' if qualifier in first.qualifiers else 'here'}"
    if len(first.parameters) != len(again.parameters):
        yield f"it has {len(again.parameters)} parameters here and {len(first.parameters)} there"
        return
    for position, (there, here) in enumerate(
        zip(first.parameters, again.parameters, strict=True), 1
    ):
        if differ(there.type, here.type, short_parameter):
            yield f"parameter {position} is `{here.type}` here and `{there.type}` there"
        if differ(there.default, here.default) or (here.default and not there.default):
            default = f"`{there.default}`" if there.default else "none"
            yield f"parameter {position} has the default `{here.default}` here, {default} there"


def _without_aliases(view: SpecView, text: str, declaration: Declaration) -> str:
    aliases = {
        name: each.type
        for name in identifiers(text)
        for each in view.by_name.get(name, [])
        if each.kind is Kind.ALIAS and each.scope == declaration.scope
        if each.type and each.template_parameters is None and UNSPECIFIED not in each.type
    }
    return substitute(text, aliases)


def _unqualified(type_: str, declaration: Declaration) -> str:
    """Outside its class, a declaration must qualify the class's own types."""
    owner = re.escape(declaration.scope.rpartition("::")[2])
    return re.sub(rf"\b{owner}(?:<[^<>]*>)?::", "", type_) if owner else type_
