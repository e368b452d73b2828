from pathlib import Path

import click

import syclspec
from syclspec.cli import options, output
from syclspec.model import Target


@click.command("generate")
@options.specs
@click.option(
    "-o", "--output", "folder", type=options.PATH, required=True, metavar="DIR", help="Write here."
)
@click.option(
    "--target",
    "targets",
    type=click.Choice([target.value for target in Target], case_sensitive=False),
    multiple=True,
    help="What to write. Default: cpp, python and tests.",
)
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if DIR is stale.")
@click.option("--force", is_flag=True, help="Overwrite edited files, but no filled-in test.")
@click.option("--prune", is_flag=True, help="Remove the unedited files of specs not given.")
@click.option(
    "--templates", type=options.PATH, metavar="DIR", help="Templates to use in place of ours."
)
@click.option("--std", metavar="STANDARD", help="The headers' C++ standard. Default: c++17.")
@click.option("--baseline", type=options.PATH, metavar="FILE", help="The known findings of lint.")
@click.option("-v", "--verbose", is_flag=True, help="List every file.")
@options.output_format()
def command(
    paths: tuple[Path, ...],
    config: Path | None,
    folder: Path,
    targets: tuple[str, ...],
    check: bool,
    force: bool,
    prune: bool,
    templates: Path | None,
    std: str | None,
    baseline: Path | None,
    verbose: bool,
    form: str,
) -> None:
    """Write C++ headers, Python modules and tests."""
    report = syclspec.generate_files(
        paths,
        options.configuration(config, templates=templates, std=std, baseline=baseline),
        output=folder,
        targets=targets,
        check=check,
        force=force,
        prune=prune,
    )
    output.finish(report, form, verbose=verbose)
