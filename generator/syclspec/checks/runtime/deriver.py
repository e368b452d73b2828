"""The run-time checks of one extension."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from syclspec.checks.check import Check
from syclspec.checks.prober import Prober
from syclspec.checks.reasons import ReasonCode
from syclspec.checks.runtime.check import Derivation, Obstacle, RuntimeCheck
from syclspec.checks.runtime.conditions import Conditions, plain_edits
from syclspec.checks.runtime.exceptions import exception_checks, valid_call
from syclspec.checks.runtime.linking import link_checks
from syclspec.checks.runtime.placement import Place
from syclspec.checks.runtime.results import (
    aspect_check,
    bound_check,
    equivalence_check,
    returns_check,
)
from syclspec.checks.runtime.runnable_call import RunnableCall, Underivable
from syclspec.checks.runtime.sample_call import SampleCall
from syclspec.checks.runtime.sample_calls import SampleCalls
from syclspec.checks.runtime.spec_code import Forbidden, SpecCode
from syclspec.checks.samples import Sample
from syclspec.checks.text import is_name
from syclspec.cpp import FUNCTIONS
from syclspec.model import Declaration, Extension, Kind, Outcome, Qualifier, Result
from syclspec.model.facts import Fact, FactKind, Predicate

_Checks = tuple[RuntimeCheck, ...]
_Make = Callable[[RunnableCall], Sequence[RuntimeCheck]]
_ASPECT = re.compile(r"\baspect::([a-z]\w*)", re.ASCII)
_OF_RESULTS = {
    FactKind.EQUIVALENT: equivalence_check,
    FactKind.RETURNS: returns_check,
    FactKind.BOUND: bound_check,
}
# A function with no other faults can still be called as its spec says.
_HARMLESS = frozenset(
    {ReasonCode.NOT_NOEXCEPT, ReasonCode.NOT_CONSTEXPR, ReasonCode.NOT_EXPLICIT}
    | {ReasonCode.NOT_IMPLICIT, ReasonCode.MISSING_DEFAULT, ReasonCode.WRONG_DEFAULT}
)


class Deriver:
    def __init__(
        self,
        prober: Prober,
        others: Sequence[Extension] = (),
        validated: Mapping[str, Result] | None = None,
    ) -> None:
        """With `validate`'s results, by id, it keeps to what the implementation declares."""
        self.prober = prober
        self._validated = validated
        self.samples = cache(self._samples)
        self.calls = SampleCalls(prober, others, self.samples, self.is_available)
        self._spec_code = SpecCode([*others, prober.extension])
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in prober.extension.facts:
            self._facts[fact.declaration].append(fact)

    def is_available(self, declaration: Declaration) -> bool:
        if self._validated is None:
            return True
        result = self._validated.get(declaration.id)
        is_faulty = result and result.faults and _HARMLESS.issuperset(result.faults)
        return bool(result and (result.outcome is Outcome.PASS or is_faulty))

    def _samples(self, declaration: Declaration) -> list[Sample]:
        """At most two: the likeliest, and one that is unlike it."""
        likely = self.prober.samples(declaration)
        result = self._validated and self._validated.get(declaration.id)
        if result and result.samples:
            accepted = [
                next((s for s in likely if s.arguments == each), _with_arguments(likely[0], each))
                for each in result.samples
            ]
            return list(dict.fromkeys([accepted[0], accepted[-1]]))
        allows = partial(self.prober.limits.allows, declaration)
        return [min(likely, key=lambda each: (True, None, False).index(allows(each.arguments)))]

    def repairs(self, call: SampleCall) -> list[str]:
        """Statements that bring a call's plain numbers within what its clauses demand."""
        facts = self._facts[call.setting.declaration.id]
        return plain_edits(Conditions(call, self._spec_code).toward_valid(facts, boundaries=False))

    def aspects(self, declaration: Declaration) -> list[str]:
        """Those without which it cannot be used, or only throws."""
        around = self.prober.resolver.enclosing(declaration)
        facts = [fact for each in around for fact in self._facts[each.id]]
        stated = (fact.value for fact in facts if fact.kind is FactKind.NEEDS_ASPECT)
        return list(filter(is_name, dict.fromkeys([*stated, *_deciding_aspects(facts)])))

    def links(self, *, of_kernel_api: bool) -> Iterator[Check]:
        """`of_kernel_api` is for an implementation whose kernels are host code."""
        for each in self.prober.extension.declarations:
            is_wanted = each.kind in FUNCTIONS - {Kind.DEDUCTION_GUIDE} and self.is_available(each)
            if is_wanted and (of_kernel_api or self.place(each) != "device"):
                yield from link_checks(self.prober, each, self.samples(each))

    def place(self, declaration: Declaration) -> Place | None:
        result = self._validated and self._validated.get(declaration.id)
        if declaration.device_only or (result and result.reason == ReasonCode.DEVICE_ONLY):
            return "device"
        return self.calls.placement.of(declaration)

    def derivations(self) -> Iterator[Derivation]:
        for declaration in self.prober.extension.declarations:
            is_callable = declaration.kind in {*FUNCTIONS, Kind.INFO_DESCRIPTOR, Kind.ASPECT}
            is_deleted = Qualifier.DELETED in declaration.qualifiers
            if is_callable and not is_deleted and self.is_available(declaration):
                yield from self._of(declaration)

    def _of(self, declaration: Declaration) -> Iterator[Derivation]:
        if declaration.kind is Kind.ASPECT:
            yield self._derived(declaration, "query", [], lambda trial: [aspect_check(trial)])
            return
        groups: dict[tuple[FactKind, str], list[Fact]] = defaultdict(list)
        for fact in self._facts[declaration.id]:
            if fact.kind is FactKind.THROWS or fact.kind in _OF_RESULTS:
                is_query = declaration.kind is Kind.INFO_DESCRIPTOR and fact.kind is FactKind.THROWS
                groups[fact.kind, "" if is_query else fact.requirement].append(fact)
        if declaration.kind is Kind.INFO_DESCRIPTOR:
            yield self._query(declaration, groups.pop((FactKind.THROWS, ""), []))
        for (kind, _), facts in groups.items():
            make = exception_checks if kind is FactKind.THROWS else _result_checks
            yield self._derived(declaration, kind.value, facts, partial(make, facts=facts))

    def _query(self, descriptor: Declaration, facts: Sequence[Fact]) -> Derivation:
        """It is asked even if its clauses give no check. Then it speaks for none of them."""
        if facts:
            make = partial(exception_checks, facts=facts)
            if (derived := self._derived(descriptor, "query", facts, make)).checks:
                return derived
        return self._derived(descriptor, "query", [], lambda trial: [valid_call(trial, ())])

    def _derived(
        self, declaration: Declaration, name: str, facts: Sequence[Fact], make: _Make
    ) -> Derivation:
        own, needed = self._facts[declaration.id], self.aspects(declaration)
        if declaration.kind is Kind.INFO_DESCRIPTOR and not facts:
            # Words that were not understood may restrict it to the aspects that they name.
            needed += (n for f in own for words in f.unknown_words for n in _ASPECT.findall(words))
        is_thrown = any(fact.kind is FactKind.THROWS for fact in facts)
        requirements = tuple(dict.fromkeys(f.requirement for f in facts if f.requirement))
        derivation = Derivation(
            name=name,
            subject=declaration.id,
            requirements=requirements,
            aspects=() if is_thrown else tuple(dict.fromkeys(needed)),
        )

        def checks(place: Place) -> _Checks:
            samples = self.samples(declaration)[: 1 if is_thrown else None]
            trials = (
                RunnableCall(self.calls, self._spec_code, declaration, own, s, place)
                for s in samples
            )
            made = (check for trial in trials for check in make(trial))
            return tuple(replace(check, requirements=requirements) for check in made)

        place = "host" if is_thrown else self.place(declaration)
        try:
            first, fallback = (checks(place), ()) if place else _in_either(checks)
        except Underivable as error:
            return replace(derivation, obstacle=error.obstacle, message=str(error))
        except Forbidden as error:
            message = f"The spec's code is not run, since {error}."
            return replace(derivation, obstacle=Obstacle.CODE_FORBIDDEN, message=message)
        unread = [words for fact in facts for words in fact.unknown_words]
        return replace(
            derivation,
            requirements=(*requirements, *self._about_aspects(facts)),
            checks=first,
            fallback=fallback,
            message=f'No check follows from "{unread[0]}".' if unread else "",
        )

    def _about_aspects(self, facts: Sequence[Fact]) -> list[str]:
        """An aspect that alone decides whether a call throws is tested along with the call."""
        names, extension = _deciding_aspects(facts), self.prober.extension
        aspects = {
            each.id
            for each in (extension.declarations if names else ())
            if each.kind is Kind.ASPECT and each.name in names
        }
        return [each.id for each in extension.requirements if each.declaration in aspects]


def _in_either(checks: Callable[[Place], _Checks]) -> tuple[_Checks, _Checks]:
    """Those in a kernel and then those on the host, or the ones that can be written."""
    try:
        in_kernel = checks("device")
    except Underivable:
        return checks("host"), ()
    with suppress(Underivable):
        return in_kernel, checks("host")
    return in_kernel, ()


def _deciding_aspects(facts: Sequence[Fact]) -> list[str]:
    """The aspects whose lack is all that it takes for a call to throw."""
    thrown = (f.condition for f in facts if f.kind is FactKind.THROWS and f.condition)
    denied = (each.parts[0] for each in thrown if each.predicate is Predicate.NOT)
    return [each.values[0].code for each in denied if each.predicate is Predicate.HAS_ASPECT]


def _result_checks(trial: RunnableCall, facts: Sequence[Fact]) -> list[RuntimeCheck]:
    """Of those facts that give one."""
    checks, errors = [], []
    for fact in facts:
        try:
            checks.append(_OF_RESULTS[fact.kind](trial, fact))
        except Underivable as error:
            errors.append(error)
    if not checks:
        raise errors[0]
    return checks


def _with_arguments(sample: Sample, arguments: Mapping[str, str]) -> Sample:
    for name, argument in arguments.items():
        if sample.arguments.get(name) != argument:
            sample = sample.with_argument(name, argument)
    return sample
