"""From a declaration's trials to its outcome."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.checks import Binding, Prober
from syclspec.checks.samples import is_type
from syclspec.cpp import FUNCTIONS, identifiers, normalize_type, split_template, strip_qualifiers
from syclspec.model import Declaration, Outcome
from syclspec.toolchain.clang import Diagnostic
from syclspec.validate.cursors import tidy
from syclspec.validate.prose import Prose
from syclspec.validate.trials import State, Trial, Trials

_WRONG_SHAPE = re.compile(
    r"requires (?:at (?:least|most) |single )?(?:\d+ )?arguments?|allows at most"
    r"|'this' argument|object argument|without an object"
    r"|(?:private|protected) member|calling a (?:private|protected)"
    r"|too (?:many|few) (?:template )?arguments|couldn't infer template|invalid explicitly"
    r"|does not name a template|non-template|must be (?:a type|an expression)|^expected"
)
_WRONG_COUNT = re.compile(r"requires (?:single |\d+ )arguments?|at most|too many arguments")
_WRONG_ARGUMENT = re.compile(r"(\d+)(?:st|nd|rd|th) argument")
_NOT_FOR_HOST = re.compile(
    r"\b(?:on|in|for|from) (?:the )?host\b|\bdevice[- ](?:code|only)\b", re.I
)
ADD_SAMPLES = "Add a suitable one under [samples] in the configuration."


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    message: str
    trial: Trial  # the one that decided


class Judge:
    def __init__(self, prober: Prober, prose: Prose, trials: Trials) -> None:
        self._prober = prober
        self._prose = prose
        self._trials = trials
        self._specialised = {
            each.qualified_name
            for each in prober.extension.declarations
            if each.specialization is not None
        }
        # The arguments that are accepted somewhere, with the clauses that limit them there.
        self._accepted: dict[tuple[str, str], set[str]] = {}
        self._accepted_by_overload: set[tuple[str, tuple[str, str]]] = set()
        self._exact: dict[tuple[str, object], Declaration] = {}
        for trial in (
            each for group in trials.values() for each in group if each.state is State.HELD
        ):
            declaration = trial.probe.declaration
            if not trial.is_loose and not trial.probe.sample.bindings:
                self._exact[declaration.qualified_name, trial.places] = declaration
            for binding in trial.probe.sample.bindings:
                clause = self._prose.clause(declaration, binding.name)
                self._accepted.setdefault(_key(binding), set()).add(clause)
                self._accepted_by_overload.add((declaration.qualified_name, _key(binding)))

    def verdict(self, declaration: Declaration) -> Verdict:
        trials = self._trials[declaration.id]
        held = [trial for trial in trials if trial.state is State.HELD]
        if held:
            return self._despite(held, trials)
        for state in (State.FLAWED, State.ABSENT, State.REFUSED):
            if found := [trial for trial in trials if trial.state is state]:
                if state is State.REFUSED and any(
                    trial.is_usable and trial.state is State.BLOCKED for trial in trials
                ):
                    break
                return self._failed(found)
        blocked = [trial for trial in trials if trial.state is State.BLOCKED]
        trial = next((each for each in blocked if each.is_usable), (blocked or trials)[0])
        return Verdict(Outcome.INCONCLUSIVE, _why_undecided(trial), trial)

    def is_certain_refusal(self, declaration: Declaration) -> bool:
        """Whether it is pointless to try further samples."""

        def is_allowed(binding: Binding) -> bool:
            clause = self._prose.clause(declaration, binding.name)
            return binding.stated or bool(
                clause and clause in self._accepted.get(_key(binding), ())
            )

        refused = (each for each in self._trials[declaration.id] if each.state is State.REFUSED)
        return any(
            all(map(is_allowed, trial.probe.sample.bindings))
            or _is_structural(trial, trial.probe.sample.bindings)
            for trial in refused
        )

    def retold(self, verdict: Verdict, nearest: tuple[str, int]) -> Verdict:
        """The same verdict, with the reason why this candidate was refused."""
        trial = replace(
            verdict.trial, places=(nearest, *(p for p in verdict.trial.places if p != nearest))
        )
        message = verdict.message.replace(_complaint(verdict.trial), _complaint(trial))
        return Verdict(verdict.outcome, message, trial)

    def _despite(self, held: Sequence[Trial], trials: Sequence[Trial]) -> Verdict:
        """Some samples hold. Another's failure counts if the spec plainly allows that sample."""
        first = held[0]
        declaration = first.probe.declaration
        if first.is_loose and (
            other := self._exact.get((declaration.qualified_name, first.places))
        ):
            message = f"`{declaration.name}` lacks this overload; `{other.signature}` stands in."
            return Verdict(Outcome.FAIL, message, first)
        for trial in trials:
            if trial.check == "output":
                return Verdict(Outcome.FAIL, _complaint(trial), trial)
            if trial.state in {State.FLAWED, State.REFUSED, State.ABSENT} and any(
                all(self._must_work(trial, binding) for binding in _differing(trial, each))
                for each in held
            ):
                return Verdict(Outcome.FAIL, _complaint(trial), trial)
        samples = "; ".join(filter(None, (str(trial.probe.sample) for trial in held[:4])))
        more = f"; and {len(held) - 4} more" if len(held) > 4 else ""
        return Verdict(Outcome.PASS, f"Holds with {samples}{more}." if samples else "", first)

    def _must_work(self, trial: Trial, binding: Binding) -> bool:
        declaration = trial.probe.declaration
        if self._prose.is_conditional(declaration):
            return False
        if binding.argument == binding.parameter.default and trial.check != "body":
            return True
        if binding.parameter.pack and _takes_too_few(trial):
            return True
        if binding in _outer_bindings(trial):  # its class accepts this argument
            enclosing = self._prober.enclosing(declaration)
            is_special = any(each.qualified_name in self._specialised for each in enclosing)
            is_general = trial.check not in {"body", "call", "overload"} or (
                trial.check == "call" and _is_structural(trial, trial.probe.sample.bindings)
            )
            if not is_special and is_general and not _is_guessed_value(binding):
                return True
        if trial.state is State.FLAWED and trial.check not in {"body", "type", "value", "base"}:
            return binding.typical
        is_plain = binding.every and declaration.qualified_name not in self._specialised
        return is_plain and not self._prose.limits(declaration, binding.parameter)

    def _failed(self, trials: Sequence[Trial]) -> Verdict:
        """No sample holds. That is a failure unless the samples may be to blame."""
        for trial in trials:
            error = trial.error
            if trial.check == "body" and error and _NOT_FOR_HOST.search(error.message):
                message = f"It can be used only in device compilation: {tidy(error.message)}."
                return Verdict(Outcome.INCONCLUSIVE, message, trial)
            is_about_sample = trial.state is State.REFUSED or trial.check in {"body", "base"}
            doubtful = list(self._doubtful(trial)) if is_about_sample else []
            is_refusal = trial.state is State.REFUSED and not trial.is_guess
            if not doubtful or (is_refusal and _is_structural(trial, doubtful)):
                return Verdict(Outcome.FAIL, _complaint(trial), trial)
        names = ", ".join(f"`{binding.name}`" for binding in self._doubtful(trials[0]))
        message = f"The implementation accepts none of the samples for {names}. {ADD_SAMPLES}"
        return Verdict(Outcome.INCONCLUSIVE, f"{message} {_complaint(trials[0])}", trials[0])

    def _doubtful(self, trial: Trial) -> Iterator[Binding]:
        """The arguments that the spec may not allow."""
        declaration = trial.probe.declaration
        outer = _outer_bindings(trial)
        is_asserted = bool(trial.error and trial.error.message.startswith("static assertion"))
        is_conditional = self._prose.is_conditional(declaration)
        for binding in trial.probe.sample.bindings:
            clause = self._prose.clause(declaration, binding.name)
            elsewhere = self._accepted.get(_key(binding), set())
            if is_asserted and _is_guessed_value(binding):
                is_sure = False
            elif binding in outer:
                is_sure = not is_conditional and not _is_guessed_value(binding)
            elif binding.stated or declaration.specialization is not None:
                is_sure = binding.stated
            elif binding.argument == binding.parameter.default and not clause:
                continue
            elif binding.typical and not self._prose.limits(declaration, binding.parameter):
                is_sure = True
            else:
                is_shared = (
                    declaration.qualified_name,
                    _key(binding),
                ) in self._accepted_by_overload
                is_sure = clause in elsewhere if clause else is_shared and not is_conditional
                is_sure &= binding.typical or trial.check != "body"
            if not is_sure:
                yield binding


def _is_guessed_value(binding: Binding) -> bool:
    """Members often exist for only some sizes or modes, and a spec may say so far from each."""
    is_given = binding.every or binding.argument == binding.parameter.default
    return not is_type(binding.parameter) and not is_given


def _key(binding: Binding) -> tuple[str, str]:
    return binding.name, normalize_type(binding.argument)


def _outer_bindings(trial: Trial) -> tuple[Binding, ...]:
    bindings = trial.probe.sample.bindings
    return bindings[: len(bindings) - len(trial.probe.declaration.template_parameters or ())]


def _differing(trial: Trial, other: Trial) -> Iterator[Binding]:
    pairs = zip(trial.probe.sample.bindings, other.probe.sample.bindings, strict=True)
    return (one for one, two in pairs if one.argument != two.argument)


def _is_structural(trial: Trial, doubtful: Sequence[Binding]) -> bool:
    """Whether every candidate was refused for a reason that no other sample would mend."""
    declaration, error = trial.probe.declaration, trial.error
    names = {binding.name for binding in doubtful}
    types = [parameter.type for parameter in declaration.parameters]
    if any(each in _outer_bindings(trial) and _is_guessed_value(each) for each in doubtful):
        return False
    if error is None:  # another overload was reached, which a better sample might pass over
        return not any(strip_qualifiers(type_) in names for type_ in types)
    if "deleted" in error.message:  # which a spec's Constraints may be written as
        return not any(strip_qualifiers(type_) in names for type_ in types)
    if declaration.kind not in FUNCTIONS:
        return bool(_WRONG_SHAPE.search(error.message))

    def is_firm(reason: str) -> bool:
        if "substitution failure" in reason or "requirement" in reason:
            return False
        if _WRONG_SHAPE.search(reason):
            return True
        if found := _WRONG_ARGUMENT.search(reason):
            # The compiler counts an operator's operands, which may include the object.
            near = types[
                max(int(found[1]) - 1 - declaration.name.startswith("operator"), 0) : int(found[1])
            ]
            target = reason.rpartition(" to '")[2]
            return not any(_may_become(type_, names, target) for type_ in near)
        is_bare = any(strip_qualifiers(type_).rstrip("*") in names for type_ in types)
        return "could not match" in reason and not is_bare

    return all(map(is_firm, _refusals(error)))


def _candidates(error: Diagnostic) -> list[Diagnostic]:
    return [note for note in error.notes if note.message.startswith("candidate")]


def _refusals(error: Diagnostic) -> list[str]:
    """Why each candidate of a call was refused, else the error's own words."""
    return [note.message for note in _candidates(error)] or [error.message]


def _takes_too_few(trial: Trial) -> bool:
    """Whether every candidate was refused for the number of the arguments alone."""
    if trial.check != "call" or not trial.error:
        return False
    return all(map(_WRONG_COUNT.search, _refusals(trial.error)))


def _may_become(type_: str, names: Container[str], target: str) -> bool:
    """Whether other arguments for these template parameters could make it the target type."""
    if not any(name in names for name in identifiers(type_)):
        return False
    template, arguments = split_template(strip_qualifiers(type_))
    return arguments is None or template.rpartition("::")[2] in target


def _complaint(trial: Trial) -> str:
    declaration = trial.probe.declaration
    sample = f" (with {trial.probe.sample})" if trial.probe.sample.bindings else ""
    if trial.state is State.ABSENT:
        name = declaration.qualified_name
        if trial.missing != declaration.name and not trial.missing.startswith("operator"):
            return f"`{name}` is not declared: there is no `{trial.missing}`."
        return f"`{name}` is not declared{sample if _outer_bindings(trial) else ''}."
    reason = ""
    if trial.error and not trial.error.message.startswith("static assertion failed due to"):
        reason = f": {_reason(trial)}"
    elif trial.error and trial.check in {"body", "call", "complete"}:
        reason = f": {tidy(trial.error.message)}"
    return f"`{declaration.name}` {trial.complaint}{sample}{reason}."


def _reason(trial: Trial) -> str:
    """The compiler's reason; for a call, why the nearest candidate was refused."""
    assert trial.error
    notes = _candidates(trial.error)
    if not notes or "ambiguous" in trial.error.message:
        return tidy(trial.error.message)
    nearest = next((note for note in notes if (note.file, note.line) in trial.places[:1]), notes[0])
    return tidy(nearest.message.partition(": ")[2] or trial.error.message)


def _why_undecided(trial: Trial) -> str:
    complaint = trial.complaint
    if trial.check == "owner":
        return f"Its class cannot be used, so it cannot be checked: {complaint}."
    if trial.check == "sample":
        return f"No sample template argument compiles: {complaint}. {ADD_SAMPLES}"
    if trial.check == "probe":
        return f"It cannot be checked: {complaint}."
    part = {"parameter": "a parameter's type", "result": "its type"}.get(
        trial.check, "a part of it"
    )
    works = "It can be used, but " if trial.is_usable else "It cannot be checked, because "
    blame = "The fault is the spec's."
    if trial.probe.sample.bindings and not trial.missing:
        blame = f"The fault is the spec's, unless no sample suits it ({trial.probe.sample})."
    return f"{works}{part}, as the spec writes it, does not compile: {complaint}. {blame}"
