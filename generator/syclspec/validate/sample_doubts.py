"""Which trial speaks for a declaration, given that a sample may be to blame for a refusal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from syclspec.checks import Binding, Prober
from syclspec.checks import ReasonCode as Code
from syclspec.checks.samples import is_type
from syclspec.checks.text import is_open
from syclspec.cpp import CLASSES, FUNCTIONS, identifiers
from syclspec.model import Declaration, Kind
from syclspec.validate import clang_messages as clang
from syclspec.validate.trials import Fault, State, Trial, Trials, best

# With a sample that the spec does not allow, a sound implementation may show any of these.
_OF_THE_SAMPLE = frozenset({Code.BROKEN_BODY, Code.WRONG_BASE})
_VARYING = _OF_THE_SAMPLE | {Code.WRONG_TYPE, Code.WRONG_VALUE}


@dataclass(frozen=True, slots=True)
class Decisive:
    trial: Trial
    doubtful: tuple[Binding, ...] = ()  # arguments that may be the only reason why it did not hold

    @property
    def is_failure(self) -> bool:
        is_bad = self.trial.state in {State.ABSENT, State.REFUSED, State.FLAWED}
        return is_bad and not self.doubtful


class SampleDoubts:
    def __init__(self, prober: Prober, trials: Trials) -> None:
        self._limits = prober.limits
        self._prober = prober
        self._accepted: set[tuple[object, str, str]] = set()  # by `_key`
        self._of_classes: set[tuple[str, str, str]] = set()  # a class's id, a name and an argument
        self._reached: dict[tuple[str, object], set[str]] = {}  # who holds by this callee
        self._exact: dict[tuple[str, object], Declaration] = {}
        for trial in (each for group in trials.values() for each in group if each.is_usable):
            declaration, bindings = trial.declaration, trial.probe.sample.bindings
            if declaration.kind in CLASSES:
                self._of_classes |= {(declaration.id, b.name, b.argument) for b in bindings}
            if trial.state is State.HELD:
                callee = declaration.qualified_name, trial.places
                self._reached.setdefault(callee, set()).add(declaration.id)
                if not trial.is_loose and not bindings:
                    self._exact[callee] = declaration
                self._accepted |= {self._key(trial, each) for each in bindings}

    def decisive(self, trials: Sequence[Trial]) -> Decisive:
        if held := [each for each in trials if each.state is State.HELD]:
            return Decisive(self._despite(held, trials))
        is_usable = any(each.is_usable for each in trials)
        for state in (State.FLAWED, State.REFUSED, State.ABSENT):
            found = [each for each in trials if each.state is state]
            if found and (state is State.FLAWED or not is_usable):
                weighed = (Decisive(each, self._to_blame(each)) for each in found)
                first = next(weighed)
                return (
                    next((e for e in weighed if e.is_failure), first) if first.doubtful else first
                )
        return Decisive(best(trials))

    def is_certain(self, trial: Trial) -> bool:
        """Whether it did not hold with a sample that no other would do better than."""
        bindings = trial.probe.sample.bindings
        if trial.state is State.FLAWED:
            is_plain = not self._prober.is_specialised(trial.declaration) and not trial.unsure
            may_exclude = partial(self._limits.class_may_exclude, trial.declaration)
            is_plain &= not any(may_exclude(each.name, trial.probe.sample) for each in bindings)
            is_general = all(each.typical for each in bindings) or trial.codes.isdisjoint(_VARYING)
            return is_plain and is_general
        if trial.state is not State.REFUSED:
            return False
        is_firm = clang.is_firm(trial.error, trial.declaration, [each.name for each in bindings])
        is_firm &= not any(each.is_chosen_value for each in trial.class_bindings)
        is_firm &= all(each.argument for each in bindings)
        return is_firm or all(
            self._is_stated(trial, each) and each not in trial.class_bindings for each in bindings
        )

    def _despite(self, held: Sequence[Trial], trials: Sequence[Trial]) -> Trial:
        """Some samples hold. Another's failure counts if the spec plainly allows that sample."""
        first = held[0]
        other = self._exact.get((first.declaration.qualified_name, first.places))
        if first.is_loose and other:
            complaint = f"lacks this overload; `{other.signature}` stands in"
            return replace(
                first, state=State.FLAWED, faults=(Fault(Code.MISSING_OVERLOAD, complaint),)
            )
        for trial in trials:
            if trial.state not in {State.FLAWED, State.REFUSED, State.ABSENT} or trial.is_guess:
                continue
            if all(map(self._is_shared, held)) and self._own_callee_refuses_const(trial):
                return trial  # the samples that hold convert to what another overload takes
            if Code.OUTPUT_BY_VALUE in trial.codes or any(
                all(self._must_work(trial, binding) for binding in _differing(trial, each))
                for each in held
            ):
                return trial
        return first

    def _must_work(self, trial: Trial, binding: Binding) -> bool:
        declaration, codes = trial.declaration, trial.codes
        is_of_class = binding in trial.class_bindings
        if binding.name in trial.unsure or (is_of_class and not self._suits_class(trial, binding)):
            return False
        if self._is_stated(trial, binding):
            return True
        if binding.is_default and Code.BROKEN_BODY not in codes:
            return True
        is_refused = trial.state is State.REFUSED
        is_filled = binding.parameter.pack and binding.argument
        if is_filled and is_refused and clang.is_about_count(trial.error):
            return True
        if is_of_class and not binding.is_chosen_value:
            if Code.BROKEN_BODY in codes and is_type(binding.parameter):
                return False  # as in C++'s own library, a member may suit only some of the types
            is_special = any(map(self._prober.is_specialised, self._prober.enclosing(declaration)))
            names = trial.probe.sample.arguments
            is_firm = is_refused and trial.error and clang.is_firm(trial.error, declaration, names)
            if (is_firm or not (is_refused or Code.BROKEN_BODY in codes)) and not is_special:
                return True
        if trial.state is State.FLAWED and not codes <= _VARYING:
            return binding.typical
        if not binding.every or self._prober.is_specialised(declaration) or _is_open(declaration):
            return False
        return not self._limits.class_may_exclude(declaration, binding.name, trial.probe.sample)

    def _to_blame(self, trial: Trial) -> tuple[Binding, ...]:
        """No sample holds: the arguments of this one that may be why."""
        bindings, declaration = trial.probe.sample.bindings, trial.declaration
        if trial.state is State.ABSENT:
            is_member = bool(trial.places) and not declaration.template_parameters
            return tuple(b for b in trial.class_bindings if is_member and b.name in trial.unsure)
        doubtful = tuple(each for each in bindings if not self._is_allowed(trial, each))
        if trial.state is State.FLAWED:
            is_astray = declaration.kind in FUNCTIONS and self._is_shared(trial)
            is_astray |= trial.is_guess and bool(trial.unsure) and trial.codes <= _VARYING
            return doubtful if is_astray or trial.codes <= _OF_THE_SAMPLE else ()
        is_of_class = any(each in trial.class_bindings for each in doubtful)
        if trial.is_guess or is_of_class or not all(each.argument for each in doubtful):
            return doubtful
        names = [each.name for each in doubtful]
        is_firm = clang.is_firm(trial.error, declaration, names)
        return () if is_firm or self._own_callee_refuses_const(trial) else doubtful

    def _is_shared(self, trial: Trial) -> bool:
        """Whether another declaration holds by the same callee."""
        declaration = trial.declaration
        holders = self._reached.get((declaration.qualified_name, trial.places), set())
        return bool(holders - {declaration.id})

    def _own_callee_refuses_const(self, trial: Trial) -> bool:
        """A candidate by which no declaration holds can only be meant for this one."""
        declaration = trial.declaration
        candidates = clang.refused_for_const(trial.error, declaration, trial.probe.sample.arguments)
        return any((declaration.qualified_name, (at,)) not in self._reached for at in candidates)

    def _is_allowed(self, trial: Trial, binding: Binding) -> bool:
        declaration = trial.declaration
        is_of_class = binding in trial.class_bindings
        if is_of_class and not self._suits_class(trial, binding):
            return False
        if binding.name in trial.unsure:
            return all(self._limiting_words(trial, binding)) and self._is_accepted(trial, binding)
        if self._is_stated(trial, binding):
            return True
        if clang.is_assertion(trial.error) and binding.is_chosen_value:
            return False
        if is_of_class:
            return not trial.is_guess
        if not binding.argument and trial.state is State.REFUSED:
            return False  # a spec seldom says that a pack cannot be empty
        if declaration.specialization is not None or _is_open(declaration):
            return False
        return binding.typical or self._is_accepted(trial, binding)

    def _suits_class(self, trial: Trial, binding: Binding) -> bool:
        """A member's limits may have changed an argument into one that its class was not given."""
        around = self._prober.enclosing(trial.declaration)
        keys = ((each.id, binding.name, binding.argument) for each in around)
        return not around or binding.typical or any(each in self._of_classes for each in keys)

    def _is_accepted(self, trial: Trial, binding: Binding) -> bool:
        """Whether the implementation takes this argument for a like declaration."""
        is_plausible = binding.typical or Code.BROKEN_BODY not in trial.codes
        return is_plausible and self._key(trial, binding) in self._accepted

    def _key(self, trial: Trial, binding: Binding) -> tuple[object, str, str]:
        """Overloads are alike. So are declarations with the same limits and fixed types."""
        declaration = trial.declaration
        if not (words := self._limiting_words(trial, binding)):
            return declaration.qualified_name, binding.name, binding.argument
        names = trial.probe.sample.arguments.keys()
        fixed = (p.type for p in declaration.parameters if names.isdisjoint(identifiers(p.type)))
        return (*words, frozenset(fixed)), binding.name, binding.argument

    def _is_stated(self, trial: Trial, binding: Binding) -> bool:
        """Whether the spec says which arguments it allows, and this is one."""
        if trial.is_guess or binding.name in trial.unsure:
            return False
        return self._limits.singles_out(trial.declaration, binding, trial.probe.sample)

    def _limiting_words(self, trial: Trial, binding: Binding) -> list[str]:
        own = self._limits.own(trial.declaration)
        return [limit.words for limit in own if binding.name in limit.parameters]


def _is_open(declaration: Declaration) -> bool:
    """An alias for a type of the implementation's choice need not exist for every argument."""
    return declaration.kind is Kind.ALIAS and is_open(declaration.type)


def _differing(trial: Trial, other: Trial) -> Iterator[Binding]:
    pairs = zip(trial.probe.sample.bindings, other.probe.sample.bindings, strict=True)
    return (one for one, two in pairs if one.argument != two.argument)
