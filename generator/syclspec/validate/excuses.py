"""Reasons why what looks like the implementation's failure may not be one."""

from dataclasses import replace
from itertools import chain, repeat

from syclspec.cpp import FUNCTIONS
from syclspec.model import Declaration, Excerpt, Outcome, Qualifier, Status
from syclspec.validate.attempts import attempt
from syclspec.validate.evidence import Evidence
from syclspec.validate.trials import State, Trial
from syclspec.validate.verdicts import Judge, Verdict

MAX_SUGGESTIONS = 100  # for one extension; each compares a missing name with all others
_SPECS_FAULT = "The fault is the spec's:"
_OFTEN_OMITTED = frozenset(Qualifier) - {Qualifier.CONST}


def reconsider(evidence: Evidence, verdict: Verdict) -> tuple[Verdict, Excerpt | None]:
    """The final verdict, and what the implementation has if it is not a pass."""
    trial, headers = verdict.trial, evidence.headers
    if verdict.outcome is Outcome.PASS and not trial.takes_anything:
        return verdict, None
    is_absent_here = _is_lacking(trial) or trial.check == "deleted"
    may_be_unseen = is_absent_here or trial.takes_anything or trial.missing
    if may_be_unseen and (unseen := headers.uncompiled(trial)):
        name = trial.missing or trial.probe.declaration.name
        stand_in = "; the host has a stand-in that accepts any call" * trial.takes_anything
        message = f"`{name}` is declared {unseen.only}{stand_in}."
        found = headers.index.excerpt(unseen.file, unseen.line)
        return Verdict(Outcome.INCONCLUSIVE, message, trial), found
    if trial.state is State.BLOCKED and (cause := _missing_cause(evidence, trial)):
        if trial.check != "base":
            message = f"It cannot be checked, because the implementation lacks `{cause}`."
            return replace(verdict, message=message), None
        verdict = Verdict(
            Outcome.FAIL, f"It cannot derive from `{cause}`, which is missing.", trial
        )
    elif trial.state in {State.BLOCKED, State.UNSUITED} or verdict.outcome is Outcome.PASS:
        return verdict, None
    if verdict.outcome is Outcome.FAIL and (excuse := _excuse(evidence, trial)):
        verdict = Verdict(excuse[0], f"{verdict.message} {excuse[1]}", trial)
    evidence.failures += 1
    if trial.state is State.ABSENT and evidence.failures > MAX_SUGGESTIONS:
        return verdict, None
    return verdict, headers.nearest(trial, evidence.bench.prose.declared_names)


def _is_lacking(trial: Trial) -> bool:
    return trial.state in {State.ABSENT, State.REFUSED}


def _missing_cause(evidence: Evidence, trial: Trial) -> str | None:
    """A declaration of this spec's that the implementation lacks and this one's types use."""
    for each in evidence.bench.prose.declared_names.get(trial.missing, ()):
        if evidence.trials[each.id][0].state is State.ABSENT:
            return each.qualified_name
    return None


def _excuse(evidence: Evidence, trial: Trial) -> tuple[Outcome, str] | None:
    declaration, headers = trial.probe.declaration, evidence.headers
    if evidence.extension.status is Status.REMOVED:
        return Outcome.NOT_IMPLEMENTED, "The extension is removed, so it need not be provided."
    for header, error in evidence.broken.items():
        if _is_lacking(trial) and headers.declares(header, trial):
            where = f"{headers.spelt(header)}, which does not compile as host code"
            return Outcome.INCONCLUSIVE, f"It may be in {where}: {error}."
    if _is_abstract_as_specified(evidence, trial):
        return Outcome.INCONCLUSIVE, "The spec makes the class abstract, so no call can show this."
    if other := _restatement_that_holds(evidence, declaration):
        instead = f"at line {other.line} it has `{other.signature}` instead"
        return Outcome.INCONCLUSIVE, f"{_SPECS_FAULT} {instead}, and the implementation has that."
    if trial.state is not State.ABSENT:
        return None
    if name := headers.misspelling(trial, evidence.bench.prose.undeclared_words):
        writes = f"elsewhere it writes `{name}`, as the implementation does"
        return Outcome.INCONCLUSIVE, f"{_SPECS_FAULT} {writes}."
    top = (*evidence.bench.prober.enclosing(declaration), declaration)[0]
    if top.scope_source == "assumed" and trial.missing in top.qualified_name.split("::"):
        homes = [each for each in headers.homes(top) if each != top.scope]
        if homes:
            has = f"The implementation has the name in `{homes[0]}`; an erratum can say so."
            return Outcome.INCONCLUSIVE, f"{_SPECS_FAULT} it gives no scope. {has}"
    return None


def _is_abstract_as_specified(evidence: Evidence, trial: Trial) -> bool:
    is_abstract = trial.error is not None and "abstract class" in trial.error.message
    declarations = evidence.extension.declarations
    return is_abstract and any(Qualifier.PURE in each.qualifiers for each in declarations)


def _restatement_that_holds(evidence: Evidence, declaration: Declaration) -> Declaration | None:
    bench = evidence.bench
    differing = {each.signature: each for each in reversed(declaration.restatements)}
    differing.pop(declaration.signature, None)
    for other in differing.values():
        # A bare name, or one with less detail, repeats a declaration without contradicting it.
        if declaration.kind not in FUNCTIONS and not (other.type or other.value):
            continue
        placed = replace(
            declaration,
            type=other.type or declaration.type,
            value=other.value or declaration.value,
            parameters=tuple(
                replace(new, default=new.default or (old.default if old else None))
                for new, old in zip(
                    other.parameters, chain(declaration.parameters, repeat(None)), strict=False
                )
            ),
            template_parameters=other.template_parameters or declaration.template_parameters,
            qualifiers=(*other.qualifiers, *_OFTEN_OMITTED.intersection(declaration.qualifiers)),
        )
        trials = attempt(bench, [placed], evidence.trials)
        if Judge(bench.prober, bench.prose, trials).verdict(placed).outcome is Outcome.PASS:
            return other
    return None
