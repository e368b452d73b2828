"""Find faults in specs."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from syclspec import baseline as baselines
from syclspec.api.loading import Paths, find_specs
from syclspec.config import Config
from syclspec.lint import SpecTree, apply_fixes, describe_rule, lint
from syclspec.model import Finding, LintReport, RuleDescription
from syclspec.progress import Progress, silent
from syclspec.source import Sources


def lint_specs(
    paths: Paths = (),
    config: Config | None = None,
    *,
    compile: bool = False,
    fix: bool = False,
    tracked: bool = False,
    update_baseline: bool = False,
    reason: str = "",
    executor: Executor | None = None,
    progress: Progress = silent,
) -> LintReport:
    """Every finding in the specs. `compile` also compiles their synopses, clauses and examples.

    `fix` first makes the safe corrections in the files; the findings are then what is left.
    With `tracked`, files that git does not track count as absent, and the default for `paths` is
    the working directory. An `executor`, such as a process pool, shares out a run of many specs.
    """
    config = config or Config()
    baseline = baselines.open_baseline(config.baseline, update_baseline)
    new_sources: type[Sources] = Sources
    if tracked:
        from syclspec.lint.tracked import TrackedSources

        new_sources, paths, executor = TrackedSources, paths or config.paths or ".", None
    unreadable: list[Finding] = []
    tree = SpecTree(config, new_sources())
    files = list(find_specs(paths, config, unreadable, tree.sources))
    fixed = apply_fixes(lint(files, tree, executor=executor).findings) if fix else ()
    if fix:
        tree = SpecTree(config, new_sources())
    report = lint(files, tree, compile=compile, executor=executor, progress=progress)
    report = replace(report, fixed=fixed, unreadable=(*unreadable, *report.unreadable))
    if update_baseline and config.baseline:
        record = partial(baselines.record_findings, report, reason=reason)
        baseline, dropped = baselines.update_baseline(config.baseline, record)
        report = replace(report, dropped_baseline=dropped)
    return baselines.mark_findings(report, baseline) if baseline else report


def explain_rule(rule: str) -> RuleDescription:
    """What a lint rule finds, and why."""
    return describe_rule(rule)
