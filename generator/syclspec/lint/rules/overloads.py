"""Overloads that a program could not tell apart."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from syclspec.cpp import FUNCTIONS, Form, constraints, parse_type
from syclspec.extract.wording import limits_availability
from syclspec.lint.rule import Violation, warning
from syclspec.lint.rules.cpp_syntax import are_alongside
from syclspec.lint.spec_view import SpecView, grouped, subject_of
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.declarations import UNSPECIFIED

_ON_OBJECT = (Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE)
_MAX_PARAMETERS = 32


@warning
def overload_repeated(view: SpecView) -> Iterator[Violation]:
    """One block of code declares the same overload twice.

    Usually the second was copied from the first, and one of its types was not changed. The names
    of parameters, default arguments and the return type do not tell overloads apart. Overloads
    with different Constraints do not count, nor do those in different branches of an `#if`.
    """
    conditions = _conditions(view)
    for each in view.extension.declarations:
        if each.kind not in FUNCTIONS or not each.restatements or UNSPECIFIED in each.signature:
            continue
        spellings = sorted((each, *each.restatements), key=lambda one: (one.file, one.line))
        for first, again in pairwise(spellings):
            if (
                first.name_span != again.name_span
                and len(conditions.get(each.id, ())) < 2
                and _template_head(first) == _template_head(again)
                and _types(view, first) == _types(view, again)
                and are_alongside(view, first, again)
            ):
                yield Violation(
                    view.place(again),
                    f"This overload of `{each.name}` is declared twice, here and on line "
                    f"{first.line}.",
                    "Change a parameter's type, or remove one of the two.",
                    subject_of(each),
                )


@warning
def overload_ambiguous(view: SpecView) -> Iterator[Violation]:
    """Two overloads match one call equally well, so that the call does not compile.

    `f(int n = 0)` and `f(float x = 0)` both take the call `f()`. `f(queue q)` and
    `f(const queue& q)` both take every call. Overloads are exempt if either has Constraints, since
    those may tell them apart.
    """
    conditions = _conditions(view)
    functions = (
        each
        for each in view.extension.declarations
        if each.kind in FUNCTIONS - {Kind.DEDUCTION_GUIDE}
        and each.specialization is None
        and each.id not in conditions
    )
    for overloads in grouped(functions, lambda e: f"{e.parent}/{e.qualified_name}").values():
        takers: dict[object, Declaration] = {}
        for each in overloads if overloads[1:] else ():
            for count, call in _calls(view, each):
                other = takers.setdefault(call, each)
                if other is not each:
                    arguments = ", ".join(p.name or p.type for p in each.parameters[:count])
                    yield Violation(
                        view.place(each),
                        f"The call `{each.name}({arguments})` is ambiguous: this overload and the "
                        f"one on line {other.line} match it equally well.",
                        "Remove a default argument, or one of the two overloads.",
                        subject_of(each),
                    )
                    break


def _conditions(view: SpecView) -> dict[str, set[str]]:
    """The texts that say when a declaration exists, by its id."""
    found: dict[str, set[str]] = {}
    for passage in view.spec.passages:
        text = " ".join(part.text for part in passage.parts)
        if passage.kind == "constraints" or limits_availability(text):
            found.setdefault(passage.declaration.id, set()).add(text)
    return found


def _calls(view: SpecView, function: Declaration) -> Iterator[tuple[int, object]]:
    """Each number of arguments that it takes, with what overload resolution sees of that call."""
    parameters = function.parameters
    is_open = UNSPECIFIED in function.signature or "enable_if" in function.signature
    if is_open or constraints(function) or any(each.pack for each in parameters):
        return
    types = _types(view, function)
    on_object = tuple(each in function.qualifiers for each in _ON_OBJECT)
    least = sum(each.default is None for each in parameters)
    for count in range(least, min(len(parameters), _MAX_PARAMETERS) + 1):
        passed = tuple(map(_as_passed, types[:count]))
        yield count, (passed, on_object, _template_head(function), function.since)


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
