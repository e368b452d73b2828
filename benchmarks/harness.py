"""What the benchmarks share. Each module has `figures()` and ends with `main(figures)`."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
# Real specs are other people's text, so they are kept outside the repository.
CORPUS = Path(os.environ.get("SYCLSPEC_CORPUS", REPOSITORY.parent / "shared/corpus"))
SYCL_INCLUDE = Path(sys.prefix, "include")
UNIT_INTERVAL = 40  # seconds


class CannotRun(Exception):
    """Something that a benchmark needs is missing."""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None
    detail: str = ""

    @property
    def holds(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return not (too_high or (self.at_least is not None and self.value < self.at_least))

    def __str__(self):
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = ", ".join(f"{word} {n:,g}" for word, n in bounds.items() if n is not None)
        verdict = ("ok" if self.holds else "MISSED") if target else ""
        value = f"{self.value:,.{0 if self.value >= 100 else 2}f}"
        return f"{self.name:<58} {value:>9}  {target:<17} {verdict:<6} {self.detail}".rstrip()


def corpus_specs():
    """The folder of real specs."""
    if not (CORPUS / "specs").is_dir():
        raise CannotRun("set SYCLSPEC_CORPUS to a folder whose specs/ holds upstream specs")
    return CORPUS / "specs"


def seconds(action, repeats=1):
    """The least wall-clock time of `action()`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def syclspec(*arguments, cache=None, cwd=None, may_be_absent=False):
    """Run the command. Exit status 2 stops the benchmark, since a refusal is quick.

    With `may_be_absent`, it may instead find that the extension is not implemented.
    """
    environment = os.environ | ({"SYCLSPEC_CACHE_DIR": str(cache)} if cache else {})
    command = [sys.executable, "-m", "syclspec", *map(str, arguments)]
    run = subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)
    is_done = run.returncode in (0, 1) or (may_be_absent and "not-implemented)" in run.stderr)
    if not is_done or "Traceback (most recent call last)" in run.stderr:
        raise RuntimeError(f"syclspec {arguments[0]} could not do its job:\n{run.stderr}")
    return run


_units = []  # when each was taken, and its seconds


def unit():
    """The least seconds that g++ has taken to parse <sycl/sycl.hpp>.

    It is timed again as a benchmark goes on, since one slow moment would flatter every figure.
    """
    if not _units or time.monotonic() - _units[-1][0] > UNIT_INTERVAL:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "unit.cpp")
            source.write_text("#include <sycl/sycl.hpp>\n")
            command = ["g++", "-std=c++17", "-fsyntax-only", "-w", f"-I{SYCL_INCLUDE}", source]
            taken = seconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)
        _units.append((time.monotonic(), taken))
    return min(taken for _, taken in _units)


def main(figures):
    """Print a benchmark's figures, and exit with 0 only if all of them ran and hold."""
    held = True
    try:
        for figure in figures():
            print(figure, flush=True)
            held &= figure.holds
    except CannotRun as reason:
        sys.exit(f"not run: {reason}")
    sys.exit(0 if held else 1)
