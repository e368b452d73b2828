"""Comparing timed cases."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace

from syclspec.model import Timing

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


def compared_with_saved(timings: Iterable[Timing], saved: Iterable[Timing]) -> tuple[Timing, ...]:
    def point(timing: Timing) -> tuple[str, ...]:
        return timing.extension, timing.case, timing.parameter, timing.device

    earlier = {point(timing): timing.seconds for timing in saved}
    return tuple(compared(timing, earlier.get(point(timing), ())) for timing in timings)
