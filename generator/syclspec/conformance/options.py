"""How a conformance run is carried out."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class ConformOptions:
    select: str | None = None  # run only the tests with a result whose id holds this text
    jobs: int | None = None  # processes on this machine
    gateways: tuple[str, ...] = ()  # xdist's specs of workers elsewhere
    timeout: float | None = None  # seconds for one call of a snippet
    against: Path | None = None  # for timed cases: an implementation's root, or saved results
