from pathlib import Path
from typing import Any

import click

import syclspec
from syclspec.cli import options, output


@click.command("conform")
@options.specs
@click.option("--device", metavar="FILTER", help="A filter string, such as opencl:cpu.")
@click.option("--tests", type=options.PATH, multiple=True, metavar="DIR", help="More suites.")
@click.option("--no-bundled-suites", is_flag=True, help="Run only derived checks and --tests.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="Use this many cores, and not all.")
@click.option(
    "--gateway", "gateways", multiple=True, metavar="SPEC", help="Run tests on this xdist gateway."
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="The longest that one call of SYCL code may take.",
)
@click.option(
    "--against",
    type=options.PATH,
    metavar="PATH",
    help="Compare timed cases with another implementation's root, or with saved results.",
)
@options.implementation
@options.baseline
@options.results
def command(
    paths: tuple[Path, ...],
    no_bundled_suites: bool,
    jobs: int | None,
    gateways: tuple[str, ...],
    timeout: float | None,
    against: Path | None,
    form: str,
    html: Path | None,
    verbose: bool,
    **settings: Any,
) -> None:
    """Validate, then run the conformance tests on each device."""
    policy = options.take_policy(settings)
    config = options.configuration(**settings)
    with output.progress() as progress:
        try:
            run = syclspec.conform_specs(
                paths,
                config,
                policy,
                jobs=jobs,
                bundled_suites=not no_bundled_suites,
                gateways=gateways,
                timeout=timeout,
                against=against,
                progress=progress,
            )
        except syclspec.Interrupted as interrupt:
            run = interrupt.run
    output.finish(run, form, verbose=verbose, html=html)
