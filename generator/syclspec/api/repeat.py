"""The command that repeats one result."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from syclspec.config import Config
from syclspec.model import Outcome, Result, Run


def with_repeat_commands(run: Run, command: str, config: Config) -> Run:
    """`command` is the one that made the run: "validate" or "conform"."""
    files = {extension.name: extension.file for extension in run.extensions}
    results = tuple(
        replace(result, repeat=_repeat(result, command, files[result.extension], config))
        if result.outcome in (Outcome.FAIL, Outcome.INCONCLUSIVE) and result.extension in files
        else result
        for result in run.results
    )
    return replace(run, results=results)


def _repeat(result: Result, command: str, spec: str, config: Config) -> str:
    options: dict[str, Sequence[object]] = {
        "--config": [config.file],
        "--sycl-root": [config.sycl_root],
        "--cxx": [config.cxx],
        "--std": [config.std],
        "-I": config.include_dirs,
        "-D": config.defines,
        "--include": config.includes,
    }
    if command == "conform":
        options |= {"--tests": config.tests, "--device": [result.device or config.device]}
    words = [w for flag, values in options.items() for v in values if v for w in (flag, str(v))]
    path = f"./{spec}" if spec.startswith("-") else spec
    selection = result.id.removeprefix(f"{result.extension}/")
    return shlex.join(["syclspec", command, path, *words, "-k", selection])
