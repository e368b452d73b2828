from pathlib import Path

import click

import syclspec
from syclspec.cli import options, output


@click.command("diff")
@options.specs
@click.option(
    "--against", metavar="GIT_REF", help="Compare PATH... with itself where it left this revision."
)
@click.option("--baseline", type=options.PATH, metavar="FILE", help="The known faults of specs.")
@click.option("--update-baseline", is_flag=True, help="Add to it where either side lost API.")
@options.output_format("sarif", "github")
def command(
    paths: tuple[Path, ...],
    config: Path | None,
    against: str | None,
    baseline: Path | None,
    update_baseline: bool,
    form: str,
) -> None:
    """List API changes between OLD and NEW, two specs or two folders."""
    settings = options.configuration(config, baseline=baseline)
    if against is not None:
        report = syclspec.diff_against(against, paths, settings, update_baseline=update_baseline)
    elif len(paths) == 2:
        report = syclspec.diff_specs(paths[0], paths[1], settings, update_baseline=update_baseline)
    else:
        raise click.UsageError("Give OLD and NEW, or --against GIT_REF.")
    output.finish(report, form)
