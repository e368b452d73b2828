"""Each extension's part of the page: its cells in the matrix, its requirements and its checks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from syclspec.model import Outcome, Requirement, Result, Run
from syclspec.report.html.merging import Column, anchor, stands_for_requirement
from syclspec.report.summaries import requirement_coverage

SYMBOLS = {
    Outcome.PASS: "✓",
    Outcome.FAIL: "✗",
    Outcome.INCONCLUSIVE: "?",
    Outcome.UNTESTED: "○",
    Outcome.UNSUPPORTED: "⊘",
    Outcome.NOT_IMPLEMENTED: "∅",
}
# A requirement with several results has the first of these outcomes among them.
_WEIGHT = [
    Outcome.FAIL,
    Outcome.INCONCLUSIVE,
    Outcome.PASS,
    Outcome.UNTESTED,
    Outcome.UNSUPPORTED,
    Outcome.NOT_IMPLEMENTED,
]


@dataclass(frozen=True)
class Segment:
    outcome: Outcome
    label: str  # "3 fail, 2 known"
    start: float  # per cent of the bar
    width: float


@dataclass(frozen=True)
class Cell:
    segments: list[Segment]
    checked: int
    requirements: int


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    known: bool = False
    link: str = ""  # the row of the check that decided it


@dataclass(frozen=True)
class Row:
    anchor: str
    title: str
    place: str  # in the spec
    verdicts: list[Verdict | None]  # one for each column
    kind: str = ""
    text: str = ""
    remarks: Sequence[tuple[str, Result]] = ()  # each with its column's label

    @property
    def outcomes(self) -> str:
        return " ".join(sorted({verdict.outcome for verdict in self.verdicts if verdict}))


@dataclass(frozen=True)
class Section:
    name: str
    anchor: str
    status: str
    file: str
    cells: list[Cell | None]
    totals: list[Segment]
    requirement_columns: list[Column]
    requirements: list[Row]
    check_columns: list[Column]
    checks: list[Row]


_Share = tuple[Column, list[Result]]  # one extension's results in one column


def sections(runs: Sequence[Run], columns: Sequence[Column]) -> list[Section]:
    described = {extension.name: extension for run in runs for extension in run.extensions}
    requirements: dict[str, dict[str, Requirement]] = defaultdict(dict)
    for run in runs:
        for extension in run.extensions:
            requirements[extension.name] |= {r.id: r for r in extension.requirements}
    results: dict[str, list[_Share]] = defaultdict(lambda: [(column, []) for column in columns])
    for index, column in enumerate(columns):
        for result in column.results.values():
            results[result.extension][index][1].append(result)
    made = []
    for name, shares in sorted(results.items()):
        wanted = list(requirements[name].values())
        present = [(column, found) for column, found in shares if found]
        behaviour = _behaviour_shares(present)
        made.append(
            Section(
                name=name,
                anchor=anchor("e", name),
                status=described[name].status if name in described else "",
                file=described[name].file if name in described else "",
                cells=[
                    _cell(found, wanted if id(column) in behaviour else []) if found else None
                    for column, found in shares
                ],
                totals=_segments([result for _, found in present for result in found]),
                requirement_columns=[column for column, _ in behaviour.values()],
                requirements=_requirement_rows(wanted, list(behaviour.values())),
                check_columns=[column for column, _ in present],
                checks=_check_rows(present),
            )
        )
    return made


def code_spans(text: str) -> Markup:
    """Escape a spec's text, and show what it has in backticks as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(part) if i % 2 else part for i, part in enumerate(parts))


def _behaviour_shares(present: list[_Share]) -> dict[int, _Share]:
    """Requirements are judged on devices. An implementation with none has only its headers."""
    on_devices = {id(column.snapshot) for column, _ in present if column.device}
    return {
        id(column): (column, found)
        for column, found in present
        if column.device or id(column.snapshot) not in on_devices
    }


def _segments(results: Sequence[Result]) -> list[Segment]:
    known = Counter(result.outcome for result in results if result.known)
    counts = Counter(result.outcome for result in results)
    # The rarest outcome stays wide enough to see.
    weights = {o: max(counts[o] / counts.total(), 0.04) for o in Outcome if counts[o]}
    segments, start = [], 0.0
    for outcome, weight in weights.items():
        width = 100 * weight / sum(weights.values())
        label = f"{counts[outcome]} {outcome}" + f", {known[outcome]} known" * (outcome in known)
        segments.append(Segment(outcome, label, round(start, 2), round(width, 2)))
        start += width
    return segments


def _cell(results: list[Result], requirements: list[Requirement]) -> Cell:
    return Cell(_segments(results), *requirement_coverage(requirements, results))


def _requirement_rows(requirements: list[Requirement], shares: list[_Share]) -> list[Row]:
    deciding = [_deciding_results(results) for _, results in shares]
    absent = [all(r.outcome is Outcome.NOT_IMPLEMENTED for r in results) for _, results in shares]
    rows = []
    for requirement in requirements:
        found = [results.get(requirement.id) for results in deciding]
        verdicts: list[Verdict | None] = [
            _verdict(result)
            if result
            else Verdict(Outcome.NOT_IMPLEMENTED if missing else Outcome.UNTESTED)
            for result, missing in zip(found, absent, strict=True)
        ]
        rows.append(
            Row(
                anchor=anchor("r", requirement.id),
                title=requirement.declaration.partition("/")[2] or requirement.subject,
                place=_place(requirement.file, requirement.line),
                verdicts=verdicts,
                kind=requirement.kind,
                text=requirement.text,
                remarks=_remarks(
                    (column, result)
                    for (column, _), result in zip(shares, found, strict=True)
                    if result and stands_for_requirement(result)
                ),
            )
        )
    return rows


def _deciding_results(results: list[Result]) -> dict[str, Result]:
    ranked = sorted(results, key=lambda r: (_WEIGHT.index(r.outcome), r.known), reverse=True)
    return {name: r for r in ranked if r.category == "conformance" for name in r.requirements}


def _verdict(result: Result) -> Verdict:
    link = "" if stands_for_requirement(result) else anchor("c", result.id)
    return Verdict(result.outcome, result.known, link)


def _check_rows(shares: list[_Share]) -> list[Row]:
    checks = {r.id: r for _, results in shares for r in results if not stands_for_requirement(r)}
    rows = []
    for name, check in checks.items():
        found = [(column, column.results.get(name)) for column, _ in shares]
        rows.append(
            Row(
                anchor=anchor("c", name),
                title=name.removeprefix(f"{check.extension}/"),
                place=_place(check.spec.file, check.spec.line) if check.spec else "",
                verdicts=[Verdict(r.outcome, r.known) if r else None for _, r in found],
                kind="" if check.category == "conformance" else check.category,
                remarks=_remarks((column, result) for column, result in found if result),
            )
        )
    return rows


def _remarks(results: Iterable[tuple[Column, Result]]) -> list[tuple[str, Result]]:
    """The results that need explaining. Columns that say the same thing say it once."""
    remarks: dict[object, tuple[str, Result]] = {}
    for column, result in results:
        plain = result.outcome in (Outcome.PASS, Outcome.NOT_IMPLEMENTED) or not result.message
        if result.outcome is Outcome.FAIL or not plain:
            key = (result.outcome, result.message, result.implementation, result.inputs)
            label = f"{remarks[key][0]}; {column.label}" if key in remarks else column.label
            remarks[key] = (label, result)
    return list(remarks.values())


def _place(file: str, line: int) -> str:
    return f"{file.rpartition('/')[2]}:{line}"
