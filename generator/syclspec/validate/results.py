"""The results of one extension."""

from collections.abc import Iterator
from dataclasses import replace

from syclspec.cpp import CLASSES
from syclspec.model import Declaration, Excerpt, Kind, Outcome, Result, Status
from syclspec.validate.evidence import Evidence
from syclspec.validate.excuses import reconsider
from syclspec.validate.macros import judge_macro
from syclspec.validate.trials import State
from syclspec.validate.verdicts import Judge

_MAX_NEIGHBOURS = 200
_NOT_IMPLEMENTED = "The implementation does not claim this extension, and has none of its API."


def results_of(evidence: Evidence, claimed_names: frozenset[str]) -> Iterator[Result]:
    """`claimed_names` are those that the given extensions with a defined macro declare."""
    extension = evidence.extension
    own = (each for each in extension.declarations if each.qualified_name not in claimed_names)
    witness = next((each for each in own if _shows_presence(evidence, each)), None)
    if not witness and not _is_claimed(evidence):
        if extension.feature_macro:
            yield _of_macro(evidence, Outcome.NOT_IMPLEMENTED, _NOT_IMPLEMENTED)
        for each in extension.declarations:
            yield _of_declaration(evidence, each, Outcome.NOT_IMPLEMENTED, _NOT_IMPLEMENTED)
        return
    if extension.feature_macro:
        yield _macro_result(evidence, witness)
    judge = Judge(evidence.bench.prober, evidence.bench.prose, evidence.trials)
    for each in extension.declarations:
        yield _declaration_result(evidence, judge, each)


def _is_claimed(evidence: Evidence) -> bool:
    # A spec that names another extension's macro by mistake does not inherit its claim.
    needs_no_witness = not evidence.extension.declarations
    return evidence.conventional_macro.claims or (needs_no_witness and evidence.macro.claims)


def _shows_presence(evidence: Evidence, declaration: Declaration) -> bool:
    """Whether this is a function, class, descriptor or aspect that the implementation has."""
    trials = evidence.trials[declaration.id]
    # A proposal may add overloads to a name that some other extension has.
    is_settled = evidence.extension.status not in {Status.PROPOSED, Status.REMOVED, Status.UNKNOWN}
    is_misdeclared = any(trial.state in {State.REFUSED, State.FLAWED} for trial in trials)
    if not (any(trial.is_usable for trial in trials) or (is_settled and is_misdeclared)):
        return False
    if declaration.parent is not None and not declaration.extends_core:
        return False
    if declaration.kind is Kind.ASPECT or declaration.kind in CLASSES:
        return declaration.specialization is None  # for which the primary template stands in
    is_vendors = declaration.name.startswith(("ext_", "khr_")) or (
        declaration.scope.startswith(("sycl::ext::", "sycl::khr"))
        and not declaration.name.startswith("operator")
    )
    return is_vendors and declaration.kind in {Kind.FUNCTION, Kind.METHOD}


def _macro_result(evidence: Evidence, witness: Declaration | None) -> Result:
    macro, headers = evidence.macro, evidence.headers
    shown = witness.qualified_name if witness else ""
    outcome, message = judge_macro(evidence.extension, macro, evidence.conventional_macro, shown)
    place = None
    if outcome is not Outcome.PASS:
        place = headers.index.extension_macros.get(macro.name)
        if witness and not (place and macro.is_defined):
            place = headers.closest(evidence.trials[witness.id][0])
    if outcome is Outcome.FAIL and not macro.is_defined:
        unseen = [each for each in headers.index.mentions(macro.name) if each.only]
        if unseen:
            outcome, message = Outcome.INCONCLUSIVE, f"It is defined {unseen[0].only}."
            place = unseen[0].file, unseen[0].line
    result = _of_macro(evidence, outcome, _with_remark(evidence, macro.name, message))
    return replace(result, implementation=headers.index.excerpt(*place) if place else None)


def _declaration_result(evidence: Evidence, judge: Judge, declaration: Declaration) -> Result:
    macro = evidence.macro if evidence.macro.claims else evidence.conventional_macro
    feature_macro = evidence.extension.feature_macro
    first_version = min(feature_macro.values if feature_macro else (), default=1)
    is_new = f"It is new in version {declaration.since}"
    if macro.value and first_version <= macro.value < declaration.since:
        message = f"{is_new}; `{macro.name}` is {macro.value}."
        return _of_declaration(evidence, declaration, Outcome.UNSUPPORTED, message)
    verdict = judge.verdict(declaration)
    is_lacking = verdict.trial.state in {State.ABSENT, State.REFUSED}
    if is_lacking and not macro.claims and declaration.since > first_version:
        message = f"{is_new}, which the implementation does not claim."
        return _of_declaration(evidence, declaration, Outcome.UNSUPPORTED, message)
    if verdict.trial.check == "call" and (place := evidence.headers.closest(verdict.trial)):
        verdict = judge.retold(verdict, place)
    verdict, found = reconsider(evidence, verdict)
    if verdict.outcome is Outcome.FAIL and not found:
        found = _neighbour(evidence, declaration)
    message = _with_remark(evidence, declaration.id, verdict.message)
    result = _of_declaration(evidence, declaration, verdict.outcome, message)
    return replace(result, implementation=found)


def _neighbour(evidence: Evidence, declaration: Declaration) -> Excerpt | None:
    """With nothing like a declaration to show: what the spec has next to it, else the macro."""
    index = evidence.headers.index
    near = evidence.extension.declarations[:_MAX_NEIGHBOURS]
    for each in sorted(near, key=lambda each: abs(each.line - declaration.line)):
        trial = evidence.trials[each.id][0]
        if trial.is_usable and trial.places and each.scope == declaration.scope:
            return index.excerpt(*trial.places[0])
    place = index.extension_macros.get(evidence.macro.name)
    return index.excerpt(*place) if place else None


def _with_remark(evidence: Evidence, key: str, message: str) -> str:
    return f"{message} {evidence.remarks.get(key, '')}".strip()


def _of_macro(evidence: Evidence, outcome: Outcome, message: str) -> Result:
    extension = evidence.extension
    macro = extension.feature_macro
    assert macro
    text = f"{macro.name} = {', '.join(map(str, macro.values))}".removesuffix(" = ")
    return Result(
        id=f"{extension.name}/{macro.name}",
        extension=extension.name,
        subject=macro.name,
        outcome=outcome,
        message=message,
        spec=Excerpt(file=extension.file, line=macro.line, text=text),
    )


def _of_declaration(
    evidence: Evidence, declaration: Declaration, outcome: Outcome, message: str
) -> Result:
    return Result(
        id=declaration.id,
        extension=evidence.extension.name,
        subject=declaration.qualified_name,
        outcome=outcome,
        message=message,
        spec=Excerpt(file=declaration.file, line=declaration.line, text=declaration.signature),
    )
