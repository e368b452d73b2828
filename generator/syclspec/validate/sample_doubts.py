"""Which trial speaks for a declaration, given that a sample may be to blame for a refusal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.checks import Binding, Prober
from syclspec.checks import ReasonCode as Code
from syclspec.model import Declaration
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
        # Each argument that is accepted somewhere: with the words that limit it, or the name.
        self._accepted: set[tuple[str, str, str]] = set()
        self._exact: dict[tuple[str, object], Declaration] = {}
        for trial in (each for group in trials.values() for each in group):
            if trial.state is not State.HELD:
                continue
            declaration = trial.declaration
            if not trial.is_loose and not trial.probe.sample.bindings:
                self._exact[declaration.qualified_name, trial.places] = declaration
            for binding in trial.probe.sample.bindings:
                for words in self._limiting_words(trial, binding) or [declaration.qualified_name]:
                    self._accepted.add((words, binding.name, binding.argument))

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
            is_general = all(each.typical for each in bindings) or trial.codes.isdisjoint(_VARYING)
            return is_plain and is_general
        if trial.state is not State.REFUSED:
            return False
        is_firm = clang.is_firm(trial.error, trial.declaration, [each.name for each in bindings])
        is_firm &= not any(each.is_chosen_value for each in trial.class_bindings)
        return is_firm or all(self._is_stated(trial, each) for each in bindings)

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
            if Code.OUTPUT_BY_VALUE in trial.codes or any(
                all(self._must_work(trial, binding) for binding in _differing(trial, each))
                for each in held
            ):
                return trial
        return first

    def _must_work(self, trial: Trial, binding: Binding) -> bool:
        declaration, codes = trial.declaration, trial.codes
        if binding.name in trial.unsure:
            return False
        if self._is_stated(trial, binding):
            return True
        if binding.is_default and Code.BROKEN_BODY not in codes:
            return True
        is_refused = trial.state is State.REFUSED
        if binding.parameter.pack and is_refused and clang.is_about_count(trial.error):
            return True
        if binding in trial.class_bindings and not binding.is_chosen_value:
            is_special = any(map(self._prober.is_specialised, self._prober.enclosing(declaration)))
            names = trial.probe.sample.arguments
            is_general = Code.BROKEN_BODY not in codes and not is_refused
            is_general |= bool(is_refused and trial.error) and clang.is_firm(
                trial.error, declaration, names
            )
            if is_general and not is_special:
                return True
        if trial.state is State.FLAWED and not codes <= _VARYING:
            return binding.typical
        if not binding.every or self._prober.is_specialised(declaration):
            return False
        return not self._limits.class_may_exclude(declaration, binding.name, trial.probe.sample)

    def _to_blame(self, trial: Trial) -> tuple[Binding, ...]:
        """No sample holds: the arguments of this one that may be why."""
        bindings = trial.probe.sample.bindings
        if trial.state is State.ABSENT:
            is_member = bool(trial.places) and not trial.declaration.template_parameters
            return tuple(b for b in trial.class_bindings if is_member and b.name in trial.unsure)
        if trial.state is State.FLAWED and not trial.codes <= _OF_THE_SAMPLE:
            return ()
        doubtful = tuple(each for each in bindings if not self._is_allowed(trial, each))
        if trial.state is State.REFUSED and not trial.is_guess:
            is_of_class = any(each in trial.class_bindings for each in doubtful)
            names = [each.name for each in doubtful]
            if not is_of_class and clang.is_firm(trial.error, trial.declaration, names):
                return ()
        return doubtful

    def _is_allowed(self, trial: Trial, binding: Binding) -> bool:
        declaration = trial.declaration
        if binding.name in trial.unsure:
            limits = self._limiting_words(trial, binding)
            return self._is_accepted(trial, binding, limits) and all(limits)
        if self._is_stated(trial, binding):
            return True
        if clang.is_assertion(trial.error) and binding.is_chosen_value:
            return False
        if binding in trial.class_bindings:
            return not trial.is_guess
        if declaration.specialization is not None:
            return False
        return binding.typical or self._is_accepted(trial, binding, [declaration.qualified_name])

    def _is_accepted(self, trial: Trial, binding: Binding, keys: Sequence[str]) -> bool:
        """Whether the implementation takes this argument for a like declaration."""
        if not binding.typical and Code.BROKEN_BODY in trial.codes:
            return False
        return all((key, binding.name, binding.argument) in self._accepted for key in keys)

    def _is_stated(self, trial: Trial, binding: Binding) -> bool:
        """Whether the spec says which arguments it allows, and this is one."""
        if trial.is_guess or binding.name in trial.unsure:
            return False
        return self._limits.singles_out(trial.declaration, binding, trial.probe.sample)

    def _limiting_words(self, trial: Trial, binding: Binding) -> list[str]:
        own = self._limits.own(trial.declaration)
        return [limit.words for limit in own if binding.name in limit.parameters]


def _differing(trial: Trial, other: Trial) -> Iterator[Binding]:
    pairs = zip(trial.probe.sample.bindings, other.probe.sample.bindings, strict=True)
    return (one for one, two in pairs if one.argument != two.argument)
