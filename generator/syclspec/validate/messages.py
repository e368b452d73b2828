"""What a trial showed, in words and as fault codes."""

from collections.abc import Sequence
from dataclasses import replace

from syclspec.checks import Binding
from syclspec.checks import ReasonCode as Code
from syclspec.cpp import FUNCTIONS
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate import clang_messages as clang
from syclspec.validate.trials import Fault, State, Trial

ADD_SAMPLES = "Add a suitable one under [samples] in the configuration."
SPECS_FAULT = "The fault is the spec's"
_MAX_SHOWN = 4
# The compiler's words would only repeat the complaint.
_SELF_EVIDENT = frozenset({Code.NOT_CONSTEXPR, Code.NOT_STATIC})


def faults_of(trial: Trial, nearest: Place | None, is_overloaded: bool) -> tuple[Fault, ...]:
    """A refusal gets the code that says why the nearest candidate was refused."""
    first = trial.faults[0]
    if trial.state is not State.REFUSED:
        return trial.faults
    code = first.code
    if first.error:
        code = clang.code_for(clang.reason_for(first.error, nearest), code)
    if is_overloaded and code in {Code.NOT_CALLABLE, Code.WRONG_PARAMETER}:
        code = Code.MISSING_OVERLOAD  # the nearest may well be another of the spec's
    return (replace(first, code=code),)


def complaint(trial: Trial, nearest: Place | None) -> str:
    declaration = trial.declaration
    sample = f" (with {trial.probe.sample})" if str(trial.probe.sample) else ""
    if trial.state is State.ABSENT:
        name = declaration.qualified_name
        if trial.missing != declaration.name and not trial.missing.startswith("operator"):
            return f"`{name}` is not declared: there is no `{trial.missing}`."
        return f"`{name}` is not declared{sample if trial.class_bindings else ''}."
    first, *others = trial.faults
    message = f"`{declaration.name}` {first.complaint}{sample}{_reason(trial, first, nearest)}."
    return " ".join([message, *(f"It also {each.complaint}." for each in others)])


def _reason(trial: Trial, fault: Fault, nearest: Place | None) -> str:
    if not fault.error or fault.code in _SELF_EVIDENT:
        return ""
    if clang.is_assertion(fault.error):  # our own says no more than the complaint
        return f": {clang.tidy(fault.error.message)}" if fault.error.file[:1] == "/" else ""
    is_call = trial.declaration.kind in FUNCTIONS
    return f": {clang.reason_for(fault.error, nearest if is_call else None)}"


def held_with(trials: Sequence[Trial]) -> str:
    held = [str(each.probe.sample) for each in trials if each.state is State.HELD]
    samples = "; ".join(filter(None, held[:_MAX_SHOWN]))
    more = f"; and {len(held) - _MAX_SHOWN} more" if held[_MAX_SHOWN:] else ""
    return f"Holds with {samples}{more}." if samples else ""


def no_sample(trial: Trial, doubtful: Sequence[Binding], nearest: Place | None) -> str:
    names = ", ".join(f"`{binding.name}`" for binding in doubtful)
    message = f"The implementation accepts none of the samples for {names}. {ADD_SAMPLES}"
    return f"{message} {complaint(trial, nearest)}"


def why_undecided(trial: Trial) -> str:
    fault, declaration, sample = trial.faults[0], trial.declaration, trial.probe.sample
    if trial.state is State.STOPPED:
        return f"The check of {declaration.file}:{declaration.line} stopped: {fault.complaint}."
    start = "It can be used, but" if trial.is_usable else "It cannot be checked, because"
    message = f"{start} {fault.complaint}."
    if fault.code is Code.NO_SAMPLE and sample.bindings:
        return f"{message} The sample was {sample}. {ADD_SAMPLES}"
    if fault.code is not Code.SPEC_DOES_NOT_COMPILE:
        return message
    proviso = f", unless no sample suits it ({sample})" if sample.bindings else ""
    return f"{message} {SPECS_FAULT}{'' if trial.missing else proviso}."
