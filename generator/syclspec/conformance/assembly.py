"""Putting the results of the headers and of the tests together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from syclspec.conformance.broken_tests import as_consequence
from syclspec.conformance.judgement import fill
from syclspec.conformance.plan import Ended, SuiteFile
from syclspec.conformance.verdicts import BrokenTest, Untested
from syclspec.files import display_path
from syclspec.model import Excerpt, Extension, Finding, Outcome, Result, Run

# These bind the program that calls a function, and ask nothing of an implementation.
_NOT_REQUIREMENTS = ("preconditions",)
_OF_TESTS = (Untested.reason, "skipped")  # why a test, and not a derived check, is untested


def assemble(
    run: Run,
    extensions: Sequence[Extension],
    ended: Sequence[Ended],
    files: Iterable[SuiteFile],
) -> Run:
    """`run`, from `validate`, with the tests' results and one for each untested requirement."""
    tested, broken = _tested(run, ended, files)
    by_extension: dict[str, list[Result]] = {each.name: [] for each in extensions}
    for result in sorted(tested, key=_order):
        by_extension[result.extension].append(result)
    results: list[Result] = []
    for extension in extensions:
        headers = [result for result in run.results if result.extension == extension.name]
        tests = by_extension[extension.name]
        headers, tests = [*_telling(headers, tests)], [*_telling(tests, headers)]
        tests = [*_with_lines(_numbered(tests), headers)]
        missing = () if run.interrupted else _without_tests(extension, headers, tests)
        ignored = {each.id for each in extension.requirements if each.kind in _NOT_REQUIREMENTS}
        reference = next((each.reference for each in headers if each.reference), "")
        for result in (*headers, *tests, *missing):
            if not ignored.isdisjoint(result.requirements):
                kept = tuple(each for each in result.requirements if each not in ignored)
                result = replace(result, requirements=kept)
            if reference and not result.reference:
                result = replace(result, reference=reference)
            results.append(result)
    checked = (
        replace(e, requirements=tuple(r for r in e.requirements if r.kind not in _NOT_REQUIREMENTS))
        for e in run.extensions
    )
    return replace(
        run,
        extensions=tuple(checked),
        results=tuple(results),
        timings=tuple(timing for each in ended for timing in each.timings),
        notes=(*run.notes, *sorted({note for each in ended for note in each.notes})),
        incomplete=(*run.incomplete, *broken),
    )


def _tested(
    run: Run, ended: Sequence[Ended], files: Iterable[SuiteFile]
) -> tuple[list[Result], list[Finding]]:
    """The tests' results, and the first complaint about each place at which a test is broken."""
    checks = [*run.results, *(r for each in ended if not each.broken for r in each.results)]
    causes = [result for result in checks if result.outcome is not Outcome.PASS]
    extension_of = {display_path(Path(file.path)): file.extension for file in files}
    results: list[Result] = []
    broken: dict[tuple[str, int], Finding] = {}
    for each in ended:
        excuse = each.log and as_consequence(each.log, each.extension, each.declarations, causes)
        if excuse:
            stopped = [result for result in each.results if result.outcome is Outcome.INCONCLUSIVE]
            results += (result for result in each.results if result not in stopped)
            results += fill([replace(r, outcome=Outcome.UNTESTED) for r in stopped], excuse, 0)
            continue
        results += each.results
        if (finding := each.broken) and (finding.file, finding.line) not in broken:
            broken[finding.file, finding.line] = finding
            if not each.declarations and (extension := extension_of.get(finding.file)):
                results.append(_stand_in(extension, finding))
    return results, [broken[place] for place in sorted(broken)]


def _stand_in(extension: str, finding: Finding) -> Result:
    """For the tests of a file that could give no result."""
    return Result(
        id=f"{extension}/{Path(finding.file).name}",
        extension=extension,
        subject=extension.upper(),
        outcome=Outcome.INCONCLUSIVE,
        reason=BrokenTest.reason,
        message=f"{finding.file}:{finding.line}: {finding.message}",
    )


def _order(result: Result) -> tuple[str, ...]:
    """The same however many processes ran the tests."""
    name = re.sub(r"\d+", lambda number: number[0].zfill(8), result.id)
    return name, result.device or "", result.outcome, result.message


def _telling(results: list[Result], others: list[Result]) -> Iterator[Result]:
    """Without the `untested` ones whose requirements have another result."""
    decided = (r for r in (*results, *others) if r.outcome is not Outcome.UNTESTED)
    spoken_for = {name for r in decided if r.category == "conformance" for name in r.requirements}
    for result in results:
        is_derived = result.outcome is Outcome.UNTESTED and result.reason not in _OF_TESTS
        if not (is_derived and result.requirements and spoken_for.issuperset(result.requirements)):
            yield result


def _numbered(results: Iterable[Result]) -> Iterator[Result]:
    """Two suites may give their tests the same name."""
    seen: Counter[object] = Counter()
    for result in results:
        seen[result.id, result.device] += 1
        count = seen[result.id, result.device]
        yield replace(result, id=f"{result.id}/{count}") if count > 1 else result


def _with_lines(tests: Iterable[Result], headers: list[Result]) -> Iterator[Result]:
    """A failure shows where `validate` found its declaration."""
    declared = {result.id: result for result in headers}
    for result in tests:
        if result.outcome is Outcome.FAIL:
            parts = result.id.split("/")
            owners = ("/".join(parts[:count]) for count in range(len(parts), 1, -1))
            if header := next(filter(None, map(declared.get, owners)), None):
                overloads = (each for each in headers if each.subject == header.subject)
                places = (each.implementation for each in (result, header, *overloads))
                place = next(filter(None, places), None)
                result = replace(result, spec=result.spec or header.spec, implementation=place)
        yield result


def _without_tests(
    extension: Extension, headers: list[Result], tests: list[Result]
) -> Iterator[Result]:
    checks = (result for result in (*headers, *tests) if result.category == "conformance")
    spoken_for = {name for result in checks for name in result.requirements}
    declared = {result.id: result for result in headers}
    unread = {f.requirement: w for f in reversed(extension.facts) for w in f.unknown_words[:1]}
    for requirement in extension.requirements:
        if requirement.id in spoken_for or requirement.kind in _NOT_REQUIREMENTS:
            continue
        outcome, reason, message = Outcome.UNTESTED, "no-test", "No test covers this requirement."
        if words := unread.get(requirement.id):
            reason, message = (
                "not-understood",
                f'{message[:-1]}, and no check follows from "{words}".',
            )
        header = declared.get(requirement.declaration) or next(iter(headers), None)
        if header and header.outcome in (Outcome.NOT_IMPLEMENTED, Outcome.UNSUPPORTED):
            outcome, reason, message = header.outcome, header.reason, header.message
        yield Result(
            id=requirement.id,
            extension=extension.name,
            subject=requirement.subject,
            outcome=outcome,
            reason=reason,
            message=message,
            requirements=(requirement.id,),
            spec=Excerpt(file=requirement.file, line=requirement.line, text=requirement.text),
        )
