"""Reusing a run's verdicts when nothing that they depend on has changed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import msgspec

from syclspec.checks import ReasonCode
from syclspec.model import Run
from syclspec.toolchain.cache import cached, cannot_write, digest, discard, stamp
from syclspec.toolchain.clang import included_files
from syclspec.validate.compilation import Compilation

_PACKAGE = Path(__file__).parents[1]
_STAGES = ("checks", "core", "cpp", "implementations", "model", "render", "toolchain", "validate")


def cached_run(
    judge: Callable[[], Run],
    compilations: Sequence[Compilation],
    headers: Sequence[str],
    given: object,
) -> Run:
    """`judge()`, which reads these further `headers` and what is `given`."""
    fresh: list[Run] = []

    def stamp_of_found_headers(run: Run) -> str:
        """They are on the include path, but what they include need not be."""
        found = [header for extension in run.extensions for header in extension.headers]
        return _stamp_with_includes(compilations, found)

    def build(folder: Path) -> None:
        fresh.append(judge())
        try:
            (folder / "run.json").write_bytes(msgspec.json.encode(fresh[0]))
            (folder / "found.stamp").write_text(stamp_of_found_headers(fresh[0]))
        except OSError as error:
            raise cannot_write(error.strerror) from None

    question = sha256(msgspec.json.encode(given)).hexdigest()
    further = _stamp_with_includes(compilations, headers)
    folder = cached("verdicts", digest(question, further, _stamp_of_our_code()), build)
    if fresh:
        # A limit of time or memory may not be met again.
        if any(each.reason == ReasonCode.COMPILER_LIMIT for each in fresh[0].results):
            discard(folder)
        return fresh[0]
    with suppress(OSError, msgspec.DecodeError):
        run = msgspec.json.decode((folder / "run.json").read_bytes(), type=Run)
        if (folder / "found.stamp").read_text() == stamp_of_found_headers(run):
            return run
    discard(folder)
    return judge()


def _stamp_with_includes(compilations: Sequence[Compilation], headers: Sequence[str]) -> str:
    if not headers:
        return ""
    parses = (replace(each, headers=(*headers,)).parse("", included_files) for each in compilations)
    return stamp([*headers, *(file for parsed in parses for file in parsed.data)])


def _stamp_of_our_code() -> str:
    files = (path for stage in _STAGES for path in (_PACKAGE / stage).rglob("*.*"))
    return stamp(sorted(path for path in files if path.suffix != ".pyc"))
