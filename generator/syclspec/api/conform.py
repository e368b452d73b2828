"""The main job: validate, then run the conformance tests on each device."""

from collections.abc import Iterable
from pathlib import Path

from syclspec.api.checking import conclude, prepare
from syclspec.api.loading import Paths, StrPath
from syclspec.api.policy import Policy
from syclspec.config import Config
from syclspec.conformance import ConformOptions, conform
from syclspec.conformance import Interrupted as Interrupted
from syclspec.implementations.implementation import find_implementation
from syclspec.model import Run
from syclspec.progress import Progress, silent


def conform_specs(
    paths: Paths = (),
    config: Config | None = None,
    policy: Policy | None = None,
    *,
    jobs: int | None = None,
    bundled_suites: bool = True,
    gateways: Iterable[str] = (),
    timeout: float | None = None,
    against: StrPath | None = None,
    progress: Progress = silent,
) -> Run:
    """Header results, then a result for each test on each device and each untested requirement.

    `gateways` are xdist's specs of further workers, and `timeout` is the seconds that one call of a
    snippet may take. Timed cases are compared `against` an implementation's root or saved results.
    Ctrl-C raises `Interrupted`, a `KeyboardInterrupt` whose `run` holds the results so far.
    """
    config, policy = config or Config(), policy or Policy()
    implementation = find_implementation(config)
    job = prepare(paths, config, policy)
    options = ConformOptions(
        select=policy.texts,
        jobs=jobs,
        bundled_suites=bundled_suites,
        gateways=tuple(gateways),
        timeout=timeout,
        against=Path(against) if against else None,
    )
    try:
        run = conform(
            job.extensions,
            implementation,
            config,
            options,
            references=job.references,
            progress=progress,
        )
    except Interrupted as interrupt:
        raise Interrupted(conclude(interrupt.run, job, config, policy)) from None
    return conclude(run, job, config, policy)
