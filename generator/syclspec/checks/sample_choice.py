"""Choosing a declaration's samples, within the limits that the spec sets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice, product

from syclspec.checks.limits import Limit, Limits
from syclspec.checks.sampler import Sampler
from syclspec.checks.samples import (
    MAX_SAMPLES,
    UNNAMED,
    Binding,
    Sample,
    is_type,
    likely_samples,
    wider_samples,
)
from syclspec.cpp import FUNCTIONS, Resolver
from syclspec.model import Declaration, Kind, TemplateParameter


class SampleChoice:
    def __init__(self, resolver: Resolver, sampler: Sampler, limits: Limits) -> None:
        self._resolver = resolver
        self._sampler = sampler
        self._limits = limits
        self._of_classes: dict[str, list[Sample]] = {}

    def likely(self, declaration: Declaration, outer: Sequence[Sample]) -> list[Sample]:
        outer = self._clear(declaration, outer or self._outer(declaration))
        candidates = self._candidates(declaration)
        # A class's members are checked with each of its samples; for a function, few are enough.
        is_guess = any(len(each) > 1 and not each[0].typical for each in candidates)
        is_guess |= any(each[0].parameter.pack for each in candidates)  # an empty one shows little
        most = 1 + is_guess if declaration.kind in FUNCTIONS else MAX_SAMPLES
        own = list(likely_samples(candidates, most))
        combined = [
            *(Sample(outer[0].bindings + bindings) for bindings in own),
            *(Sample(each.bindings + own[0]) for each in outer[1:] if _tells(each, outer[0])),
        ]
        within = (self._within_limits(declaration, each) for each in combined)
        found = _distinct(filter(None, within))[:MAX_SAMPLES] or combined[:1]
        if not (avoided := self._limits.avoided(declaration)):
            return found
        # The first keeps the defaults, for the class's own checks. The rest are for its members.
        clear = []
        for sample in found:
            for limit in avoided:
                if self._limits.holds(limit, sample.arguments) is False:
                    sample = self._changed_for(limit, sample, True)
            clear.append(sample)
        return _distinct([found[0], *clear])

    def _clear(self, member: Declaration, outer: Sequence[Sample]) -> Sequence[Sample]:
        """Those of its class's samples that reach no specialisation, if there are any."""
        classes = list(self._resolver.enclosing(member))[1:]
        limits = [limit for each in classes for limit in self._limits.avoided(each)]
        holds = self._limits.holds
        return [
            s for s in outer if all(holds(e, s.arguments) is not False for e in limits)
        ] or outer

    def wider(self, declaration: Declaration, outer: Sequence[Sample]) -> list[Sample]:
        outer = self._clear(declaration, outer)
        tried = self.likely(declaration, outer)
        likely = self._candidates(declaration)
        first = tried[0].bindings[: len(tried[0].bindings) - len(likely)]
        classes = list(self._resolver.enclosing(declaration))[1:]
        if not likely and len(classes) == 1:  # a member that only some classes have
            first, likely = (), self._candidates(classes[0])
        wide = wider_samples([self._sampler.wider(each) for each in likely])
        found = (Sample(first + each) for each in chain(likely_samples(likely, MAX_SAMPLES), wide))
        others = (
            Sample(each.bindings + tried[0].bindings[len(first) :]) for each in outer if first
        )
        fresh = _distinct([*tried, *others, *found])[len(tried) :]
        allowed = (s for s in fresh if self._limits.allows(declaration, s.arguments) is not False)
        return list(self._clear(declaration, list(islice(allowed, MAX_SAMPLES))))

    def unlimited(self, declaration: Declaration, name: str) -> list[str]:
        for each in self._resolver.enclosing(declaration):
            for parameter in (*(each.template_parameters or ()), *each.scope_template_parameters):
                if parameter.name == name:
                    return [b.argument for b in self._sampler.candidates(parameter, each, ())]
        return []

    def _outer(self, declaration: Declaration) -> list[Sample]:
        if owner := next(islice(self._resolver.enclosing(declaration), 1, None), None):
            if owner.id not in self._of_classes:
                self._of_classes[owner.id] = self.likely(owner, ())
            return self._of_classes[owner.id]
        parameters = _named(declaration.scope_template_parameters, "Outer")
        candidates = [self._sampler.candidates(each, declaration, ()) for each in parameters]
        return _distinct(map(Sample, likely_samples(candidates, MAX_SAMPLES)))

    def _candidates(self, declaration: Declaration) -> list[list[Binding]]:
        level = len(list(self._resolver.enclosing(declaration))) - 1
        parameters = _named(declaration.template_parameters or (), level)
        return [self._for_parameter(declaration, each) for each in parameters]

    def _for_parameter(
        self, declaration: Declaration, parameter: TemplateParameter
    ) -> list[Binding]:
        name = parameter.name or ""
        suggested = self._limits.suggested(declaration, name)
        found = self._sampler.candidates(parameter, declaration, suggested)
        # With no arguments, a call tends to reach some other overload.
        if parameter.pack and (declaration.kind is Kind.DEDUCTION_GUIDE or not is_type(parameter)):
            found = [each for each in found if each.argument] or found
        allows = self._limits.allows
        return [b for b in found if allows(declaration, {name: b.argument}) is not False] or found

    def _within_limits(self, declaration: Declaration, sample: Sample) -> Sample | None:
        """The sample, changed where a limit rules it out or another argument is plainly allowed."""
        for limit in self._limits.own(declaration):
            holds = self._limits.holds(limit, sample.arguments)
            if holds is False or (holds is None and limit.condition):
                sample = self._changed_for(limit, sample, holds is False)
        return None if self._limits.allows(declaration, sample.arguments) is False else sample

    def _changed_for(self, limit: Limit, sample: Sample, is_ruled_out: bool) -> Sample:
        assert limit.condition
        if not is_ruled_out and limit.condition.unknown_words:
            return sample
        choices = [
            [each, *self._for_parameter(limit.declaration, each.parameter)[:8]]
            if each.name in limit.parameters
            else [each]
            for each in sample.bindings
        ]
        fallback = sample
        for changed in map(Sample, islice(product(*choices), MAX_SAMPLES)):
            holds = self._limits.holds(limit, changed.arguments)
            if holds is False or self._limits.allows(limit.declaration, changed.arguments) is False:
                continue
            if holds:
                return changed
            if is_ruled_out and fallback is sample:
                fallback = changed
        return fallback


def _tells(sample: Sample, first: Sample) -> bool:
    """Members often exist for only some sizes or modes, so those are tried only if need be."""
    pairs = zip(sample.bindings, first.bindings, strict=True)
    return any(one.argument != two.argument and not one.is_chosen_value for one, two in pairs)


def _named(parameters: Sequence[TemplateParameter], level: object) -> list[TemplateParameter]:
    return [
        each if each.name else replace(each, name=f"{UNNAMED}{level}_{position}")
        for position, each in enumerate(parameters, 1)
    ]


def _distinct(samples: Iterable[Sample]) -> list[Sample]:
    found: dict[tuple[str, ...], Sample] = {}
    for sample in samples:
        found.setdefault(tuple(each.argument for each in sample.bindings), sample)
    return list(found.values())
