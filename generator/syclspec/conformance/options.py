"""How a conformance run is carried out, and cut short."""

from dataclasses import dataclass
from pathlib import Path

from syclspec.model import Run


@dataclass(frozen=True, kw_only=True)
class ConformOptions:
    select: tuple[str, ...] = ()  # run only the tests with an id that, in lower case, holds one
    jobs: int | None = None  # compilers and test processes on this machine; None for each core
    bundled_suites: bool = True
    gateways: tuple[str, ...] = ()  # xdist's specs of workers elsewhere
    timeout: float | None = None  # seconds for one call of a snippet
    against: Path | None = None  # for timed cases: an implementation's root, or saved results


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `conform`."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run  # the results so far
