"""Compiling the cases of obligations, and confirming each breach before it is believed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.checks import Check, Expect
from syclspec.checks.derived.obligations import MAX_ALLOWED, MAX_FORBIDDEN, Case, Obligation
from syclspec.checks.derived.reasons import DerivedReason as Reason
from syclspec.model import Kind
from syclspec.validate.observations import CheckObservation, Seen, Validated

_DIAGNOSED = frozenset({Expect.ILL_FORMED, Expect.WARNS})


@dataclass(slots=True)
class CaseRun:
    """One case, as host code or as device code."""

    case: Case
    check: Check
    observation: CheckObservation
    fault: str = ""  # the reason code of a confirmed breach

    @property
    def held(self) -> bool:
        return self.observation.seen is Seen.HELD

    @property
    def telling(self) -> list[str]:
        """The compiler's messages that show the breach."""
        messages = filter(None, (self.observation.error, *self.observation.notes))
        return [each for each in messages if re.search(self.case.telling_error, each)]


def run_cases(validated: Validated, obligations: Sequence[Obligation]) -> list[list[CaseRun]]:
    """The runs of each obligation. All of them share three rounds of compilation."""
    unusable = _unusable_types(validated, obligations)
    planned = [list(_plan(each, unusable, validated)) for each in obligations]
    seen = _observed(validated, [check for each in planned for _, check in each])
    runs = [[CaseRun(case, check, seen[check]) for case, check in each] for each in planned]
    suspects = [
        (obligation, own, run, _premises(run), _on_device(run, own, validated))
        for obligation, own in zip(obligations, runs, strict=True)
        for run in own
        if _is_suspect(run, own, obligation)
    ]
    seen = _observed(validated, [check for *_, held, broken in suspects for check in held + broken])
    for obligation, own, run, premises, on_device in suspects:
        confirmations = [seen[each] for each in premises]
        if any(each.seen is not Seen.HELD for each in confirmations):
            continue
        if on_device and seen[on_device[0]].seen is Seen.HELD:
            run.observation = seen[on_device[0]]
            continue
        if run.observation.seen is Seen.HARD_ERROR:
            run.fault = Reason.CONSTRAINT_HARD_ERROR.value
        elif not run.case.same_callee or _is_own(confirmations[-1], own, obligation, validated):
            run.fault = str(run.check.fault)
    return runs


def _observed(validated: Validated, checks: Sequence[Check]) -> dict[Check, CheckObservation]:
    distinct = list(dict.fromkeys(checks))
    return dict(zip(distinct, validated.observe(distinct), strict=True))


def _unusable_types(validated: Validated, obligations: Sequence[Obligation]) -> set[str]:
    """A failed instantiation is reported only once, so these must be known beforehand."""
    checks = {
        type_: Check(
            "type",
            f"static_assert(sizeof({type_}) > 0);",
            subject=obligation.declaration.id,
            # Names that no spec declares are found as in the case itself.
            setup=tuple(each for each in case.check.setup if each.startswith("using namespace")),
        )
        for obligation in obligations
        for case in obligation.cases
        for type_ in case.types
    }
    seen = _observed(validated, list(checks.values()))
    return {type_ for type_, check in checks.items() if seen[check].seen is not Seen.HELD}


def _plan(
    obligation: Obligation, unusable: set[str], validated: Validated
) -> Iterator[tuple[Case, Check]]:
    """A second compilation seldom differs, so it gets only the first case of each condition."""
    codes = validated.codes(obligation.declaration) or ("host",)
    counts: Counter[object] = Counter()
    for case in obligation.cases:
        if not unusable.isdisjoint(case.types):
            continue
        if case.broken or case.is_control:
            # A sample whose side only the compiler knows may well be on the other.
            counts[case.broken] += not case.is_guarded
        count = counts[case.broken]
        if count <= (MAX_FORBIDDEN if case.broken else MAX_ALLOWED):
            for code in codes if count <= 1 else codes[:1]:
                yield case, replace(case.check, place=code)


def _is_suspect(run: CaseRun, own: Sequence[CaseRun], obligation: Obligation) -> bool:
    seen, check = run.observation.seen, run.check
    if seen is Seen.HARD_ERROR:
        return check.expect is Expect.NOT_VIABLE and run.case.broken is not None
    if seen is not Seen.BROKEN or (run.case.telling_error and not run.telling):
        return False
    if check.expect in _DIAGNOSED:
        # A program is compiled for host and device, so a diagnostic from either is enough.
        alike = (each for each in own if each.case is run.case)
        return all(each.observation.seen is Seen.BROKEN for each in alike)
    # A function that is constant for one argument is constexpr enough.
    return not (obligation.name == "constexpr" and any(each.held for each in own))


def _premises(run: CaseRun) -> list[Check]:
    """An error in the setup may have been reported for another case, so it is compiled again."""
    case, check = run.case, run.check
    setup = Check("setup", "", subject=check.subject, setup=check.setup)
    reaches = [case.same_callee] if case.same_callee and run.observation.seen is Seen.BROKEN else []
    return [replace(each, place=check.place) for each in (setup, *case.premises(), *reaches)]


def _on_device(run: CaseRun, own: Sequence[CaseRun], validated: Validated) -> list[Check]:
    """What the declaration calls may differ in device code, and give the diagnostic there."""
    is_tried = any(each.case is run.case and each.check.place == "device" for each in own)
    is_needed = run.check.expect in _DIAGNOSED and validated.has_device_code and not is_tried
    return [replace(run.check, place="device")] * is_needed


def _is_own(
    reached: CheckObservation, runs: Sequence[CaseRun], obligation: Obligation, validated: Validated
) -> bool:
    """Whether a forbidden call reaches this declaration, and not one of another extension."""
    declaration = obligation.declaration
    allowed = {each.observation.callee for each in runs if each.held and each.observation.callee}
    if place := validated.place(declaration):
        allowed.add((place.file, place.line))
    if not reached.callee or reached.callee in allowed:
        return reached.callee is not None
    # An extension's own header holds its own functions; core SYCL's hold everybody's.
    is_shared = declaration.extends_core or validated.prober.extension.is_core
    is_named = declaration.kind is Kind.FUNCTION and not declaration.name.startswith("operator")
    if is_shared or not is_named or all(file != reached.callee[0] for file, _ in allowed):
        return False
    namesakes = (e for e in validated.prober.extension.declarations if e.name == declaration.name)
    places = filter(None, map(validated.place, namesakes))
    return all((each.file, each.line) != reached.callee for each in places)
