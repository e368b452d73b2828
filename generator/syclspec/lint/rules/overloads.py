"""Overloads that a program could not tell apart."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from syclspec.cpp import FUNCTIONS, Form, constraints, parse_type, short_parameter, template_renames
from syclspec.extract.wording import limits_availability
from syclspec.lint.rule import Violation, warning
from syclspec.lint.rules.cpp_syntax import are_alongside
from syclspec.lint.spec_view import SpecView, grouped, subject_of
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED

_ON_OBJECT = (Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE)
_MAX_PARAMETERS = 32
_MAX_RIVALS = 16


@warning
def overload_repeated(view: SpecView) -> Iterator[Violation]:
    """One block of code declares the same overload twice.

    Usually the second was copied from the first, and one of its types was not changed. The names
    of parameters, default arguments and the return type do not tell overloads apart. Overloads
    with different Constraints do not count, nor do those in different branches of an `#if`.
    """
    twins = [(first, again) for first, again, _ in _ties(view) if _is_same(view, first, again)]
    for each in view.extension.declarations:
        if each.kind in FUNCTIONS and each.restatements and UNSPECIFIED not in each.signature:
            spellings = sorted((each, *each.restatements), key=lambda one: (one.file, one.line))
            twins += (
                (first, replace(again, id=each.id))
                for first, again in pairwise(spellings)
                if first.name_span != again.name_span and _is_same(view, first, again)
                if len(_conditions(view, each)) < 2
            )
    for first, again in twins:
        yield Violation(
            view.place(again),
            f"This overload of `{again.name}` is declared twice, here and on line {first.line}.",
            "Change a parameter's type, or remove one of the two.",
            subject_of(again),
        )


@warning
def overload_ambiguous(view: SpecView) -> Iterator[Violation]:
    """Two overloads match one call equally well, so that the call does not compile.

    `f(int n = 0)` and `f(float x = 0)` both take the call `f()`. `f(queue q)` and
    `f(const queue& q)` both take every call. Overloads are exempt if either has Constraints, since
    those may tell them apart.
    """
    for other, each, count in _ties(view):
        if not _is_same(view, other, each):
            arguments = ", ".join(p.name or p.type for p in each.parameters[:count])
            yield Violation(
                view.place(each),
                f"The call `{each.name}({arguments})` is ambiguous: this overload and the one on "
                f"line {other.line} match it equally well.",
                "Remove a default argument, or one of the two overloads.",
                subject_of(each),
            )


def _ties(view: SpecView) -> Iterator[tuple[Declaration, Declaration, int]]:
    """Each overload that ties with an earlier one, with the number of arguments in the call."""
    kinds = FUNCTIONS - {Kind.DEDUCTION_GUIDE}
    functions = (e for e in view.extension.declarations if e.kind in kinds and not e.specialization)
    for overloads in grouped(functions, lambda e: f"{e.parent}/{e.qualified_name}").values():
        takers: dict[object, list[Declaration]] = {}
        for each in overloads if overloads[1:] else ():
            for count, call in _calls(each):
                rivals = takers.setdefault(call, [])
                other = next((e for e in rivals[:_MAX_RIVALS] if _tie(view, e, each, count)), None)
                rivals.append(each)
                if other:
                    yield other, each, count
                    break


def _is_same(view: SpecView, first: Declaration, again: Declaration) -> bool:
    return (
        are_alongside(view, first, again)
        and _template_head(first) == _template_head(again)
        and first.trailing_requires == again.trailing_requires
        and _types(view, first) == _types(view, again)
    )


def _conditions(view: SpecView, function: Declaration) -> set[str]:
    """The texts that say when it exists."""
    passages = view.passages_of.get(function.id, ())
    texts = ((each.kind, " ".join(part.text for part in each.parts)) for each in passages)
    return {text for kind, text in texts if kind == "constraints" or limits_availability(text)}


def _calls(function: Declaration) -> Iterator[tuple[int, object]]:
    """Each number of arguments that it takes, with a rough key that is quick to work out."""
    parameters = function.parameters
    is_open = UNSPECIFIED in function.signature or "enable_if" in function.signature
    if is_open or constraints(function) or any(each.pack for each in parameters):
        return
    renames = template_renames(function)
    types = [re.sub(r"\bconst\b|[& ]", "", short_parameter(e.type, renames)) for e in parameters]
    on_object = tuple(each in function.qualifiers for each in _ON_OBJECT)
    least = sum(each.default is None for each in parameters)
    for count in range(least, min(len(parameters), _MAX_PARAMETERS) + 1):
        yield count, (tuple(types[:count]), on_object, _template_head(function))


def _tie(view: SpecView, left: Declaration, right: Declaration, count: int) -> bool:
    if _conditions(view, left) or _conditions(view, right):
        return False
    # Two branches of an `#if` are never there together.
    if (left.standard, left.device_only) != (right.standard, right.device_only):
        return False
    ours, theirs = ([*map(_as_passed, _types(view, each)[:count])] for each in (left, right))
    return ours == theirs


def _types(view: SpecView, function: Declaration) -> list[str]:
    canonical = view.resolver.canonical
    return [canonical(each.type, function, parameter=True) for each in function.parameters]


def _template_head(function: Declaration) -> tuple[str, ...]:
    return tuple(each.type + "..." * each.pack for each in function.template_parameters or ())


def _as_passed(type_: str) -> str:
    """`T` and `const T&` take an argument equally well."""
    node = parse_type(type_)
    if node and node.form is Form.LVALUE and node.referred.const:
        node = replace(node.referred, const=False)
    return str(node or type_)
