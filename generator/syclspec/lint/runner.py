"""Running the rules, and making whole findings of what they say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from syclspec.config import Config
from syclspec.extract import Spec
from syclspec.lint.catalog import chosen_rules
from syclspec.lint.neighbours import Library
from syclspec.lint.rule import Fault, Rule
from syclspec.lint.rules.code import COMPILE_RULES
from syclspec.lint.suppressions import Suppressions
from syclspec.lint.unit import Unit
from syclspec.model import Edit, Extension, Finding, LintReport
from syclspec.progress import Progress, silent

_MAX_EXCERPT = 2_000


def lint(
    specs: Sequence[Spec], config: Config, *, compile: bool = False, progress: Progress = silent
) -> LintReport:
    rules = [rule for rule in chosen_rules(config) if compile or rule.id not in COMPILE_RULES]
    library = Library(specs, config)
    units = [Unit(spec, library, config) for spec in specs]
    if units and any(rule.id in COMPILE_RULES for rule in rules):
        _compile(units, config, progress)
    findings = (finding for unit in units for finding in _findings(unit, rules))
    return LintReport(
        findings=tuple(_with_unique_ids(findings)),
        extensions=tuple(spec.extension.name for spec in specs),
        rules=tuple(rule.id for rule in rules),
    )


def _compile(units: list[Unit], config: Config, progress: Progress) -> None:
    from syclspec.lint.compile import compile_findings
    from syclspec.toolchain.implementation import find_implementation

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


def _findings(unit: Unit, rules: list[Rule]) -> list[Finding]:
    suppressions = Suppressions(unit.document, unit.directives)
    found = {
        _completed(unit, _finding(unit, rule, item) if isinstance(item, Fault) else item): None
        for rule in rules
        for item in rule.check(unit)
    }
    return sorted(
        (f for f in found if f.rule == "suppression-invalid" or not suppressions.hides(f)),
        key=lambda f: (f.file != unit.extension.file, f.file, f.line, f.column, f.rule),
    )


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
    if not mark or mark not in source:
        return None
    before = r"(?<!\w)" * mark[0].isalnum()
    after = r"(?!\w)" * mark[-1].isalnum()
    match = re.compile(before + re.escape(mark) + after).search(source, start)
    return match.start() if match else None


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
