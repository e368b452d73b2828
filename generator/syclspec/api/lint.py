"""Find faults in specs."""

from dataclasses import replace

from syclspec.api.checking import open_baseline
from syclspec.api.loading import Paths, read_specs
from syclspec.baseline import mark_findings, record_findings, write_baseline
from syclspec.config import Config
from syclspec.lint import lint
from syclspec.model import Finding, LintReport
from syclspec.progress import Progress, silent


def lint_specs(
    paths: Paths = (),
    config: Config | None = None,
    *,
    compile: bool = False,
    update_baseline: bool = False,
    reason: str = "",
    progress: Progress = silent,
) -> LintReport:
    """Every finding in the specs. `compile` also compiles their synopses and examples."""
    config = config or Config()
    baseline = open_baseline(config, update_baseline)
    unreadable: list[Finding] = []
    specs = list(read_specs(paths, config, unreadable))
    report = lint(specs, config, compile=compile, progress=progress)
    report = replace(report, unreadable=tuple(unreadable))
    if baseline is None:
        return report
    if update_baseline and config.baseline:
        baseline = record_findings(report, baseline, reason)
        write_baseline(config.baseline, baseline)
    return mark_findings(report, baseline)
