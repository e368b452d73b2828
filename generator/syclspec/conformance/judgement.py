"""From how a check or a test ended to its results."""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from syclspec.conformance.verdicts import BrokenTest, Inconclusive, Mismatch, SyclError, Verdict
from syclspec.errors import SyclspecError
from syclspec.model import Declaration, Excerpt, Outcome, Requirement, Result


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    reason: str
    message: str = ""
    inputs: str = ""
    consequence_of: str = ""
    is_broken: bool = False  # the test did not do its job, by no fault of the implementation's


HELD = Judgement(Outcome.PASS, "held")


def judge(error: BaseException) -> Judgement:
    match error:
        case Verdict():
            is_broken = isinstance(error, Inconclusive)
            return Judgement(error.outcome, error.reason, str(error), is_broken=is_broken)
        case Mismatch():
            return Judgement(Outcome.FAIL, error.reason, error.message, error.inputs)
        case SyclError():
            return Judgement(Outcome.FAIL, "throws", str(error))
        case AssertionError():
            return Judgement(Outcome.FAIL, "wrong-value", str(error).strip() or _unexplained(error))
        case SyclspecError():
            return Judgement(Outcome.INCONCLUSIVE, Inconclusive.reason, str(error), is_broken=True)
    message = f"The test raised {type(error).__name__}: {error}"
    return Judgement(Outcome.INCONCLUSIVE, BrokenTest.reason, message, is_broken=True)


def blank_result(
    extension: str, declaration: Declaration, clauses: Iterable[Requirement], check: str
) -> Result:
    """The result of a check of a declaration, before it has run."""
    clauses = list(clauses)
    spec = Excerpt(file=declaration.file, line=declaration.line, text=declaration.signature)
    if clauses:
        spec = Excerpt(file=clauses[0].file, line=clauses[0].line, text=clauses[0].text)
    return Result(
        id=f"{declaration.id}/{check}",
        extension=extension,
        subject=declaration.qualified_name,
        outcome=Outcome.UNTESTED,
        section=declaration.section,
        requirements=tuple(clause.id for clause in clauses),
        spec=spec,
    )


def fill(blanks: list[Result], judgement: Judgement, values: int) -> Iterator[Result]:
    """The values compared are shared out, so that a run's total counts each of them once."""
    failed = judgement.outcome is Outcome.FAIL
    for place, blank in enumerate(blanks):
        if blank.outcome is not Outcome.UNTESTED:
            yield blank  # decided without the test
            continue
        yield replace(
            blank,
            outcome=judgement.outcome,
            reason=judgement.reason,
            faults=(judgement.reason,) if failed else (),
            message=judgement.message,
            consequence_of=judgement.consequence_of,
            inputs=judgement.inputs if failed else "",
            values_compared=len(range(place, values, len(blanks))),
        )


def _unexplained(error: AssertionError) -> str:
    """pytest explains only the assertions of test files."""
    frames = traceback.extract_tb(error.__traceback__)
    return f"`{frames[-1].line}` does not hold." if frames else "An assertion does not hold."
