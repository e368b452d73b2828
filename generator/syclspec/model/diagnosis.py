"""What `doctor` finds."""

from dataclasses import dataclass
from typing import Literal

from syclspec.model.results import DeviceInfo, ImplementationInfo


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    topic: str  # "compiler"
    status: Literal["ok", "warning", "error"]
    message: str  # what was found, or the cause of the trouble
    remedy: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis:
    schema_version: Literal[1] = 1
    checks: tuple[Observation, ...]
    implementation: ImplementationInfo | None = None
    devices: tuple[DeviceInfo, ...] = ()
