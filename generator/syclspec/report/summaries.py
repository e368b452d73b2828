"""Figures and labels that the text and HTML reports must agree on."""

from collections.abc import Iterable, Sequence

from syclspec.model import Outcome, Requirement, Result, Timing

_SECTION_DEPTH = 2  # results are summed by sections such as 4.6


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


def section_totals(results: Iterable[Result]) -> dict[str, list[Result]]:
    """The results under each numbered section, in the spec's order; none if it has no numbers."""
    groups: dict[tuple[int, ...], list[Result]] = {}
    for result in results:
        groups.setdefault(_number(result.section)[:_SECTION_DEPTH], []).append(result)
    if len(groups.keys() - {()}) < 2:
        return {}
    return {_title(number, groups[number]): groups[number] for number in sorted(groups)}


def _number(section: str) -> tuple[int, ...]:
    parts = section.partition(" ")[0].rstrip(".").split(".")
    return tuple(map(int, parts)) if all(map(str.isdecimal, parts)) else ()


def _title(number: tuple[int, ...], results: list[Result]) -> str:
    """Results name only their innermost headings, so the first of those stands for the rest."""
    if not number:
        return "other sections"
    headings = sorted({result.section for result in results}, key=_number)
    if _number(headings[0]) == number:
        return headings[0]
    more = ", ..." if len(headings) > 1 else ""
    return f"{'.'.join(map(str, number))} ({headings[0].partition(' ')[2]}{more})"


def duration(seconds: float) -> str:
    for scale, unit in ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs")):
        if seconds >= scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def which_is_slower(timing: Timing) -> str:
    """A timed case's ratio to the side named by `--against`, in words."""
    if not timing.ratio:
        return ""
    low, high = timing.ratio_spread or (timing.ratio, timing.ratio)
    if low <= 1 <= high:
        return f"neither is clearly slower (ratio {low:.2f} to {high:.2f})"
    if timing.ratio > 1:
        return f"this run is {timing.ratio:.2f} times slower ({low:.2f} to {high:.2f})"
    spread = f"{1 / high:.2f} to {1 / low:.2f}" if low else "no spread"
    return f"the --against side is {1 / timing.ratio:.2f} times slower ({spread})"
