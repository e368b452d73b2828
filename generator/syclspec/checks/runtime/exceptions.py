"""The checks of what a function or a query throws."""

from collections.abc import Iterator, Sequence

from syclspec.checks.check import Expect
from syclspec.checks.runtime.check import Obstacle, RuntimeCheck
from syclspec.checks.runtime.conditions import ABOUT_THE_DEVICE, Way
from syclspec.checks.runtime.linking import is_sure
from syclspec.checks.runtime.runnable_call import RunnableCall, Underivable
from syclspec.checks.text import is_name
from syclspec.core import core_members
from syclspec.model.fact_text import describe_condition
from syclspec.model.facts import Condition, Fact, FactKind, Predicate

ANY_CODE = "any"  # for a clause that names no errc


def exception_checks(trial: RunnableCall, facts: Sequence[Fact]) -> list[RuntimeCheck]:
    """One for each condition that can be provoked, and one that a valid call does not throw."""
    checks = [check for fact in facts for check in _provoked(trial, fact)]
    if not trial.unread_precondition and (valid := valid_call(trial, facts)).stated_codes:
        checks.append(valid)
    if not checks:
        if words := [each for fact in facts for each in fact.unknown_words]:
            raise Underivable(Obstacle.NOT_UNDERSTOOD, f'No check follows from "{words[0]}".')
        trial.require_valid()
        raise trial.conditions.refusal or Underivable(
            Obstacle.NO_SAMPLE, "Its condition cannot be brought about."
        )
    return checks


def valid_call(trial: RunnableCall, facts: Sequence[Fact]) -> RuntimeCheck:
    """A call for which these facts are known to give no ground for an exception."""
    denied = {f: trial.conditions.surely(f.condition, False) for f in facts if f.condition}
    others = [fact for fact, _ in trial.conditions_of(FactKind.THROWS) if not denied.get(fact)]
    always_tolerated = {
        each.value
        for each in others
        if each.condition and not trial.conditions.surely(each.condition, False)
    }
    stated = {f.value or ANY_CODE for f in denied if denied[f] and f.value not in always_tolerated}
    # It may want a pointer or an object from one particular source.
    is_plain = not (trial.call.has("pointer") or trial.call.declarations[1:])
    is_plain &= is_sure(trial.calls.prober, trial.declaration, trial.call.setting.sample)
    return trial.check(
        "valid",
        _tolerances(trial, others),
        [*denied.values()],
        expect=Expect.THROWS,
        stated_codes=() if "" in always_tolerated else tuple(sorted(stated)),
        is_certain=is_plain and trial.call.kernel_parameters is None,
    )


def _provoked(trial: RunnableCall, fact: Fact) -> Iterator[RuntimeCheck]:
    condition = fact.condition
    others = [other for other, _ in trial.conditions_of(FactKind.THROWS) if other != fact]
    # Its object may want memory from one particular source.
    makers = trial.call.declarations[1:]
    is_made_from_memory = any("*" in each.type for maker in makers for each in maker.parameters)
    for way in trial.conditions.ways(condition, True) if condition else ():
        # No arguments, valid or not, make up for what a device lacks.
        is_of_device = all(leaf.predicate in ABOUT_THE_DEVICE for leaf in way.leaves)
        is_of_memory = any(leaf.predicate is Predicate.ACCESSIBLE for leaf in way.leaves)
        if is_of_memory or (trial.unread_precondition and not is_of_device):
            continue
        staged = way.leaves if way.edits else {}
        given = [trial.conditions.surely(leaf, holds, staged) for leaf, holds in way.leaves.items()]
        if None in given:
            continue
        tolerances = _tolerances(trial, [o for o in others if o.value != fact.value], way)
        yield trial.check(
            "provoked",
            [*way.edits, *tolerances, *_own_code(fact.value)],
            given,
            is_valid=False,
            expect=Expect.THROWS,
            expected=fact.value or ANY_CODE,
            situation=" and ".join(describe_condition(*each) for each in way.leaves.items()),
            is_certain=not (trial.unread_precondition or is_made_from_memory),
        )


def _tolerances(trial: RunnableCall, facts: Sequence[Fact], way: Way | None = None) -> list[str]:
    """An exception shows nothing if one of these facts may be the reason for it."""
    staged: dict[Condition, bool] = dict(way.leaves) if way and way.edits else {}
    lines = []
    for fact in facts:
        denied = fact.condition and trial.conditions.surely(fact.condition, False, staged)
        tolerate = f'trial.tolerated += " {fact.value if is_name(fact.value) else ANY_CODE} ";'
        lines += [*_own_code(fact.value), f"if (!({denied})) {tolerate}" if denied else tolerate]
    return list(dict.fromkeys(lines))


def _own_code(name: str) -> list[str]:
    if not is_name(name) or name in core_members("sycl::errc"):
        return []
    return [f'trial.codes.emplace_back(make_error_code(::sycl::errc::{name}), "{name}");']
