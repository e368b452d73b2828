"""Trying each declaration with more and more samples, in as few compilations as will do."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from syclspec.checks import Depth, Probe, ReasonCode, Sample
from syclspec.checks.calls import is_operator
from syclspec.cpp import FUNCTIONS, is_conversion
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.validate.compilation import Compilation
from syclspec.validate.probe_batches import ProbeCompiler
from syclspec.validate.sample_doubts import SampleDoubts
from syclspec.validate.trials import State, Trial, Trials

MAX_BODIES = 3  # samples with which one template's definition is instantiated
MAX_CLASS_SAMPLES = 12  # with which a class template's members are tried
_WIDER_STEPS = (slice(6), slice(6, 24), slice(24, None))


@dataclass(frozen=True)
class SampleSearch:
    compiler: ProbeCompiler
    compilation: Compilation
    may_be_friend: Callable[[str], bool]  # whether it is worth looking for a hidden friend
    on_tried: Callable[[], None] = lambda: None  # told of each declaration's first trials

    def run(self, declarations: Sequence[Declaration], known: Trials) -> Trials:
        """`known` has the trials of classes that are not among the declarations."""

        def template_depth(declaration: Declaration) -> int:
            around = self.compiler.prober.enclosing(declaration)
            return sum(bool(each.template_parameters) for each in around)

        # The members of a class template wait until it is known which arguments it accepts.
        trials: Trials = {}
        for _, stage in groupby(sorted(declarations, key=template_depth), template_depth):
            trials |= _Stage(self, list(stage), known | trials).run()
        return trials


class _Stage:
    def __init__(
        self, search: SampleSearch, declarations: Sequence[Declaration], known: Trials
    ) -> None:
        self._search = search
        self._prober = search.compiler.prober
        self._declarations = declarations
        self._known = known
        self._trials: Trials = {}
        self._doubts = SampleDoubts(self._prober, {})

    def run(self) -> Trials:
        for key, found in self._round(self._likely):
            self._trials[key] = found
            self._search.on_tried()
        for key, found in self._round(self._unnamed):
            if any(trial.is_usable for trial in found):
                self._trials[key] = found
        self._confirm()
        wider = {
            each.id: self._prober.wider_samples(each, self._outer(each))
            for each in self._declarations
            if self._needs_more_samples(each)
        }
        for step in _WIDER_STEPS:
            self._glance({key: samples[step] for key, samples in wider.items()})
        return self._trials

    def _round(
        self, probes_of: Callable[[Declaration], Iterable[Probe]]
    ) -> Iterator[tuple[str, list[Trial]]]:
        # An error in a template has its whole batch compiled again, so likely ones stay together.
        groups = sorted((list(probes_of(each)) for each in self._declarations), key=_is_risky)
        probes = [probe for group in groups for probe in group]
        trials = self._search.compiler.trials(self._search.compilation, probes)
        return ((key, list(group)) for key, group in groupby(trials, lambda t: t.declaration.id))

    def _glance(self, samples: Mapping[str, Sequence[Sample]]) -> None:
        """A quick look, in which one probe may hide another, for samples that are worth more."""

        def brief(declaration: Declaration) -> Iterable[Probe]:
            if declaration.id in samples and self._needs_more_samples(declaration):
                for sample in samples[declaration.id]:
                    yield self._prober.probe(declaration, sample, depth=Depth.BRIEF)

        for key, found in self._round(brief):
            for trial in sorted(found, key=lambda each: each.state is not State.HELD):
                if trial.is_usable and trial.state >= State.FLAWED:
                    self._trials[key].append(replace(trial, state=State.HELD, is_guess=True))
                elif trial.state is State.REFUSED:
                    self._trials[key].append(replace(trial, is_guess=True))
        self._confirm()

    def _confirm(self) -> None:
        """A declaration passes only on a probe of full depth."""

        def deeper(declaration: Declaration) -> Iterable[Probe]:
            trials = self._trials[declaration.id]
            held = [each.probe for each in trials if each.state is State.HELD]
            if all(probe.depth is not Depth.DEFINITION for probe in held):
                for probe in held[:MAX_BODIES]:
                    yield self._prober.probe(declaration, probe.sample)

        for key, found in self._round(deeper):
            is_guess = any(each.is_guess for each in self._trials[key])
            kept = [each for each in self._trials[key] if each.state is not State.HELD]
            self._trials[key] = kept + [replace(each, is_guess=is_guess) for each in found]

    def _outer(self, declaration: Declaration) -> list[Sample]:
        """The samples that the nearest class template around a declaration has accepted."""
        for each in reversed(self._prober.enclosing(declaration)):
            if each.template_parameters and (trials := self._known.get(each.id)):
                usable = [trial for trial in trials if trial.is_usable]
                return [trial.probe.sample for trial in usable[:MAX_CLASS_SAMPLES] or trials[:1]]
        return []

    def _likely(self, declaration: Declaration) -> Iterable[Probe]:
        samples = self._prober.samples(declaration, self._outer(declaration))
        for index, sample in enumerate(samples):
            # Bodies are slow, so only those are repeated that could show a fault.
            pairs = zip(sample.bindings, samples[0].bindings, strict=True)
            is_telling = index < MAX_BODIES and all(a == b or a.every for a, b in pairs)
            is_full = is_telling or declaration.kind not in FUNCTIONS
            depth = Depth.DEFINITION if is_full else Depth.BRIEF
            yield self._prober.probe(declaration, sample, depth=depth)

    def _unnamed(self, declaration: Declaration) -> Iterable[Probe]:
        """A function may be a hidden friend, and a conversion may be the target's constructor."""
        trials = self._trials[declaration.id]
        if any(trial.is_usable for trial in trials):
            return
        is_free = declaration.kind is Kind.FUNCTION and not is_operator(declaration.name)
        is_free &= bool(declaration.parameters) and Qualifier.FRIEND not in declaration.qualifiers
        is_to_class = is_conversion(declaration) and (declaration.type or "").endswith(">")
        if is_to_class or (is_free and self._search.may_be_friend(declaration.name)):
            for trial in trials[:MAX_BODIES]:
                yield self._prober.probe(declaration, trial.probe.sample, unqualified=True)

    def _needs_more_samples(self, declaration: Declaration) -> bool:
        trials = self._trials[declaration.id]
        first = trials[0]
        if not first.probe.sample.bindings or ReasonCode.SPEC_NOT_WRITABLE in first.codes:
            return False
        classes = (self._known.get(each.id) for each in self._prober.enclosing(declaration))
        if any(found and not any(each.is_usable for each in found) for found in classes):
            return False
        if any(each.state in {State.HELD, State.STOPPED} for each in trials):
            return False
        if first.state is State.ABSENT:  # a member of a class template may depend on its arguments
            return bool(first.places) and not declaration.template_parameters
        names = first.probe.sample.arguments
        is_sought_in_sample = any(f"{name}::" in declaration.signature for name in names)
        if first.state is State.BLOCKED and first.missing and not is_sought_in_sample:
            return False
        if any(self._doubts.is_certain(each) for each in trials if not each.is_guess):
            return False
        return not any(each.is_usable and not _may_be_the_samples(each) for each in trials)


def _may_be_the_samples(flawed: Trial) -> bool:
    is_past_limit = bool(flawed.unsure) and flawed.codes == {ReasonCode.WRONG_TYPE}
    return is_past_limit or ReasonCode.BROKEN_BODY in flawed.codes


def _is_risky(probes: Sequence[Probe]) -> bool:
    return not all(each.typical for probe in probes for each in probe.sample.bindings)
