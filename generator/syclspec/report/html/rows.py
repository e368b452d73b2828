"""The rows of one extension: each requirement, and each check."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from syclspec.model import Outcome, Requirement, Result
from syclspec.report.html.columns import Column, NamedRun, anchor, is_check, state

# A requirement with several results has the first of these states among them.
_WEIGHT = ("fail", "known", "pass", "inconclusive", "untested", "unsupported", "not-implemented")

Remarks = list[tuple[str, Result]]  # each result with the labels of the columns that gave it


@dataclass(frozen=True)
class RowOutcome:
    """What one column says of one row."""

    state: str
    link: str = ""  # the row of the check that decided it


@dataclass(frozen=True)
class Row:
    id: str
    anchor: str
    title: str
    place: str  # in the spec
    marks: list[RowOutcome | None]  # one for each column
    remarks: Remarks
    kind: str = ""
    text: str = ""
    section: str = ""

    @property
    def states(self) -> str:
        return " ".join(sorted({mark.state for mark in self.marks if mark}))


def requirement_rows(
    requirements: Iterable[Requirement], runs: Sequence[tuple[NamedRun, list[Result]]]
) -> list[Row]:
    """A mark for each run, from its results for the requirements' extension."""
    judges = [_Judge(run, results) for run, results in runs]
    return [
        Row(
            id=each.id,
            anchor=anchor("r", each.id),
            title=each.declaration.partition("/")[2] or each.subject,
            place=_place(each.file, each.line),
            marks=[judge.mark(each) for judge in judges],
            remarks=_remarks(
                (judge.label, result)
                for judge in judges
                for result in judge.results.get(each.id, ())
                if not is_check(result)
            ),
            kind=each.kind,
            text=each.text,
        )
        for each in requirements
    ]


def check_rows(checks: Iterable[Result], columns: Sequence[tuple[NamedRun, Column]]) -> list[Row]:
    newest: dict[str, Result] = {}
    for result in checks:
        newest.setdefault(result.id, result)
    rows = []
    for id, check in newest.items():
        found = [(f"{run.label}, {c.place}", c.checks.get(id)) for run, c in columns]
        rows.append(
            Row(
                id=id,
                anchor=anchor("c", id),
                title=id.removeprefix(f"{check.extension}/"),
                place=_place(check.spec.file, check.spec.line) if check.spec else "",
                marks=[RowOutcome(state(result)) if result else None for _, result in found],
                remarks=_remarks((label, result) for label, result in found if result),
                kind="" if check.category == "conformance" else check.category,
                section=check.section,
            )
        )
    return rows


class _Judge:
    """What one run says of an extension's requirements."""

    def __init__(self, run: NamedRun, results: list[Result]) -> None:
        self.label = run.label
        self.results: dict[str, list[Result]] = defaultdict(list)
        for result in results:
            for id in result.requirements if result.category == "conformance" else ():
                self.results[id].append(result)
        self._had = {r.id for extension in run.run.extensions for r in extension.requirements}
        self._absent = all(result.outcome is Outcome.NOT_IMPLEMENTED for result in results)

    def mark(self, requirement: Requirement) -> RowOutcome | None:
        if results := self.results.get(requirement.id):
            result = min(results, key=lambda each: _WEIGHT.index(state(each)))
            return RowOutcome(state(result), anchor("c", result.id) if is_check(result) else "")
        if requirement.id not in self._had:
            return None
        return RowOutcome(Outcome.NOT_IMPLEMENTED if self._absent else Outcome.UNTESTED)


def _remarks(results: Iterable[tuple[str, Result]]) -> Remarks:
    """The results that need explaining. Columns that say the same thing say it once."""
    remarks: dict[object, tuple[dict[str, None], Result]] = {}
    for label, result in results:
        plain = result.outcome in (Outcome.PASS, Outcome.NOT_IMPLEMENTED) or not result.message
        if result.outcome is Outcome.FAIL or not plain:
            key = (state(result), result.message, result.implementation, result.inputs)
            remarks[key] = (remarks.get(key, ({},))[0] | {label: None}, result)
    return [("; ".join(labels), result) for labels, result in remarks.values()]


def _place(file: str, line: int) -> str:
    return f"{file.rpartition('/')[2]}:{line}"
