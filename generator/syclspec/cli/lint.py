from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

import syclspec
from syclspec.cli import options, output
from syclspec.progress import silent


@click.command("lint")
@options.specs
@click.option("--compile", is_flag=True, help="Also compile the synopses and examples.")
@click.option("--fix", is_flag=True, help="Make the safe corrections in the files.")
@click.option("--select", multiple=True, metavar="RULE", help="Run only these rules.")
@click.option("--ignore", multiple=True, metavar="RULE", help="Do not run these rules.")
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
    ignore: tuple[str, ...],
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
        select=_split(select) or config.lint.select, ignore=_split(ignore) + config.lint.ignore
    )
    config = replace(config, lint=rules)
    # Without a compiler there is nothing to wait for, and a spinner's thread would forbid forking.
    with output.progress() if compile else nullcontext(silent) as progress:
        report = syclspec.lint_specs(
            paths,
            config,
            compile=compile,
            fix=fix,
            update_baseline=update_baseline,
            reason=reason,
            progress=progress,
        )
    output.finish(report, form, verbose=verbose)


def _split(lists: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(" ".join(lists).replace(",", " ").split())
