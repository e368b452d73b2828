"""Check an implementation's headers against specs."""

from syclspec.api.checking import conclude, prepare
from syclspec.api.loading import Paths
from syclspec.api.policy import Policy
from syclspec.config import Config
from syclspec.implementations.implementation import find_implementation
from syclspec.model import Run
from syclspec.progress import Progress, silent
from syclspec.toolchain.background import in_background
from syclspec.validate import prepare_headers, validate


def validate_specs(
    paths: Paths = (),
    config: Config | None = None,
    policy: Policy | None = None,
    *,
    progress: Progress = silent,
) -> Run:
    """A result for each feature-test macro and each declaration. Needs no device."""
    config, policy = config or Config(), policy or Policy()
    implementation = find_implementation(config)
    headers = in_background(lambda: prepare_headers(implementation, progress))
    job = prepare(paths, config, policy)
    run = validate(
        job.extensions,
        implementation,
        config,
        references=job.references,
        prepared=headers.result(),
        progress=progress,
    )
    return conclude(run, job, config, policy)
