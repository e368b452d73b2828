"""Running the rules, and making whole findings of what they say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.extract import Spec, read_spec
from syclspec.lint.catalog import chosen_rules, suppression_invalid
from syclspec.lint.neighbours import Library
from syclspec.lint.parallel import map_in_processes
from syclspec.lint.rule import Fault, Rule
from syclspec.lint.rules.code import COMPILE_RULES
from syclspec.lint.rules.collisions import name_collision
from syclspec.lint.suppressions import Suppressions
from syclspec.lint.unit import Unit
from syclspec.model import Edit, Extension, Finding, LintReport
from syclspec.model.findings import unreadable_file
from syclspec.progress import Progress, silent

_MAX_EXCERPT = 2_000
_WITHIN_WORD = re.compile(r"\w\w")
# These need the other specs' declarations, so they wait until all are read. They see no blocks.
_LATE_RULES = (name_collision.id, *COMPILE_RULES)


class _Linted(NamedTuple):
    outline: Spec  # without its blocks, which are large and no longer needed
    suppressions: Suppressions
    findings: list[Finding]


def lint(
    files: Sequence[Path], config: Config, *, compile: bool = False, progress: Progress = silent
) -> LintReport:
    rules = [rule for rule in chosen_rules(config) if compile or rule.id not in COMPILE_RULES]
    early = [rule for rule in rules if rule.id not in _LATE_RULES]
    late = [rule for rule in rules if rule.id in _LATE_RULES]
    library = Library(config)
    results = map_in_processes(lambda file: _lint_file(file, early, library, config), files)
    linted = [result for result in results if isinstance(result, _Linted)]
    units = [Unit(each.outline, library, config) for each in linted]
    for unit in units:
        library.add(unit.spec)
    if units and any(rule.id in COMPILE_RULES for rule in late):
        _compile(units, config, progress)
    findings = []
    for unit, (_, suppressions, found) in zip(units, linted, strict=True):
        findings += sorted(
            found + _findings(unit, late, suppressions),
            key=lambda f: (f.file != unit.extension.file, f.file, f.line, f.column, f.rule),
        )
    return LintReport(
        findings=tuple(_with_unique_ids(findings)),
        extensions=tuple(unit.extension.name for unit in units),
        rules=tuple(rule.id for rule in rules),
        unreadable=tuple(result for result in results if isinstance(result, Finding)),
    )


def _lint_file(
    file: Path, rules: list[Rule], library: Library, config: Config
) -> _Linted | Finding:
    try:
        spec = read_spec(file, config)
        unit = Unit(spec, library, config)
        suppressions = Suppressions(spec.document, unit.directives)
        findings = _findings(unit, rules, suppressions)
    except SyclspecError as error:
        return unreadable_file(error, file.as_posix())
    document = replace(spec.document, title=None, blocks=(), comments=(), anchors=())
    return _Linted(replace(spec, document=document, listings=()), suppressions, findings)


def _compile(units: list[Unit], config: Config, progress: Progress) -> None:
    from syclspec.implementations.implementation import find_implementation
    from syclspec.lint.compile import compile_findings

    extensions = [unit.extension for unit in units]
    extensions += _dependencies(units)
    by_file = defaultdict(list)
    for finding in compile_findings(extensions, find_implementation(config), config, progress):
        by_file[finding.file].append(finding)
    for unit in units:
        unit.compiled = [finding for file in unit.document.sources for finding in by_file[file]]


def _dependencies(units: list[Unit]) -> list[Extension]:
    """The neighbouring specs that these need, directly or not, and that were not named."""
    seen = {unit.extension.name for unit in units}
    found = []
    pending = [(unit, unit.extension) for unit in units]
    while pending:
        unit, extension = pending.pop()
        for name in sorted({dependency.name for dependency in extension.dependencies} - seen):
            paths = unit.family.specs.get(name)
            if paths and (spec := unit.library.spec(paths[0])):
                seen.add(name)
                found.append(spec.extension)
                pending.append((unit, spec.extension))
    return found


def _findings(unit: Unit, rules: list[Rule], suppressions: Suppressions) -> list[Finding]:
    found = {
        _completed(unit, _finding(unit, rule, item) if isinstance(item, Fault) else item): None
        for rule in rules
        for item in rule.check(unit)
    }
    return [f for f in found if f.rule == suppression_invalid.id or not suppressions.hides(f)]


def _finding(unit: Unit, rule: Rule, fault: Fault) -> Finding:
    source = unit.source_line(fault.at.file, fault.at.line)
    mark = fault.mark or fault.subject
    fix = None
    if (start := _find(mark, source, (fault.column or 1) - 1)) is not None:
        length = len(mark)
        if fault.correction is not None:
            fix = Edit(line=fault.at.line, column=start + 1, old=mark, new=fault.correction)
    else:
        start = fault.column - 1 if fault.column else len(source) - len(source.lstrip())
        length = len(source.rstrip()) - start
    return Finding(
        rule=rule.id,
        severity=rule.severity,
        file=fault.at.file,
        line=fault.at.line,
        column=start + 1,
        length=max(length, 1),
        message=fault.message,
        remedy=fault.remedy,
        subject=fault.subject,
        fix=fix,
    )


def _find(mark: str, source: str, start: int) -> int | None:
    """Where the mark stands as a whole word."""
    while mark and (index := source.find(mark, start)) >= 0:
        start = index + len(mark)
        ends = (source[max(index - 1, 0) : index] + mark[0], mark[-1] + source[start : start + 1])
        if not any(_WITHIN_WORD.fullmatch(end) for end in ends):
            return index
    return None


def _completed(unit: Unit, finding: Finding) -> Finding:
    parts = (unit.extension.name, finding.rule, " ".join(finding.subject.split()))
    excerpt = unit.source_line(finding.file, finding.line)[:_MAX_EXCERPT].rstrip()
    return replace(finding, id="/".join(filter(None, parts)), excerpt=excerpt)


def _with_unique_ids(findings: Iterable[Finding]) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    for finding in findings:
        counts[finding.id] += 1
        count = counts[finding.id]
        yield finding if count == 1 else replace(finding, id=f"{finding.id}#{count}")
