"""From what a check's calls did to its verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from syclspec.checks import Expect
from syclspec.checks.runtime import RuntimeCheck
from syclspec.checks.runtime.check import AFTERWARDS, BLOCK, RETURNED
from syclspec.checks.runtime.exceptions import ANY_CODE
from syclspec.conformance.derived.trial_logs import (
    TOLERANCE,
    LoggedCall,
    Note,
    TrialLog,
    initial_memory,
)
from syclspec.conformance.judgement import Judgement
from syclspec.conformance.verdicts import Crash, SyclError
from syclspec.model import Outcome

Observe = Callable[..., TrialLog]  # takes `specified`
# A query that throws one of these may only be saying that it does not apply to the object.
_REFUSALS = frozenset({"feature_not_supported", "kernel_not_supported", "invalid"})
_LACKS = frozenset({"feature_not_supported", "kernel_not_supported"})


@dataclass(frozen=True)
class Tally:
    judgement: Judgement
    values: int = 0  # how many were compared


def judge_check(check: RuntimeCheck, observe: Observe) -> Tally:
    try:
        if check.expect is Expect.THROWS:
            return (_provoked if check.expected else _valid)(check, observe())
        return _bounded(check, observe()) if check.bound else _compared(check, observe)
    except Crash as crash:
        if check.is_certain and _survives(observe):
            return _failed(check, None, crash.reason, f"{_when(check)}{crash}")
        return _doubt(f"The sample arguments may not suit the call. {crash}")
    except SyclError as error:  # from a kernel's launch
        if error.code in _LACKS:
            return Tally(Judgement(Outcome.UNSUPPORTED, "need-not-met", str(error)))
        return _doubt(str(error))


def _survives(observe: Observe) -> bool:
    """Whether all of a check runs but for the call itself."""
    try:
        observe(specified=True)
    except Crash:
        return False
    return True


def _provoked(check: RuntimeCheck, seen: TrialLog) -> Tally:
    calls = [each for each in seen.calls if each.was_made and each.ending.kind != "tolerated"]
    wanted = "a sycl::exception" if check.expected == ANY_CODE else f"errc::{check.expected}"
    for call in calls:
        ending, demand = call.ending, f"If {check.situation}, it must throw {wanted}"
        if ending.kind in {"", "asynchronous"}:
            return _failed(check, call, "does-not-throw", f"{demand}, but the call returns.")
        if ending.kind == "other" or check.expected not in {ANY_CODE, ending.code}:
            message = f"{demand}, but it throws {ending}."
            if not check.is_certain:
                return _doubt(f"{message} The sample arguments may be the cause.")
            return _failed(check, call, "wrong-errc", message)
    if not calls:
        return _not_met(f"It could not be brought about that {check.situation}.")
    return _held(f"It throws {wanted} if {check.situation}.", len(calls))


def _valid(check: RuntimeCheck, seen: TrialLog) -> Tally:
    calls = [each for each in seen.calls if each.was_made and each.ending.kind != "tolerated"]
    for call in calls:
        if (ending := call.ending).kind:
            message = f"A valid call throws {ending}."
            is_stated = not {ending.code, ANY_CODE}.isdisjoint(check.stated_codes)
            if is_stated or (check.is_certain and ending.code not in _REFUSALS):
                return _failed(check, call, "throws", message)
            return _doubt(f"The call throws {ending}, and its clauses do not say whether it may.")
    if not calls:
        return _none_made(seen)
    if not check.stated_codes:
        return _held("The query gives a value.", 0)
    return _held("A valid call does not throw.", len(calls))


def _bounded(check: RuntimeCheck, seen: TrialLog) -> Tally:
    calls = [each for each in seen.calls if each.was_made and not each.ending.kind]
    for call in calls:
        if Note("k", 0, 0) in call.notes:
            value = _shown(check, [each for each in call.notes if each.label == RETURNED])
            message = f"It gives {value}, but the spec demands that {check.situation}."
            return _failed(check, call, "out-of-bounds", message)
    return _held(f"It holds that {check.situation}.", len(calls)) if calls else _none_made(seen)


def _compared(check: RuntimeCheck, observe: Observe) -> Tally:
    """The spec's side runs before and after the other, since it may never give the same twice."""
    try:
        first = observe(specified=True)
    except Crash as crash:
        return _doubt(f"The spec's own code does not run on the sample arguments. {crash}")
    actual = observe()
    again = observe(specified=True)
    initial = initial_memory(check.rounds, check.bytes_in_a_round)
    values = 0
    usable = [each for each in first.calls if each.was_made and not each.ending.kind]
    for wanted, call, repeated in zip(first.calls, actual.calls, again.calls, strict=True):
        if not wanted.was_made or wanted.ending.kind or repeated.ending.kind or not call.was_made:
            continue
        said = f"`{check.situation}`" if check.name != "listed" else check.situation
        if call.ending.kind:
            message = f"It throws {call.ending}, where {said} does not."
            return _failed(check, call, "throws", message)
        memories = [each.memory[call.round] for each in (first, actual, again)]
        if wanted.notes != repeated.notes or not np.array_equal(memories[0], memories[2]):
            message = f"{said} gives another result each time, so nothing can be compared."
            return Tally(Judgement(Outcome.UNTESTED, "not-repeatable", message))
        for label, expected, found in _by_label(check, wanted, call):
            values += 1
            if len(found) != len(expected) or not all(map(Note.agrees_with, found, expected)):
                what = "It gives" if label == RETURNED else f"It leaves {_name(check, label)} as"
                message = f"{what} {_shown(check, found)}, where {said} gives"
                return _failed(check, call, "wrong-value", f"{message} {_shown(check, expected)}.")
        if check.compares_effects and not call.item:
            values += int(np.count_nonzero(memories[0] != initial[call.round]))
            if difference := _memory_difference(check, call, memories[1], memories[0]):
                return _failed(check, call, "wrong-memory", f"{difference} after {said}.")
    if not usable:
        return _none_made(first)
    if not values:
        message = "Neither it nor the spec's code gives or changes anything that can be compared."
        return Tally(Judgement(Outcome.UNTESTED, "nothing-observed", message))
    return _held("It agrees with the spec's code.", values)


def _by_label(
    check: RuntimeCheck, wanted: LoggedCall, call: LoggedCall
) -> Iterator[tuple[int, list[Note], list[Note]]]:
    def notes(of: LoggedCall, label: int) -> list[Note]:
        found = [each for each in of.notes if each.label == label]
        return [each for each in found if each.kind == "r" or not check.compares_identity]

    for label in dict.fromkeys(each.label for each in wanted.notes if each.label >= RETURNED):
        expected = notes(wanted, label)
        # A reference to none of the variables shows nothing by itself.
        if expected != [Note("r", label, len(check.sample_call.variables))]:
            yield label, expected, notes(call, label)


def _memory_difference(check: RuntimeCheck, call: LoggedCall, actual: Any, wanted: Any) -> str:
    for note in call.notes if not np.array_equal(actual, wanted) else ():
        if note.kind != "m":
            continue
        kind, start = chr(note.bits), note.label * BLOCK
        ours, theirs = (
            each[start : start + BLOCK].view(kind if kind in TOLERANCE else np.uint8)
            for each in (actual, wanted)
        )
        with np.errstate(all="ignore"):
            room = TOLERANCE.get(kind, 0)
            differs = np.flatnonzero(~np.isclose(ours, theirs, room, room, equal_nan=True))
        if differs.size:
            at, unit = differs[0], "element" if kind in TOLERANCE else "byte"
            where = f"{unit} {at} behind {check.pointers[note.label]}"
            return f"It leaves {where} as {ours[at]}, which is {theirs[at]}"
    return ""


def _none_made(seen: TrialLog) -> Tally:
    """No call was made, or each threw for a reason that is no fault."""
    if not (endings := [each.ending for each in seen.calls if each.ending.kind]):
        return _not_met("No generated input meets the clause's conditions on this device.")
    if endings[0].kind == "tolerated" or endings[0].code in _LACKS:
        return _not_met(f"On this device it throws {endings[0]}.")
    return _doubt(f"No call could be judged, since the sample arguments lead to {endings[0]}.")


def _name(check: RuntimeCheck, label: int) -> str:
    variables = check.sample_call.variables
    place = label % AFTERWARDS
    return (
        f"`{variables[place].parameter}`" if variables[place].parameter else f"argument {place + 1}"
    )


def _shown(check: RuntimeCheck, notes: Sequence[Note]) -> str:
    def shown(note: Note) -> str:
        if note.kind != "r":
            return str(note)
        is_variable = note.bits < len(check.sample_call.variables)
        return f"a reference to {_name(check, note.bits) if is_variable else 'something else'}"

    return shown(notes[0]) if len(notes) == 1 else f"({', '.join(map(shown, notes))})"


def _failed(check: RuntimeCheck, call: LoggedCall | None, reason: str, message: str) -> Tally:
    inputs = [str(check.sample_call.setting.sample)]
    for place, _ in enumerate(check.sample_call.variables):
        notes = call.notes if call else ()
        if given := [each for each in notes if each.label == place and each.kind not in "mck"]:
            inputs.append(f"{_name(check, place).strip('`')} = {_shown(check, given)}")
    if call and check.place == "device":
        inputs.append(f"work-item {call.item} of work-group {call.round}")
    return Tally(Judgement(Outcome.FAIL, reason, message, ", ".join(filter(None, inputs))), 1)


def _when(check: RuntimeCheck) -> str:
    is_provoked = check.expect is Expect.THROWS and check.expected
    return f"It must throw if {check.situation}. " if is_provoked else ""


def _held(message: str, values: int) -> Tally:
    return Tally(Judgement(Outcome.PASS, "held", message), values)


def _not_met(message: str) -> Tally:
    return Tally(Judgement(Outcome.UNSUPPORTED, "condition-not-met", message))


def _doubt(message: str) -> Tally:
    return Tally(Judgement(Outcome.INCONCLUSIVE, "sample-refused", message))
