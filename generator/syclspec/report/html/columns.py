"""Each run's results, sorted into the page's columns: its headers and each of its devices."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from syclspec.model import Outcome, Result, Run

HEADERS = "headers"


@dataclass(eq=False)
class Column:
    place: str  # HEADERS, or a device's filter string
    device_name: str = ""
    checks: dict[str, Result] = field(default_factory=dict)


@dataclass(eq=False)
class NamedRun:
    run: Run
    implementation: str  # "DPC++ 2026.2.1"
    origin: str  # "tonight.json, 2026-03-01 02:00 UTC"
    columns: list[Column]

    @property
    def label(self) -> str:
        return f"{self.implementation} ({self.origin})" if self.origin else self.implementation

    @property
    def problems(self) -> Iterator[str]:
        """Why the run is not to be taken at its word."""
        for finding in (*self.run.unreadable, *self.run.incomplete):
            place = f"{finding.file}:{finding.line}: " if finding.file else ""
            yield f"{place}{finding.message} {finding.remedy}"
        yield from self.run.refusals
        if self.run.interrupted:
            yield "The run was interrupted, so some of its results are missing."

    @property
    def notes(self) -> Iterator[str]:
        yield from self.run.notes
        yield from (f"This known failure no longer fails: {id}" for id in self.run.stale_baseline)


def name_runs(runs: Sequence[tuple[str, Run]]) -> list[NamedRun]:
    """Each run comes with the name of its file, which may be empty."""
    named = []
    for file, run in runs:
        date = f"{run.date[:16].replace('T', ' ')} UTC" if run.date else ""
        about = f"{run.implementation.name} {run.implementation.version}"
        named.append(NamedRun(run, about, ", ".join(filter(None, (file, date))), _columns(run)))
    labels = Counter(each.label for each in named)
    for number, each in enumerate(named, 1):
        if labels[each.label] > 1:
            each.origin = ", ".join(filter(None, (f"run {number}", each.origin)))
    return named


def is_check(result: Result) -> bool:
    """False for a result that only says why a requirement has no check. It has no row itself."""
    if result.outcome is Outcome.UNTESTED:
        return not result.requirements
    no_check_ran = result.outcome in (Outcome.UNSUPPORTED, Outcome.NOT_IMPLEMENTED)
    return not (no_check_ran and result.requirements == (result.id,))


def state(result: Result) -> str:
    """The outcome, with known failures apart from new ones."""
    return "known" if result.known else result.outcome.value


def anchor(prefix: str, name: str) -> str:
    """A fragment that stays the same from page to page, whatever characters `name` has."""
    return f"{prefix}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _columns(run: Run) -> list[Column]:
    columns = {
        HEADERS: Column(HEADERS),
        **{d.filter: Column(d.filter, d.name) for d in run.devices},
    }
    for result in filter(is_check, run.results):
        place = result.device or HEADERS
        columns.setdefault(place, Column(place)).checks[result.id] = result
    return [column for column in columns.values() if column.checks]
