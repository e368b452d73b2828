"""Find faults in specs."""

from dataclasses import replace

from syclspec.api.checking import open_baseline
from syclspec.api.loading import Paths, find_specs
from syclspec.baseline import mark_findings, record_findings, write_baseline
from syclspec.config import Config
from syclspec.lint import apply_fixes, describe_rule, lint
from syclspec.model import Finding, LintReport, RuleDescription
from syclspec.progress import Progress, silent


def lint_specs(
    paths: Paths = (),
    config: Config | None = None,
    *,
    compile: bool = False,
    fix: bool = False,
    update_baseline: bool = False,
    reason: str = "",
    progress: Progress = silent,
) -> LintReport:
    """Every finding in the specs. `compile` also compiles their synopses and examples.

    `fix` first makes the safe corrections in the files; the findings are then what is left.
    """
    config = config or Config()
    baseline = open_baseline(config, update_baseline)
    empty_folders: list[Finding] = []
    files = list(find_specs(paths, config, empty_folders))
    fixed = apply_fixes(lint(files, config).findings) if fix else ()
    report = lint(files, config, compile=compile, progress=progress)
    report = replace(report, fixed=fixed, unreadable=(*empty_folders, *report.unreadable))
    if baseline is None:
        return report
    if update_baseline and config.baseline:
        baseline = record_findings(report, baseline, reason)
        write_baseline(config.baseline, baseline)
    return mark_findings(report, baseline)


def explain_rule(rule: str) -> RuleDescription:
    """What a lint rule finds, and why."""
    return describe_rule(rule)
