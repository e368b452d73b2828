"""A run: a short table for each extension, then each failure with both of its sides."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from statistics import median

from syclspec.model import Outcome, Result, Run, Timing
from syclspec.report.baseline_text import baseline_lines
from syclspec.report.causes import Cause, shared_causes
from syclspec.report.summaries import (
    duration,
    requirement_coverage,
    section_totals,
    which_is_slower,
)
from syclspec.report.terminal import Style, counted, indented, joined, table

_MESSAGE_LINES = 12  # of a compiler's log, unless verbose
_CAUSE_LINES = 20


def render(run: Run, style: Style, verbose: bool) -> str:
    about = run.implementation
    lines = [style(f"{about.name} {about.version}", "bold") + style(f"  {about.root}", "dim")]
    lines += (style(f"  {device.filter}  {device.name}") for device in run.devices)
    lines += ["", *_tables(run, style)]
    order = [Outcome.FAIL, Outcome.INCONCLUSIVE, *(Outcome if verbose else ())]
    shown = (result for result in run.results if result.outcome in order)
    ordered = sorted(shown, key=lambda result: (order.index(result.outcome), result.known))
    if verbose:
        lines += (line for result in ordered for line in _details(result, [], style, verbose))
    else:
        lines += _known_failures([result for result in ordered if result.known], style)
        lines += _new_failures(run, [result for result in ordered if not result.known], style)
    lines += _timings(run.timings, style)
    lines += baseline_lines(run.stale_baseline, run.dropped_baseline, style)
    lines += (f"{style('note:', 'note')} {style(note)}" for note in _notes(run, verbose))
    return joined([*lines, _summary(run.results, style)])


def _tables(run: Run, style: Style) -> Iterator[str]:
    by_extension: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        by_extension[result.extension].append(result)
    present = {result.outcome for result in run.results} - {Outcome.NOT_IMPLEMENTED}
    columns = [o for o in Outcome if o in present | {Outcome.PASS, Outcome.FAIL}]
    requirements = {extension.name: extension.requirements for extension in run.extensions}
    for name, results in by_extension.items():
        title = style(name, "bold")
        if all(result.outcome is Outcome.NOT_IMPLEMENTED for result in results):
            yield f"{title}  not-implemented ({counted(len(results), 'result')})"
            yield ""
            continue
        if run.devices and requirements.get(name):
            checked, total = requirement_coverage(requirements[name], results)
            title += style(f"  {checked} of {counted(total, 'requirement')} checked", "dim")
        yield title
        if reference := next((result.reference for result in results if result.reference), ""):
            about = f"{run.implementation.name} does not have it. These results are those of"
            yield style(f"  {about} syclspec's reference header, {reference}.", "note")
        places: dict[str, list[Result]] = defaultdict(list)
        for result in sorted(results, key=partial(_row_order, run)):
            places[_place(result)].append(result)
        yield from _counts("", places, columns, style)
        if sections := section_totals(results):
            yield from _counts("by section", sections, columns, style)


def _counts(
    corner: str, groups: dict[str, list[Result]], columns: list[Outcome], style: Style
) -> list[str]:
    rows = [[style(heading, "dim") for heading in (corner, *columns)]]
    for label, results in groups.items():
        n = Counter(result.outcome for result in results)
        rows.append([style(label), *(style(str(n[o]), o.value) if n[o] else "." for o in columns)])
    return [*table(rows), ""]


def _place(result: Result) -> str:
    if result.device is None:
        return "no test" if result.outcome is Outcome.UNTESTED else "headers"
    if result.category == "conformance":
        return result.device
    return f"{result.device} {result.category}"


def _row_order(run: Run, result: Result) -> tuple[int, str]:
    rows = ["headers", *(device.filter for device in run.devices)]
    place = result.device or _place(result)
    return rows.index(place) if place in rows else len(rows), result.category


def _known_failures(results: Sequence[Result], style: Style) -> Iterator[str]:
    """By reason, and briefly, so that they do not bury a new failure."""
    reasons: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for result in results:
        place = f"{result.spec.file}:{result.spec.line}" if result.spec else ""
        reasons[result.known_reason][result.subject, place] += 1
    for reason, subjects in reasons.items():
        yield f"{style('fail (known)', 'known')}  {style(reason)}"
        for (subject, place), count in subjects.items():
            times = f" ({count} results)" if count > 1 else ""
            yield f"  {style(subject)}{times}  {style(place, 'dim')}"
    if reasons:
        yield from (style("-v shows each known failure whole.", "dim"), "")


def _new_failures(run: Run, results: Sequence[Result], style: Style) -> Iterator[str]:
    """Each failure or doubt. Those with one cause stand below the first of them."""
    causes = {cause.results[0]: cause for cause in shared_causes(run.results)}
    following = {result for cause in causes.values() for result in cause.results[1:]}
    for first, *alike in _folded([result for result in results if result not in following]):
        yield from _details(first, alike, style, verbose=False, cause=causes.get(first))


def _cause_lines(cause: Cause, style: Style) -> Iterator[str]:
    yield style(f"  {counted(len(cause.results), 'result')} have one cause: {cause.title}", "bold")
    for result in cause.results[1 : _CAUSE_LINES + 1]:
        place = f"line {result.spec.line}" if result.spec else ""
        name = result.id.removeprefix(f"{result.extension}/")
        yield f"    {style(name)}  {style(place, 'dim')}".rstrip()
    if len(cause.results) > _CAUSE_LINES + 1:
        yield "    ... (-v shows each)"


def _folded(results: Sequence[Result]) -> Iterable[list[Result]]:
    """One fault shows in each variant of a test, so those are told once."""
    groups: dict[object, list[Result]] = defaultdict(list)
    for result in results:
        test = "/".join(result.id.split("/")[:3]) if result.device else result.id
        groups[test, result.subject, result.outcome].append(result)
    return groups.values()


def _details(
    result: Result, alike: list[Result], style: Style, verbose: bool, cause: Cause | None = None
) -> Iterator[str]:
    label = "known" if result.known else result.outcome.value
    heading = style("fail (known)" if result.known else label, label)
    where = [result.device, result.code and f"in {result.code} code"]
    where.append(result.reference and "of the reference header")
    place = style(" ".join(filter(None, where)), "dim")
    yield f"{heading}  {style(result.id, 'bold')}  {place}".rstrip()
    if result.outcome not in (Outcome.FAIL, Outcome.INCONCLUSIVE):
        yield from indented(result.message, "  ") if result.message else ()
        return
    message = result.message.strip().split("\n")
    if len(message) > _MESSAGE_LINES and not verbose:
        message[_MESSAGE_LINES:] = ["... (-v shows the rest)"]
    yield from indented("\n".join(message), "  ")
    for side, excerpt in (("spec", result.spec), ("found", result.implementation)):
        if excerpt:
            yield from indented(f"{excerpt.file}:{excerpt.line}\n{excerpt.text}", f"  {side:<7}")
    others = (f"{other.id.rpartition('/')[2]} on {other.device}" for other in alike)
    extras = {
        "inputs": result.inputs,
        "repeat": result.repeat,
        "reason": result.known_reason,
        "also": textwrap.shorten(", ".join(others), 200, placeholder=f" ... ({len(alike)} in all)"),
    }
    for word, text in extras.items():
        if text:
            yield from indented(text, f"  {word:<7}")
    if cause:
        yield from _cause_lines(cause, style)
    yield ""


def _timings(timings: Sequence[Timing], style: Style) -> list[str]:
    if not timings:
        return []
    rows = [["case", "at", "device", "median", "compared"]]
    for timing in timings:
        rows.append(
            [
                *map(style, (timing.case, timing.parameter, timing.device)),
                duration(median(timing.seconds)) if timing.seconds else "",
                which_is_slower(timing),
            ]
        )
    if all(timing.ratio is None for timing in timings):
        rows = [row[:4] for row in rows]
    return [
        style("Timed cases, which neither pass nor fail", "bold"),
        *table(rows, (0, 1, 2, 4)),
        "",
    ]


def _notes(run: Run, verbose: bool) -> Iterator[str]:
    yield from run.notes
    if macros := run.undescribed_macros:
        names = ", ".join(macros)
        if not verbose:
            names = textwrap.shorten(names, 160, placeholder=" ... (-v lists all)")
        yield f"No given spec describes {len(macros)} of the implementation's macros: {names}"
    if run.interrupted:
        yield "The run was interrupted; these are the results so far."


def _summary(results: Sequence[Result], style: Style) -> str:
    counts = Counter(result.outcome for result in results)
    parts = {o: style(f"{counts[o]:,} {o}", o.value) for o in Outcome if counts[o]}
    if known := sum(result.known for result in results):
        parts[Outcome.FAIL] += f" ({known} known)"
    summary = f"{counted(len(results), 'result')}: {', '.join(parts.values()) or 'none'}"
    if ours := sum(bool(result.reference) for result in results):
        summary += f"; {ours:,} of them are a reference header's"
    values = sum(result.values_compared for result in results)
    return f"{summary}; {counted(values, 'value')} compared" if values else summary
