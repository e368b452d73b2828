"""Trying each declaration with more and more samples, in as few compilations as will do."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from syclspec.model import Declaration, Kind, Qualifier
from syclspec.render.probes import Probe, Sample
from syclspec.render.probes.calls import is_operator
from syclspec.validate.trials import Bench, State, Trial

MAX_BATCH = 2000  # probes in one compilation, which bounds memory
MAX_BODIES = 3  # samples with which one template's definition is instantiated

Trials = dict[str, list[Trial]]  # by the declaration's id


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
        self._known = known
        self._trials: Trials = {each.id: [] for each in declarations}

    def run(self) -> Trials:
        prober = self._prober
        self._add(self._likely)
        for declaration, found in self._round(self._as_hidden_friend, friends_only=True):
            if any(trial.is_usable for trial in found):
                self._trials[declaration.id] = found
        self._add(
            lambda each: (
                (
                    prober.probe(each, sample, body=False)
                    for sample in prober.wider_samples(each, self._outer(each))
                )
                if self._needs_more_samples(each)
                else ()
            )
        )
        for declaration, found in self._round(self._with_bodies):
            unchecked = {trial.probe.sample for trial in found}
            kept = [
                trial
                for trial in self._trials[declaration.id]
                if trial.probe.sample not in unchecked and trial.state is not State.HELD
            ]
            self._trials[declaration.id] = found + kept
        return self._trials

    def _round(
        self, probes_of: Callable[[Declaration], Iterable[Probe]], *, friends_only: bool = False
    ) -> list[tuple[Declaration, list[Trial]]]:
        probes = [probe for each in self._declarations for probe in probes_of(each)]
        trials = [
            trial
            for start in range(0, len(probes), MAX_BATCH)
            for trial in self._bench.run(
                probes[start : start + MAX_BATCH], friends_only=friends_only
            )
        ]
        groups = (list(group) for _, group in groupby(trials, lambda t: t.probe.declaration.id))
        return [(group[0].probe.declaration, group) for group in groups]

    def _add(self, probes_of: Callable[[Declaration], Iterable[Probe]]) -> None:
        for declaration, found in self._round(probes_of):
            self._trials[declaration.id] += found

    def _outer(self, declaration: Declaration) -> list[Sample]:
        """The samples that the nearest class template around a declaration has accepted."""
        for each in reversed(self._prober.enclosing(declaration)):
            if each.template_parameters and (trials := self._known.get(each.id)):
                usable = [
                    trial
                    for trial in trials
                    if trial.is_usable and trial.state is not State.REFUSED
                ]
                return [trial.probe.sample for trial in usable[:12] or trials[:1]]
        return []

    def _likely(self, declaration: Declaration) -> Iterable[Probe]:
        samples = self._prober.samples(declaration, self._outer(declaration))
        for index, sample in enumerate(samples):
            yield self._prober.probe(declaration, sample, body=index < MAX_BODIES)

    def _as_hidden_friend(self, declaration: Declaration) -> Iterable[Probe]:
        trials = self._trials[declaration.id]
        if (
            declaration.kind is Kind.FUNCTION
            and declaration.parameters
            and Qualifier.FRIEND not in declaration.qualifiers
            and not is_operator(declaration.name)
            and not any(trial.is_usable or trial.state is State.HELD for trial in trials)
        ):
            for trial in trials:
                yield self._prober.probe(declaration, trial.probe.sample, unqualified=True)

    def _needs_more_samples(self, declaration: Declaration) -> bool:
        states = {trial.state for trial in self._trials[declaration.id]}
        return bool(declaration.template_parameters) and not states & {State.HELD, State.ABSENT}

    def _with_bodies(self, declaration: Declaration) -> Iterable[Probe]:
        """A template passes only once its definition has been instantiated."""
        held = [trial.probe for trial in self._trials[declaration.id] if trial.state is State.HELD]
        if held and not any(check.name == "body" for probe in held for check in probe.checks):
            again = (self._prober.probe(declaration, probe.sample) for probe in held[:MAX_BODIES])
            yield from (probe for probe in again if any(c.name == "body" for c in probe.checks))
