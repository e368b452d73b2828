"""Trying each declaration with more and more samples, in as few compilations as will do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from syclspec.checks import Depth, Probe, Sample
from syclspec.checks.calls import is_operator
from syclspec.cpp import FUNCTIONS
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.validate.bench import Bench
from syclspec.validate.trials import State, Trial, Trials
from syclspec.validate.verdicts import Judge

MAX_BATCH = 2000  # probes in one compilation, which bounds memory
MAX_BODIES = 3  # samples with which one template's definition is instantiated
_WIDER_STEPS = (slice(6), slice(6, 24), slice(24, None))


def attempt(bench: Bench, declarations: Sequence[Declaration], known: Trials) -> Trials:
    """`known` has the trials of classes that are not among the declarations."""
    prober = bench.prober

    def template_depth(declaration: Declaration) -> int:
        return sum(bool(each.template_parameters) for each in prober.enclosing(declaration))

    # The members of a class template wait until it is known which arguments the class accepts.
    trials: Trials = {}
    for _, stage in groupby(sorted(declarations, key=template_depth), template_depth):
        trials |= _Stage(bench, list(stage), known | trials).run()
    return trials


class _Stage:
    def __init__(self, bench: Bench, declarations: Sequence[Declaration], known: Trials) -> None:
        self._bench = bench
        self._prober = bench.prober
        self._declarations = declarations
        self._prose = bench.prose
        self._known = known
        self._trials: Trials = {each.id: [] for each in declarations}

    def run(self) -> Trials:
        for declaration, found in self._round(self._likely):
            self._trials[declaration.id] = found
        for declaration, found in self._round(self._as_hidden_friend, friends_only=True):
            if any(trial.is_usable for trial in found):
                self._trials[declaration.id] = found
        self._confirm()
        judge = Judge(self._prober, self._prose, self._trials)
        wider = {
            each.id: self._prober.wider_samples(each, self._outer(each))
            for each in self._declarations
            if self._needs_more_samples(each) and not judge.is_certain_refusal(each)
        }
        for step in _WIDER_STEPS:
            self._search({key: samples[step] for key, samples in wider.items()})
        return self._trials

    def _round(
        self, probes_of: Callable[[Declaration], Iterable[Probe]], **options: bool
    ) -> list[tuple[Declaration, list[Trial]]]:
        probes = [probe for each in self._declarations for probe in probes_of(each)]
        trials = [
            trial
            for start in range(0, len(probes), MAX_BATCH)
            for trial in self._bench.run(probes[start : start + MAX_BATCH], **options)
        ]
        groups = (list(group) for _, group in groupby(trials, lambda t: t.probe.declaration.id))
        return [(group[0].probe.declaration, group) for group in groups]

    def _search(self, samples: Mapping[str, Sequence[Sample]]) -> None:
        """A quick look, in which one probe may hide another, for samples that are worth more."""

        def glances(declaration: Declaration) -> Iterable[Probe]:
            if declaration.id in samples and self._needs_more_samples(declaration):
                for sample in samples[declaration.id]:
                    yield self._prober.probe(declaration, sample, depth=Depth.BRIEF)

        for declaration, found in self._round(glances):
            for trial in found:
                if trial.state is State.REFUSED:
                    self._trials[declaration.id].append(replace(trial, is_guess=True))
                elif trial.state in {State.HELD, State.FLAWED}:
                    self._trials[declaration.id].append(replace(trial, state=State.HELD))
        self._confirm()

    def _confirm(self) -> None:
        """A declaration passes only on a probe of full depth."""

        def deeper(declaration: Declaration) -> Iterable[Probe]:
            held = [each.probe for each in self._trials[declaration.id] if each.state is State.HELD]
            if self._is_plainly_flawed(declaration):
                del self._trials[declaration.id][1:]
            elif all(probe.depth is not self._bench.depth for probe in held):
                for probe in held[:MAX_BODIES]:
                    yield self._prober.probe(declaration, probe.sample, depth=self._bench.depth)

        for declaration, found in self._round(deeper):
            kept = [each for each in self._trials[declaration.id] if each.state is not State.HELD]
            self._trials[declaration.id] = kept + found

    def _outer(self, declaration: Declaration) -> list[Sample]:
        """The samples that the nearest class template around a declaration has accepted."""
        for each in reversed(self._prober.enclosing(declaration)):
            if each.template_parameters and (trials := self._known.get(each.id)):
                usable = [trial for trial in trials if trial.is_usable]
                return [trial.probe.sample for trial in usable[:12] or trials[:1]]
        return []

    def _likely(self, declaration: Declaration) -> Iterable[Probe]:
        samples = self._prober.samples(declaration, self._outer(declaration))
        for index, sample in enumerate(samples):
            # Bodies are slow, so only those are repeated that could show a fault.
            is_telling = index < MAX_BODIES and all(each.typical for each in sample.bindings)
            is_telling &= all(
                a == b or a.every for a, b in zip(sample.bindings, samples[0].bindings, strict=True)
            )
            is_full = index == 0 or is_telling or declaration.kind not in FUNCTIONS
            depth = self._bench.depth if is_full else Depth.BRIEF
            yield self._prober.probe(declaration, sample, depth=depth)

    def _as_hidden_friend(self, declaration: Declaration) -> Iterable[Probe]:
        trials = self._trials[declaration.id]
        if (
            declaration.kind is Kind.FUNCTION
            and declaration.parameters
            and Qualifier.FRIEND not in declaration.qualifiers
            and not is_operator(declaration.name)
            and self._bench.may_be_friend(declaration.name)
            and not any(trial.is_usable or trial.state is State.HELD for trial in trials)
        ):
            for trial in trials[:MAX_BODIES]:
                yield self._prober.probe(declaration, trial.probe.sample, unqualified=True)

    def _is_plainly_flawed(self, declaration: Declaration) -> bool:
        """Whether it failed with a sample that no other would do better than."""
        first = self._trials[declaration.id][0]
        is_plain = all(each.typical for each in first.probe.sample.bindings)
        is_plain &= not self._prose.is_conditional(declaration)
        # The sample may have met a specialisation, of which the primary template says nothing.
        namesakes = self._prose.declared_names.get(declaration.name, ())
        is_plain &= declaration.specialization is not None or not any(
            each.specialization for each in namesakes
        )
        return (
            first.state is State.FLAWED
            and is_plain
            and not any(
                self._prose.limits(declaration, each.parameter) and each.every
                for each in first.probe.sample.bindings
            )
        )

    def _needs_more_samples(self, declaration: Declaration) -> bool:
        trials = self._trials[declaration.id]
        if any(trial.state is State.HELD for trial in trials):
            return False
        first = trials[0]
        if (
            not first.probe.sample.bindings
            or first.check == "probe"
            or self._is_plainly_flawed(declaration)
        ):
            return False
        if first.state is State.ABSENT:  # a member of a class template may depend on its arguments
            return bool(first.places) and not declaration.template_parameters
        if first.error and first.error.message.startswith(("use of undeclared", "unknown type")):
            return first.check == "sample"
        if first.state is State.BLOCKED and first.error and "enable_if" in first.error.message:
            return True  # the spec's own signature rules this sample out
        return not any(trial.is_usable and trial.check != "body" for trial in trials)
