"""Each extension's part of the page: its cells in the matrix, and its rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from syclspec.model import CheckedExtension, Requirement, Result
from syclspec.report.causes import Cause, shared_causes
from syclspec.report.html.columns import Column, NamedRun, anchor, is_check, state
from syclspec.report.html.counts import Segment, segments
from syclspec.report.html.rows import Row, check_rows, requirement_rows
from syclspec.report.summaries import section_totals

_DECIDED = ("pass", "fail", "known")


@dataclass(frozen=True)
class MatrixCells:
    """What one run says of an extension, or of a section of it."""

    checks: list[list[Segment]]  # for each of the run's columns
    requirements: list[Segment]

    @property
    def checked(self) -> int:
        return sum(each.count for each in self.requirements if each.state in _DECIDED)

    @property
    def total(self) -> int:
        return sum(each.count for each in self.requirements)


@dataclass(frozen=True)
class ExtensionPart:
    name: str
    anchor: str
    status: str
    file: str
    reference: str  # the header of ours that its results are about
    cells: list[MatrixCells]  # one for each run
    sections: dict[str, list[MatrixCells]]
    requirement_headings: list[tuple[NamedRun, str]]  # a run, and a place in it
    check_headings: list[tuple[NamedRun, str]]
    causes: list[tuple[NamedRun, Cause]]
    requirements: list[Row]
    checks: list[Row]


def extension_parts(runs: Sequence[NamedRun]) -> list[ExtensionPart]:
    """`runs` are newest first. A reference header's results are a part of their own."""
    described: dict[str, list[CheckedExtension]] = defaultdict(list)
    results: dict[tuple[str, str], dict[NamedRun, list[Result]]] = defaultdict(dict)
    for named in runs:
        for extension in named.run.extensions:
            described[extension.name].append(extension)
        references = {r.extension: r.reference for r in named.run.results if r.reference}
        for result in named.run.results:
            reference = references.get(result.extension, "").rpartition("/")[2]
            results[result.extension, reference].setdefault(named, []).append(result)
    return [
        _part(name, reference, described[name], found, runs)
        for (name, reference), found in sorted(results.items())
    ]


def _part(
    name: str,
    reference: str,
    described: list[CheckedExtension],
    results: dict[NamedRun, list[Result]],
    runs: Sequence[NamedRun],
) -> ExtensionPart:
    wanted: dict[str, Requirement] = {}
    for requirement in (r for each in described for r in each.requirements):
        wanted.setdefault(requirement.id, requirement)
    requirements = requirement_rows(wanted.values(), list(results.items()))
    marks = {
        run: [mark.state for row in requirements if (mark := row.marks[index])]
        for index, run in enumerate(results)
    }
    checks = {run: list(filter(is_check, found)) for run, found in results.items()}
    every_check = [check for found in checks.values() for check in found]
    columns = [
        (run, column)
        for run, found in checks.items()
        for column in run.columns
        if any(column.checks.get(check.id) is check for check in found)
    ]

    def cells(of: Sequence[Result], states: dict[NamedRun, list[str]]) -> list[MatrixCells]:
        ids = {check.id for check in of}
        return [
            MatrixCells(
                [_counted(column, ids if run in results else set()) for column in run.columns],
                segments(states.get(run, ())),
            )
            for run in runs
        ]

    return ExtensionPart(
        name=name,
        anchor=anchor("e", name + reference),
        status=described[0].status if described else "",
        file=described[0].file if described else "",
        reference=reference,
        cells=cells(every_check, marks),
        sections={title: cells(of, {}) for title, of in section_totals(every_check).items()},
        requirement_headings=[(run, "") for run in results],
        check_headings=[(run, column.place) for run, column in columns],
        causes=[(run, cause) for run, found in checks.items() for cause in shared_causes(found)],
        requirements=requirements,
        checks=check_rows(every_check, columns),
    )


def _counted(column: Column, ids: set[str]) -> list[Segment]:
    return segments(state(column.checks[id]) for id in ids if id in column.checks)
