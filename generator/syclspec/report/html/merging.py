"""Runs into columns, and what changed from one implementation to the next."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from syclspec.model import DeviceInfo, ImplementationInfo, Outcome, Result, Run

Place = DeviceInfo | None  # None is the headers


@dataclass
class Column:
    snapshot: "Snapshot" = field(repr=False)
    device: Place
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def place(self) -> str:
        return self.device.filter if self.device else "headers"

    @property
    def label(self) -> str:
        return f"{self.snapshot.label}, {self.place}"


@dataclass
class Snapshot:
    """Runs on one implementation that do not contradict each other."""

    implementation: ImplementationInfo
    label: str
    runs: list[Run] = field(default_factory=list)
    columns: dict[Place, Column] = field(default_factory=dict)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for run in self.runs for note in _notes(run)))

    def agrees_with(self, run: Run) -> bool:
        return run.implementation == self.implementation and all(
            self.columns[place].results.get(result.id, result).outcome is result.outcome
            for place, result in _placed(run)
            if place in self.columns
        )

    def add(self, run: Run) -> None:
        self.runs.append(run)
        for place, result in _placed(run):
            if place not in self.columns:
                self.columns[place] = Column(self, place)
            self.columns[place].results[result.id] = result


@dataclass(frozen=True)
class Difference:
    id: str
    place: str
    before: Result | None
    after: Result | None

    @property
    def anchor(self) -> str:
        result = self.after or self.before
        return anchor("r" if result and stands_for_requirement(result) else "c", self.id)

    @property
    def is_new_failure(self) -> bool:
        return self.after is not None and self.after.outcome is Outcome.FAIL


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    compared: int
    differences: list[Difference]


def anchor(prefix: str, name: str) -> str:
    """A fragment that stays the same from page to page, whatever characters `name` has."""
    return f"{prefix}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def stands_for_requirement(result: Result) -> bool:
    """Whether a result has a requirement's own id, as when there is no test to name."""
    return result.requirements == (result.id,) and result.outcome is not Outcome.FAIL


def merge(runs: Sequence[Run]) -> list[Snapshot]:
    snapshots: list[Snapshot] = []
    labels: Counter[str] = Counter()
    for run in runs:
        same = [s for s in snapshots if s.implementation == run.implementation]
        if not (same and same[-1].agrees_with(run)):
            label = f"{run.implementation.name} {run.implementation.version}"
            labels[label] += 1
            label += f" (run {labels[label]})" if labels[label] > 1 else ""
            same.append(Snapshot(run.implementation, label))
            snapshots.append(same[-1])
        same[-1].add(run)
    return snapshots


def comparisons(snapshots: Sequence[Snapshot]) -> list[Comparison]:
    return [_compare(before, after) for before, after in pairwise(snapshots)]


def _compare(before: Snapshot, after: Snapshot) -> Comparison:
    """Only what both ran counts: the same extension, on the headers or the same kind of device."""
    by_place = {column.place: column for column in before.columns.values()}
    compared, differences = 0, []
    for device, new in after.columns.items():
        old = before.columns.get(device) or by_place.get(new.place)
        if old is None:
            continue
        common = _extensions(old) & _extensions(new)
        for result_id, result in (old.results | new.results).items():
            if result.extension in common:
                compared += 1
                was, now = old.results.get(result_id), new.results.get(result_id)
                if not (was and now and was.outcome is now.outcome):
                    differences.append(Difference(result_id, new.place, was, now))
    differences.sort(key=lambda difference: not difference.is_new_failure)
    return Comparison(before.label, after.label, compared, differences)


def _extensions(column: Column) -> set[str]:
    return {result.extension for result in column.results.values()}


def _placed(run: Run) -> Iterator[tuple[Place, Result]]:
    devices = {device.filter: device for device in run.devices}
    for result in run.results:
        if result.device:
            yield devices.get(result.device, DeviceInfo(name="", filter=result.device)), result
        elif devices and (result.outcome is Outcome.UNTESTED or stands_for_requirement(result)):
            # A requirement with no test lacks one on every device.
            yield from ((device, result) for device in devices.values())
        else:
            yield None, result


def _notes(run: Run) -> Iterator[str]:
    yield from run.notes
    yield from run.refusals
    yield from (f"{finding.file} was not read: {finding.message}" for finding in run.unreadable)
    yield from (f"This known failure no longer fails: {entry}" for entry in run.stale_baseline)
    if run.interrupted:
        yield "A run was interrupted, so some of its results are missing."
