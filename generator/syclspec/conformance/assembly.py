"""Putting the results of the headers and of the tests together."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from syclspec.config import Config
from syclspec.model import Excerpt, Extension, Outcome, Result, Run


def assemble(
    run: Run, tested: Iterable[Result], extensions: Sequence[Extension], config: Config
) -> Run:
    """`run`, from `validate`, with the tests' results and one for each untested requirement."""
    by_extension: dict[str, list[Result]] = {each.name: [] for each in extensions}
    for result in sorted(tested, key=_order):
        by_extension[result.extension].append(result)
    results: list[Result] = []
    for extension in extensions:
        headers = [result for result in run.results if result.extension == extension.name]
        tests = list(_numbered(by_extension[extension.name]))
        results += headers
        results += (
            replace(each, repeat=_repeat(each, extension, config))
            if each.outcome in (Outcome.FAIL, Outcome.INCONCLUSIVE)
            else each
            for each in tests
        )
        if not run.interrupted:
            results += _without_tests(extension, headers, tests)
    return replace(run, results=tuple(results))


def _order(result: Result) -> tuple[str, ...]:
    """The same however many processes ran the tests."""
    name = re.sub(r"\d+", lambda number: number[0].zfill(8), result.id)
    return name, result.device or "", result.outcome, result.message


def _numbered(results: list[Result]) -> Iterator[Result]:
    """Two suites may give their tests the same name."""
    seen: Counter[object] = Counter()
    for result in results:
        seen[result.id, result.device] += 1
        count = seen[result.id, result.device]
        yield replace(result, id=f"{result.id}/{count}") if count > 1 else result


def _without_tests(
    extension: Extension, headers: list[Result], tests: list[Result]
) -> Iterator[Result]:
    checks = (result for result in (*headers, *tests) if result.category == "conformance")
    spoken_for = {name for result in checks for name in result.requirements}
    declared = {result.id: result for result in headers}
    for requirement in extension.requirements:
        if requirement.id in spoken_for:
            continue
        outcome, message = Outcome.UNTESTED, "No test covers this requirement."
        header = declared.get(requirement.declaration) or next(iter(headers), None)
        if header and header.outcome in (Outcome.NOT_IMPLEMENTED, Outcome.UNSUPPORTED):
            outcome, message = header.outcome, header.message
        yield Result(
            id=requirement.id,
            extension=extension.name,
            subject=requirement.subject,
            outcome=outcome,
            message=message,
            requirements=(requirement.id,),
            spec=Excerpt(file=requirement.file, line=requirement.line, text=requirement.text),
        )


def _repeat(result: Result, extension: Extension, config: Config) -> str:
    options: dict[str, Sequence[object]] = {
        "--config": [config.file],
        "--sycl-root": [config.sycl_root],
        "--cxx": [config.cxx],
        "-I": config.include_dirs,
        "-D": config.defines,
        "--include": config.includes,
        "--tests": config.tests,
        "--device": [result.device],
    }
    words = [w for flag, values in options.items() for v in values if v for w in (flag, str(v))]
    spec = f"./{extension.file}" if extension.file.startswith("-") else extension.file
    selection = result.id.removeprefix(f"{extension.name}/")
    return shlex.join(["syclspec", "conform", spec, *words, "-k", selection])
