"""What changed from one run to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from syclspec.model import Outcome, Result
from syclspec.report.html.columns import NamedRun, anchor, state


@dataclass(frozen=True)
class ChangedCheck:
    id: str
    place: str
    before: Result | None
    after: Result | None

    @property
    def anchor(self) -> str:
        return anchor("c", self.id)

    @property
    def is_new_failure(self) -> bool:
        """It fails and is not known, and it did not already do so in the same way."""
        return self.after is not None and state(self.after) == Outcome.FAIL


@dataclass(frozen=True)
class RunComparison:
    before: NamedRun
    after: NamedRun
    changes: list[ChangedCheck]
    unpaired: int  # checks that did not fail, of an extension or device that only one run had

    @property
    def new_failures(self) -> int:
        return sum(change.is_new_failure for change in self.changes)

    @property
    def same_implementation(self) -> bool:
        return self.before.run.implementation.name == self.after.run.implementation.name


def comparisons(runs: Sequence[NamedRun]) -> list[RunComparison]:
    """Each run against the last one before it on its implementation, or else the one before it."""
    compared = []
    for index, after in enumerate(runs[1:], 1):
        name = after.run.implementation.name
        alike = [each for each in runs[:index] if each.run.implementation.name == name]
        compared.append(_compare((alike or runs[:index])[-1], after))
    return compared[::-1]


def _compare(before: NamedRun, after: NamedRun) -> RunComparison:
    old, new = _checks(before), _checks(after)
    both_ran = _scopes(old) & _scopes(new)
    changes, unpaired = [], 0
    for (place, id), result in (old | new).items():
        was, now = old.get((place, id)), new.get((place, id))
        if was and now and _same(was, now):
            continue
        if result.outcome is Outcome.FAIL or (place, result.extension) in both_ran:
            changes.append(ChangedCheck(id, place, was, now))
        else:
            unpaired += 1
    changes.sort(key=lambda change: not change.is_new_failure)
    return RunComparison(before, after, changes, unpaired)


def _same(was: Result, now: Result) -> bool:
    # Results saved by an earlier release have no faults.
    return state(was) == state(now) and (not was.faults or set(now.faults) <= set(was.faults))


def _checks(run: NamedRun) -> dict[tuple[str, str], Result]:
    return {(c.place, id): result for c in run.columns for id, result in c.checks.items()}


def _scopes(checks: dict[tuple[str, str], Result]) -> set[tuple[str, str]]:
    return {(place, result.extension) for (place, _), result in checks.items()}
