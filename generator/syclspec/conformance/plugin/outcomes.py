"""From how a test ended to its results."""

import traceback
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from syclspec.conformance.verdicts import Mismatch, SyclError, Verdict
from syclspec.errors import SyclspecError
from syclspec.model import Declaration, Excerpt, Outcome, Requirement, Result


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    message: str = ""
    inputs: str = ""


def judge(error: BaseException) -> Judgement:
    match error:
        case Verdict():
            return Judgement(error.outcome, str(error))
        case Mismatch():
            return Judgement(Outcome.FAIL, error.message, error.inputs)
        case SyclError():
            return Judgement(Outcome.FAIL, str(error))
        case AssertionError():
            return Judgement(Outcome.FAIL, str(error).strip() or f"{_place(error)} does not hold.")
        case SyclspecError():
            return Judgement(Outcome.INCONCLUSIVE, str(error))
    problem = f"{type(error).__name__}: {error}"
    return Judgement(Outcome.INCONCLUSIVE, f"The test is broken at {_place(error)}. {problem}")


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
        requirements=tuple(clause.id for clause in clauses),
        spec=spec,
    )


def fill(blanks: list[Result], judgement: Judgement, values: int) -> Iterator[Result]:
    """The values compared are shared out, so that a run's total counts each of them once."""
    for place, blank in enumerate(blanks):
        if blank.outcome is not Outcome.UNTESTED:
            yield blank  # decided without the test
            continue
        yield replace(
            blank,
            outcome=judgement.outcome,
            message=judgement.message,
            inputs=judgement.inputs if judgement.outcome is Outcome.FAIL else "",
            values_compared=len(range(place, values, len(blanks))),
        )


def _place(error: BaseException) -> str:
    """The innermost line of a test file that the error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).name.startswith("test_")] or frames
    return f"{Path(ours[-1].filename).name}:{ours[-1].lineno}" if ours else "an unknown place"
