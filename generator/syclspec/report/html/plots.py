"""The geometry of the timed cases' plots: a row for each parameter, on a logarithmic time axis."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from syclspec.model import Timing
from syclspec.report.html.merging import Snapshot
from syclspec.report.summaries import duration

_LEFT, _WIDTH, _LANE = 190, 430, 16
_MARKERS = (  # circle, square, triangle, diamond
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0",
    "m-4.5 -4.5h9v9h-9z",
    "m0 -6l6 11h-12z",
    "m0 -6l6 6l-6 6l-6 -6z",
)


@dataclass(frozen=True)
class Series:
    label: str
    marker: str
    hue: int


@dataclass(frozen=True)
class Point:
    series: Series
    parameter: str
    y: float
    low: float
    middle: float
    high: float
    time: str
    ratio: str


@dataclass(frozen=True)
class Plot:
    title: str
    height: float
    ticks: list[tuple[float, str]]
    rows: list[tuple[float, str]]
    series: list[Series]
    points: list[Point]


_Case = dict[str, dict[str, Timing]]  # by parameter, then by series


def plots(snapshots: Sequence[Snapshot]) -> list[Plot]:
    cases: dict[str, _Case] = defaultdict(lambda: defaultdict(dict))
    for snapshot in snapshots:
        timed = [run for run in snapshot.runs if run.timings]
        for number, run in enumerate(timed, 1):
            label = snapshot.label + (f" #{number}" if len(timed) > 1 else "")
            for timing in run.timings:
                if timing.seconds and min(timing.seconds) > 0:
                    case = cases[f"{timing.extension}: {timing.case}"]
                    case[timing.parameter][f"{label}, {timing.device}"] = timing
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
        return round(_LEFT + _WIDTH * (math.log10(seconds) - first) / (last - first), 1)

    rows, points, top = [], [], 4.0
    for parameter, timings in case.items():
        rows.append((top + _LANE * len(timings) / 2, parameter))
        reference = median(next(iter(timings.values())).seconds)
        for lane, (label, timing) in enumerate(timings.items()):
            middle = median(timing.seconds)
            points.append(
                Point(
                    series=series[label],
                    parameter=parameter,
                    y=top + _LANE * (lane + 0.5),
                    low=x(min(timing.seconds)),
                    middle=x(middle),
                    high=x(max(timing.seconds)),
                    time=duration(middle),
                    ratio=_ratio(timing, middle / reference if lane else None),
                )
            )
        top += _LANE * len(timings) + 8
    ticks = [(x(10.0**power), duration(10.0**power)) for power in range(first, last + 1)]
    return Plot(title, top, ticks, rows, list(series.values()), points)


def _ratio(timing: Timing, to_first_series: float | None) -> str:
    if timing.ratio is None:
        return f"{to_first_series:.2f} of the first" if to_first_series else ""
    spread = " ({:.2f} to {:.2f})".format(*timing.ratio_spread) if timing.ratio_spread else ""
    return f"ratio {timing.ratio:.2f}{spread}"
