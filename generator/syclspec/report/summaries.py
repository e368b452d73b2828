"""Figures and labels that the text and HTML reports must agree on."""

from collections.abc import Iterable, Sequence

from syclspec.model import Outcome, Requirement, Result


def requirement_coverage(
    requirements: Sequence[Requirement], results: Iterable[Result]
) -> tuple[int, int]:
    """How many of the requirements have a check that reached a verdict, and of how many."""
    checked = {
        requirement
        for result in results
        if result.outcome in (Outcome.PASS, Outcome.FAIL) and result.category == "conformance"
        for requirement in result.requirements
    }
    return sum(requirement.id in checked for requirement in requirements), len(requirements)


def place_label(result: Result) -> str:
    """Where a result comes from."""
    if result.device is None:
        return "no test" if result.outcome is Outcome.UNTESTED else "headers"
    if result.category == "conformance":
        return result.device
    return f"{result.device} {result.category}"


def duration(seconds: float) -> str:
    for scale, unit in ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"
