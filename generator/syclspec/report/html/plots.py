"""The timed cases' plots: a row for each parameter and run, on a logarithmic time axis."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from syclspec.model import Timing
from syclspec.report.html.columns import NamedRun
from syclspec.report.summaries import duration, which_is_slower

_MARKERS = (  # circle, square, triangle, diamond
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0",
    "m-4.5 -4.5h9v9h-9z",
    "m0 -6l6 11h-12z",
    "m0 -6l6 6l-6 6l-6 -6z",
)
_MOST_TICKS = 4  # more labels would overlap on a telephone


@dataclass(frozen=True)
class Series:
    label: str
    marker: str
    hue: int


@dataclass(frozen=True)
class Point:
    """Places on the axis are in per cent, so that a plot fits any width and its text any size."""

    series: Series
    parameter: str
    low: float
    middle: float
    high: float
    time: str
    comparison: str


@dataclass(frozen=True)
class Plot:
    title: str
    ticks: list[tuple[float, str]]
    series: list[Series]
    points: list[Point]


_Case = dict[str, dict[str, Timing]]  # by parameter, then by series


def plots(runs: Sequence[NamedRun]) -> list[Plot]:
    cases: dict[str, _Case] = defaultdict(lambda: defaultdict(dict))
    for named in runs:
        for timing in named.run.timings:
            if timing.seconds and min(timing.seconds) > 0:
                case = cases[f"{timing.extension}: {timing.case}"]
                case[timing.parameter][f"{named.label}, {timing.device}"] = timing
    return [_plot(title, case) for title, case in cases.items()]


def _plot(title: str, case: _Case) -> Plot:
    labels = dict.fromkeys(label for timings in case.values() for label in timings)
    series = {
        label: Series(label, _MARKERS[i % len(_MARKERS)], i % len(_MARKERS))
        for i, label in enumerate(labels)
    }
    times = [s for timings in case.values() for t in timings.values() for s in t.seconds]
    first = math.floor(math.log10(min(times)))
    last = max(math.ceil(math.log10(max(times))), first + 1)

    def x(seconds: float) -> float:
        return round(100 * (math.log10(seconds) - first) / (last - first), 1)

    points = []
    for parameter, timings in case.items():
        reference = median(next(iter(timings.values())).seconds)
        for lane, (label, timing) in enumerate(timings.items()):
            middle = median(timing.seconds)
            to_first = f"{middle / reference:.2f} times the first's time" if lane else ""
            points.append(
                Point(
                    series=series[label],
                    parameter="" if lane else parameter,
                    low=x(min(timing.seconds)),
                    middle=x(middle),
                    high=x(max(timing.seconds)),
                    time=duration(middle),
                    comparison=which_is_slower(timing) or to_first,
                )
            )
    powers = range(first, last + 1, math.ceil((last + 1 - first) / _MOST_TICKS))
    ticks = [(x(10.0**power), duration(10.0**power)) for power in powers]
    return Plot(title, ticks, list(series.values()), points)
