"""Comparing timed cases."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

from syclspec.model import ImplementationInfo, Run, Timing

REPETITIONS = 7


def compared(timing: Timing, other_seconds: Sequence[float]) -> Timing:
    """With the ratio of the medians, and the quartiles of the ratios of all pairs of samples."""
    others = [seconds for seconds in other_seconds if seconds > 0]
    ratios = [ours / theirs for ours in timing.seconds for theirs in others]
    if len(ratios) < 2:
        return timing
    ratio = statistics.median(timing.seconds) / statistics.median(others)
    lower, _, upper = statistics.quantiles(ratios, method="inclusive")
    return replace(timing, ratio=ratio, ratio_spread=(min(lower, ratio), max(upper, ratio)))


def with_comparison(run: Run, other: Run | ImplementationInfo, place: str) -> Run:
    """`other` is a saved run, or the implementation that the timed cases took turns with."""
    timings = run.timings
    if isinstance(other, Run):
        earlier = {_point(timing): timing.seconds for timing in other.timings}
        timings = tuple(compared(timing, earlier.get(_point(timing), ())) for timing in timings)
        other = other.implementation
    name = f"{other.name} {other.version} ({place})"
    note = f"No timed case of this run could be compared with {name}."
    if any(timing.ratio for timing in timings):
        note = f"The ratios of the timed cases are against {name}."
    return replace(run, timings=timings, notes=(*run.notes, note))


def _point(timing: Timing) -> tuple[str, ...]:
    return timing.extension, timing.case, timing.parameter, timing.device
