"""The results of the checks that follow from an extension's facts and signatures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from syclspec.checks import Expect, ReasonCode
from syclspec.checks.derived.boundaries import conjuncts
from syclspec.checks.derived.derivation import derive
from syclspec.checks.derived.obligations import Obligation
from syclspec.checks.derived.reasons import DerivedReason as Reason
from syclspec.model import Excerpt, Outcome, Result
from syclspec.model.fact_text import describe_condition
from syclspec.model.facts import Fact, FactKind
from syclspec.toolchain.background import in_background
from syclspec.validate.derived_runs import CaseRun, run_cases
from syclspec.validate.observations import Seen, Validated

_MAX_WORDS = 300  # characters of the spec that a message quotes


def derived_results(validated: Validated) -> Iterator[Result]:
    headers = (each for each in validated.prober.extension.facts if each.kind is FactKind.HEADER)
    # A header that is promised without a condition comes last, and so decides.
    by_path = {each.value: each for each in sorted(headers, key=lambda each: not each.condition)}
    # These are slow, since they cannot use the precompiled header.
    of_headers = in_background(lambda: [_of_header(validated, each) for each in by_path.values()])
    obligations = [
        each
        for each in derive(validated.prober, validated.accepted)
        if not _is_reported(each, validated.results[each.declaration.id])
    ]
    for obligation, runs in zip(obligations, run_cases(validated, obligations), strict=True):
        if result := _judged(validated, obligation, runs):
            yield result
    yield from filter(None, of_headers.result())


def _is_reported(obligation: Obligation, declared: Result) -> bool:
    return obligation.name == "constexpr" and ReasonCode.NOT_CONSTEXPR in declared.faults


def _judged(validated: Validated, obligation: Obligation, runs: Sequence[CaseRun]) -> Result | None:
    declaration, facts = obligation.declaration, obligation.facts
    spec = Excerpt(file=declaration.file, line=declaration.line, text=declaration.signature)
    result = Result(
        id=obligation.id,
        extension=validated.prober.extension.name,
        subject=declaration.qualified_name,
        outcome=Outcome.UNTESTED,
        requirements=tuple(dict.fromkeys(each.requirement for each in facts if each.requirement)),
        spec=_excerpt(facts[0]) if facts else spec,
    )
    breaches = [each for each in runs if each.fault]
    only_accepts = all(each.check.expect is Expect.ILL_FORMED for each in breaches)
    if breaches and only_accepts and validated.is_built_in(declaration):
        message = "Device code leaves its definition to the SYCL compiler, which may diagnose this."
        reason = Reason.BUILT_IN.value
        return replace(result, outcome=Outcome.INCONCLUSIVE, reason=reason, message=message)
    if breaches:
        return _failure(validated, obligation, result, breaches)
    if any(each.held and not each.case.is_control for each in runs):
        return _pass(obligation, result, runs)
    return _undecided(validated, obligation, result) if facts else None


def _failure(
    validated: Validated, obligation: Obligation, result: Result, breaches: Sequence[CaseRun]
) -> Result:
    first = breaches[0]
    by_fault: dict[str, CaseRun] = {}
    for each in breaches:
        by_fault.setdefault(each.fault, each)
    declaration = obligation.declaration
    # Other errors lead to whichever overload the compiler tried first.
    is_deep = first.fault == Reason.CONSTRAINT_HARD_ERROR or bool(first.case.telling_error)
    return replace(
        result,
        outcome=Outcome.FAIL,
        reason=first.fault,
        faults=tuple(by_fault),
        message=" ".join(map(_complaint, by_fault.values())),
        code="host" if any(each.check.place == "host" for each in breaches) else "device",
        implementation=(is_deep and first.observation.place) or validated.place(declaration),
    )


def _complaint(run: CaseRun) -> str:
    complaint, observation = run.check.complaint, run.observation
    if run.fault == Reason.CONSTRAINT_HARD_ERROR:
        complaint = complaint.replace("accepts", "gives a hard error for", 1)
    cause = next(iter(run.telling), "")
    is_ours = cause.startswith("static assertion") and not observation.place
    return f"It {complaint}{f': {cause}' if cause and not is_ours else ''}."


def _pass(obligation: Obligation, result: Result, runs: Sequence[CaseRun]) -> Result:
    """It says which parts of a clause were left out."""
    shown = {each.case.broken for each in runs if each.held}
    restricting = (f for f in obligation.facts if f.kind in {FactKind.CONSTRAINT, FactKind.MANDATE})
    parts = (part for fact in restricting if fact.condition for part in conjuncts(fact.condition))
    unbroken = [describe_condition(p) for p in parts if p not in shown and not p.unknown_words]
    remarks = [_not_understood(obligation)] if obligation.unknown_words else []
    if unbroken:
        remarks.append(f"No sample breaks: {_shortened('; '.join(dict.fromkeys(unbroken)))}.")
    refused = {id(each.case) for each in runs if each.held}
    taken = (
        e for e in runs if e.case.broken and e.observation.seen in {Seen.BROKEN, Seen.HARD_ERROR}
    )
    if any(id(each.case) not in refused for each in taken):
        remarks.append("Some forbidden calls are not refused, but may be another overload's.")
    reason = Reason.PARTLY_CHECKED if remarks else Reason.AS_STATED
    return replace(result, outcome=Outcome.PASS, reason=reason.value, message=" ".join(remarks))


def _undecided(validated: Validated, obligation: Obligation, result: Result) -> Result:
    declared = validated.results[obligation.declaration.id]
    if declared.outcome is Outcome.UNSUPPORTED:
        return replace(
            result, outcome=declared.outcome, reason=declared.reason, message=declared.message
        )
    is_usable = bool(validated.accepted(obligation.declaration))
    leaves = (
        leaf for each in obligation.facts if each.condition for leaf in each.condition.leaves()
    )
    if obligation.unknown_words and (is_usable or all(leaf.words for leaf in leaves)):
        message = _not_understood(obligation)
        return replace(result, reason=Reason.NOT_UNDERSTOOD.value, message=message)
    if not is_usable:
        failed = declared.id if declared.outcome is Outcome.FAIL else declared.consequence_of
        return replace(
            result,
            outcome=Outcome.INCONCLUSIVE,
            reason=ReasonCode.CONSEQUENCE.value if failed else declared.reason,
            consequence_of=failed,
            message="The declaration itself cannot be used, so this cannot be checked.",
        )
    if obligation.name in {"constraints", "mandates"}:
        message = "No sample breaks this clause in a call that only this declaration could take."
        return replace(result, reason=Reason.NO_COUNTEREXAMPLE.value, message=message)
    message = "No check of this compiles far enough to show anything."
    return replace(result, reason=Reason.NO_CHECK.value, message=message)


def _not_understood(obligation: Obligation) -> str:
    quoted = "; ".join(f'"{each}"' for each in obligation.unknown_words)
    return f"These words were not understood: {_shortened(quoted)}."


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_WORDS else f"{text[:_MAX_WORDS]} ..."


def _excerpt(fact: Fact) -> Excerpt:
    return Excerpt(file=fact.span.file, line=fact.span.line, text=_shortened(fact.words))


def _of_header(validated: Validated, fact: Fact) -> Result | None:
    """A header that the spec names only under a condition may be absent."""
    extension, path = validated.prober.extension.name, fact.value
    observation = validated.observe_alone(f"#include <{path}>\n")
    result = Result(
        id=f"{extension}/header/{path}",
        extension=extension,
        subject=f"<{path}>",
        outcome=Outcome.PASS,
        reason=Reason.AS_STATED.value,
        spec=_excerpt(fact),
        implementation=observation.place,
    )
    if observation.seen is Seen.HELD:
        return result
    if observation.seen is Seen.LIMIT:
        reason, message = ReasonCode.COMPILER_LIMIT.value, f"{observation.error}."
        return replace(result, outcome=Outcome.INCONCLUSIVE, reason=reason, message=message)
    fault = Reason.HEADER_NOT_SELF_CONTAINED
    message = f"It does not compile when it is included first: {observation.error}."
    if observation.error.startswith(f"'{path}' file not found"):
        if fact.condition:
            return None
        fault, message = Reason.HEADER_MISSING, "The implementation has no such header."
    return replace(
        result,
        outcome=Outcome.FAIL,
        reason=fault.value,
        faults=(fault.value,),
        message=message,
        code="host",
    )
