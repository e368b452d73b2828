"""Outcomes counted for a cell of the matrix."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

# Each state of a check, with its sign and its words.
STATES = {
    "pass": ("✓", "pass"),
    "fail": ("✗", "fail"),
    "known": ("✗", "known fail"),
    "inconclusive": ("?", "inconclusive"),
    "untested": ("○", "untested"),
    "unsupported": ("⊘", "unsupported"),
    "not-implemented": ("∅", "not-implemented"),
}
_NARROWEST = 0.04  # of a bar, so that the rarest state stays visible


@dataclass(frozen=True)
class Segment:
    state: str
    count: int
    start: float  # per cent of the bar
    width: float


def segments(states: Iterable[str]) -> list[Segment]:
    counts = Counter(states)
    weights = {s: max(counts[s] / counts.total(), _NARROWEST) for s in STATES if counts[s]}
    made, start = [], 0.0
    for state, weight in weights.items():
        width = 100 * weight / sum(weights.values())
        made.append(Segment(state, counts[state], round(start, 2), round(width, 2)))
        start += width
    return made
