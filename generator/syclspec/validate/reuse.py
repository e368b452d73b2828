"""Reusing a run's verdicts when nothing that they depend on has changed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from syclspec.implementations.implementation import Implementation, stamp
from syclspec.model import Run
from syclspec.toolchain.cache import cached, cannot_write, digest, discard
from syclspec.toolchain.clang import precompile
from syclspec.validate.bench import parse_after

_PACKAGE = Path(__file__).parents[1]
_JUDGING_STAGES = ("checks", "cpp", "implementations", "model", "render", "toolchain", "validate")


def reusing(
    judge: Callable[[], Run], implementation: Implementation, headers: Sequence[str], *given: object
) -> Run:
    """`judge()`, which reads the implementation, these further `headers` and what is `given`."""
    fresh: list[Run] = []

    def stamp_of_found_headers(run: Run) -> str:
        """They are on the include path, but what they include need not be."""
        found = [header for extension in run.extensions for header in extension.headers]
        return _stamp_with_includes(implementation, found)

    def build(folder: Path) -> None:
        fresh.append(judge())
        try:
            (folder / "run.json").write_bytes(msgspec.json.encode(fresh[0]))
            (folder / "found.stamp").write_text(stamp_of_found_headers(fresh[0]))
        except OSError as error:
            raise cannot_write(error.strerror) from None

    # The precompiled header's path stands for every header, flag, the compiler and libclang.
    setting = precompile(implementation), _stamp_with_includes(implementation, headers)
    folder = cached("verdicts", digest(setting, _stamp_of_our_code(), given), build)
    if fresh:
        return fresh[0]
    with suppress(OSError, msgspec.DecodeError):
        run = msgspec.json.decode((folder / "run.json").read_bytes(), type=Run)
        if (folder / "found.stamp").read_text() == stamp_of_found_headers(run):
            return replace(run, implementation=implementation.info)
    discard(folder)
    return judge()


def _stamp_with_includes(implementation: Implementation, headers: Sequence[str]) -> str:
    if not headers:
        return ""
    parsed = parse_after(implementation, headers, "")
    included = sorted(inclusion.include.name for inclusion in parsed.unit.get_includes())
    return stamp([*headers, *included])


def _stamp_of_our_code() -> str:
    files = (path for stage in _JUDGING_STAGES for path in (_PACKAGE / stage).rglob("*.*"))
    return stamp(sorted(path for path in files if path.suffix != ".pyc"))
