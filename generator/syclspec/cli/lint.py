import os
import sys
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

import syclspec
from syclspec.cli import options, output


@click.command("lint")
@options.specs
@click.option("--compile", is_flag=True, help="Also compile synopses, clauses and examples.")
@click.option("--fix", is_flag=True, help="Make the safe corrections in the files.")
@click.option("--select", multiple=True, metavar="RULE", help="Run only these rules.")
@click.option("--extend-select", multiple=True, metavar="RULE", help="Also run these rules.")
@click.option("--ignore", multiple=True, metavar="RULE", help="Do not run these rules.")
@click.option("--tracked", is_flag=True, help="See only the files that git tracks.")
@click.option("--explain", metavar="RULE", help="Say what a rule finds, and exit.")
@options.implementation
@options.baseline
@click.option("-v", "--verbose", is_flag=True, help="Show known findings whole.")
@options.output_format("sarif", "github")
def command(
    paths: tuple[Path, ...],
    compile: bool,
    fix: bool,
    select: tuple[str, ...],
    extend_select: tuple[str, ...],
    ignore: tuple[str, ...],
    tracked: bool,
    explain: str | None,
    update_baseline: bool,
    reason: str,
    verbose: bool,
    form: str,
    **settings: Any,
) -> None:
    """Find faults in specs."""
    if explain is not None:
        click.echo(syclspec.format_report(syclspec.explain_rule(explain), form), nl=False)
        return
    config = options.configuration(**settings)
    rules = syclspec.LintConfig(
        select=_split(select) or config.lint.select,
        extend_select=_split(extend_select) + (() if select else config.lint.extend_select),
        ignore=_split(ignore) + config.lint.ignore,
    )
    with ExitStack() as stack:
        further: dict[str, Any] = {}
        if compile:
            further["progress"] = stack.enter_context(output.progress())
        elif sys.platform == "linux" and not (tracked or (len(paths) == 1 and paths[0].suffix)):
            further["executor"] = stack.enter_context(_workers())
        report = syclspec.lint_specs(
            paths,
            replace(config, lint=rules),
            compile=compile,
            fix=fix,
            tracked=tracked,
            update_baseline=update_baseline,
            reason=reason,
            **further,
        )
    output.finish(report, form, verbose=verbose)


def _workers() -> Executor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Only a forked worker starts soon enough to help. The command owns its process, which has no
    # threads yet; the library itself never forks.
    return ProcessPoolExecutor(max(min(os.cpu_count() or 1, 8) - 1, 1), get_context("fork"))


def _split(lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(lists).replace(",", " ").split())
