"""Running the rules, and making whole findings of what they say."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.extract import Spec
from syclspec.lint.catalog import RULES, chosen_rules, suppression_invalid
from syclspec.lint.neighbours import SpecTree
from syclspec.lint.rule import Rule, Violation
from syclspec.lint.rules.clauses import clause_unchecked
from syclspec.lint.rules.collisions import name_collision
from syclspec.lint.rules.compiled import COMPILE_RULES, clause_compile
from syclspec.lint.spec_view import SpecView
from syclspec.lint.suppressions import Suppressions
from syclspec.model import Edit, Finding, LintReport, Severity
from syclspec.model.findings import unreadable_file
from syclspec.progress import Progress, silent
from syclspec.source import Line, Sources, span_of

_MAX_EXCERPT = 2_000
_MAX_SHARES = 8
_FILES_PER_SHARE = 8  # fewer do not repay another process


class _Linted(NamedTuple):
    spec: Spec
    suppressions: Suppressions
    findings: list[Finding]


def lint(
    files: Sequence[Path],
    tree: SpecTree,
    *,
    compile: bool = False,
    executor: Executor | None = None,
    progress: Progress = silent,
) -> LintReport:
    """An `executor` is given shares of the files, which it reads from the disk."""
    chosen = chosen_rules(tree.config)
    rules = [rule for rule in chosen if compile or rule not in COMPILE_RULES]
    compiled = [rule for rule in rules if rule in COMPILE_RULES]
    ids = [rule.id for rule in rules]
    most = min(os.cpu_count() or 1, _MAX_SHARES, len(files) // _FILES_PER_SHARE)
    shares = max(most, 1) if executor and not compiled else 1
    # This process takes a share too. Dealing the files out by size makes the shares even.
    by_size = sorted(files, key=_size, reverse=True) if shares > 1 else files
    work = partial(_lint_share, ids, tree.config)
    others = [by_size[start::shares] for start in range(1, shares)]
    futures = [executor.submit(work, share) for share in others] if executor else []
    done = {file: _lint_file(file, ids, tree) for file in by_size[::shares]}
    for share, future in zip(others, futures, strict=True):
        done.update(zip(share, future.result(), strict=True))
    results = [done[file] for file in files]

    read = [result for result in results if isinstance(result, _Linted)]
    linted = [each for each in read if not each.spec.extension.is_core]
    views = [SpecView(each.spec, tree) for each in linted]
    incomplete = [_core_refusal(each.spec) for each in read if each.spec.extension.is_core]
    incomplete += _rules_not_run(chosen, rules, tree.config, files)
    for view in views:
        tree.add(view.spec)
    if name_collision in rules:  # this needs the other specs, so it waits until all are read
        for view, each in zip(views, linted, strict=True):
            each.findings.extend(_findings(view, name_collision))
    if views and compiled:
        incomplete += _compile(views, linted, compiled, progress)
    return LintReport(
        findings=tuple(_with_unique_ids(f for each in linted for f in _shown(each))),
        extensions=tuple(view.extension.name for view in views),
        rules=tuple(ids),
        unreadable=tuple(result for result in results if isinstance(result, Finding)),
        incomplete=tuple(incomplete),
    )


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0


def _lint_share(ids: list[str], config: Config, files: Sequence[Path]) -> list[_Linted | Finding]:
    tree = SpecTree(config, Sources())
    results = (_lint_file(file, ids, tree) for file in files)
    return [r._replace(spec=_outline(r.spec)) if isinstance(r, _Linted) else r for r in results]


def _outline(spec: Spec) -> Spec:
    """As much as `name-collision` needs, since the rest is slow to send to another process."""
    document = replace(spec.document, title=None, blocks=(), comments=(), anchors=(), problems=())
    extension = replace(spec.extension, requirements=(), facts=(), examples=(), findings=())
    return replace(spec, document=document, extension=extension, listings=(), passages=())


def _lint_file(file: Path, ids: list[str], tree: SpecTree) -> _Linted | Finding:
    rules = [RULES[each] for each in ids]
    needs_facts = clause_unchecked in rules
    ignored = {name.lower() for name in tree.config.lint.ignore}
    try:
        view = SpecView(tree.read(file, facts=needs_facts), tree)
        # No rule can check what was lost, so selecting other rules does not hide the loss.
        findings = [
            replace(finding, severity=Severity.ERROR) if finding.loses_api else finding
            for finding in view.extension.findings
            if finding.rule in ids or (finding.loses_api and finding.rule not in ignored)
        ]
        for rule in rules:
            if rule is not name_collision and not view.extension.is_core:
                findings += _findings(view, rule)
    except SyclspecError as error:
        return unreadable_file(error, file.as_posix())
    return _Linted(view.spec, Suppressions(view.document, view.rule_comments), findings)


def _compile(
    views: list[SpecView], linted: list[_Linted], rules: list[Rule], progress: Progress
) -> Iterator[Finding]:
    """Adds the compiler's findings to `linted`, and gives what could not be compiled."""
    from syclspec.lint.compile import NotCompiled, compile_specs

    try:
        for view, each, found in zip(
            views, linted, compile_specs(views, rules, progress), strict=True
        ):
            said = {(f.file, f.line, f.column) for f in each.findings}
            for rule, violation in found:
                finding = _finding(view, rule, violation)
                place = finding.file, finding.line, finding.column
                if isinstance(violation, NotCompiled):
                    yield from () if each.suppressions.hides(finding) else [finding]
                elif rule is not clause_compile or place not in said:
                    each.findings.append(finding)
    except SyclspecError as error:
        yield replace(unreadable_file(error, views[0].extension.file), rule="rule-not-run")


def _rules_not_run(
    chosen: list[Rule], running: list[Rule], config: Config, files: Sequence[Path]
) -> Iterator[Finding]:
    named = {name.lower() for name in (*config.lint.select, *config.lint.extend_select)}
    file = (config.file or files[0]).as_posix() if files else "."
    not_run = partial(Finding, rule="rule-not-run", severity=Severity.ERROR, file=file, line=1)
    waiting = [r for r in chosen if r not in running and (r.id in named or not running)]
    for rule in waiting:
        message = f"The rule `{rule.id}` needs the compiler, so it did not run."
        yield not_run(message=message, remedy="Add --compile.", subject=rule.id)
    if not running and not waiting:
        yield not_run(message="Every rule is turned off.", remedy="Select a rule, or ignore fewer.")


def _core_refusal(spec: Spec) -> Finding:
    return Finding(
        rule="core-unsupported",
        severity=Severity.ERROR,
        file=spec.extension.file,
        line=1,
        message="`lint` does not support the core specification, only extensions.",
        remedy="Name the folder of its extensions. `syclspec model` shows how the core was read.",
    )


def _findings(view: SpecView, rule: Rule) -> list[Finding]:
    return [_finding(view, rule, each) for each in rule.check(view)] if rule.check else []


def _finding(view: SpecView, rule: Rule, violation: Violation) -> Finding:
    at, fix = violation.at, None
    if isinstance(at, Line):
        written = view.source_line(at.file, at.number)[at.column - 1 :]
        if not written.startswith(at.text):  # markup or an attribute stands for it
            at = at._replace(text=written.partition(" ")[0])
        elif violation.correction is not None:
            fix = Edit(line=at.number, column=at.column, old=at.text, new=violation.correction)
        at = span_of([at])
    source = view.source_line(at.file, at.line).rstrip()
    end = at.end_column if at.end_line == at.line else len(source) + 1
    parts = (view.extension.name, rule.id, " ".join(violation.subject.split()))
    return Finding(
        id="/".join(filter(None, parts)),
        rule=rule.id,
        severity=violation.severity or rule.severity,
        file=at.file,
        line=at.line,
        column=at.column,
        length=max(end - at.column, 1),
        end_line=at.end_line,
        end_column=at.end_column,
        message=violation.message,
        remedy=violation.remedy,
        subject=violation.subject,
        excerpt=source[:_MAX_EXCERPT],
        fix=fix,
    )


def _shown(linted: _Linted) -> list[Finding]:
    """One finding of each that was made twice, less those that a comment turns off."""
    main_file = linted.spec.extension.file
    return sorted(
        (
            finding
            for finding in dict.fromkeys(linted.findings)
            if finding.rule == suppression_invalid.id or not linted.suppressions.hides(finding)
        ),
        key=lambda f: (f.file != main_file, f.file, f.line, f.column, f.rule),
    )


def _with_unique_ids(findings: Iterable[Finding]) -> Iterator[Finding]:
    counts: Counter[str] = Counter()
    for finding in findings:
        first = finding.id
        while counts[finding.id]:
            counts[first] += 1
            finding = replace(finding, id=f"{first}#{counts[first]}")
        counts[finding.id] += 1
        yield finding
