"""Write headers, Python modules and tests from specs."""

from collections.abc import Iterable
from pathlib import Path

from syclspec.api.loading import Paths, StrPath, chosen_paths, load_specs
from syclspec.baseline import lost_api, open_baseline
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.generate.driver import Options, generate
from syclspec.model import GenerateReport, Target

_DEFAULT_TARGETS = (Target.CPP, Target.PYTHON, Target.TESTS)


def generate_files(
    paths: Paths = (),
    config: Config | None = None,
    *,
    output: StrPath,
    targets: Iterable[str] = (),
    check: bool = False,
    force: bool = False,
    prune: bool = False,
) -> GenerateReport:
    """Generate below `output`. The targets are cpp, python, tests and, only on request, cts.

    `check` writes nothing. `force` overwrites edited files, though never a filled-in test.
    `prune` removes the unedited files of specs other than these. A spec that lost API in reading
    is not generated, and is in the report's `incomplete`, unless the baseline knows the finding.
    """
    config = config or Config()
    named = chosen_paths(paths, config)
    wanted = [targets] if isinstance(targets, str) else list(targets)
    for target in wanted:
        if target.lower() not in list(Target):
            raise SyclspecError(f"There is no target {target!r}.", f"Use {', '.join(Target)}.")
    baseline = open_baseline(config.baseline)
    model = load_specs(named, config)
    options = Options(
        targets=[Target(target.lower()) for target in wanted] or _DEFAULT_TARGETS,
        check=check,
        force=force,
        prune=prune,
        complete=all(path.is_dir() for path in named),
        incomplete=lost_api(model.extensions, baseline),
    )
    return generate(model, Path(output), config, options)
