"""The verdicts of `validate` and `conform`."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from syclspec.model.extensions import Requirement, Status
from syclspec.model.findings import Finding


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    UNTESTED = "untested"
    UNSUPPORTED = "unsupported"
    NOT_IMPLEMENTED = "not-implemented"


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    file: str
    line: int
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One verdict. `id` and `device` together are unique in a run."""

    id: str  # a declaration's or requirement's id, then "/" and the check's name if it has one
    extension: str
    subject: str
    outcome: Outcome
    reason: str = ""  # a code for why the outcome is what it is: "missing", "wrong-value"
    # Of a failure: a code for each way in which it differs, the one that is `reason` first.
    faults: tuple[str, ...] = ()
    consequence_of: str = ""  # the id of the failure that this result only follows from
    known: bool = False
    known_reason: str = ""
    device: str | None = None  # a filter string; None for a header check
    message: str = ""
    code: Literal["", "host", "device"] = ""  # which compilation of the headers a failure is in
    reference: str = ""  # the header of ours that was checked, in place of the implementation
    section: str = ""  # of the spec: "4.6.5. Queue class"
    category: Literal["conformance", "optimisation"] = "conformance"
    requirements: tuple[str, ...] = ()  # the ids of those that this result speaks for
    spec: Excerpt | None = None
    implementation: Excerpt | None = None
    # Of a template's pass: template arguments with which it held, by parameter, best first.
    samples: tuple[dict[str, str], ...] = field(default=(), hash=False)
    inputs: str = ""  # of the failing case
    repeat: str = ""  # a command that repeats a failure
    values_compared: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Timing:
    """One point of a timed case. It never passes or fails."""

    extension: str
    case: str  # "submit_barrier"
    parameter: str  # "100 events"
    device: str
    seconds: tuple[float, ...]  # one for each repetition
    # Against a second implementation or a saved run; above 1 is slower.
    ratio: float | None = None
    ratio_spread: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ImplementationInfo:
    name: str  # "DPC++"
    version: str  # "2026.2.1"
    root: str


@dataclass(frozen=True, slots=True, kw_only=True)
class DeviceInfo:
    name: str
    filter: str  # "opencl:cpu:0"
    driver: str = ""
    sub_group_sizes: tuple[int, ...] = ()
    namesakes_before: int = 0  # how many earlier devices of its backend have its name and driver

    @property
    def backend(self) -> str:
        return self.filter.partition(":")[0]


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckedExtension:
    """As much of an extension as a report needs."""

    name: str
    file: str
    status: Status
    requirements: tuple[Requirement, ...]
    headers: tuple[str, ...] = ()  # the paths of those of its own, beyond <sycl/sycl.hpp>


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    schema_version: Literal[1] = 1
    date: str = field(default="", compare=False)  # of its start: "2026-12-29T22:10:05+00:00"
    implementation: ImplementationInfo
    devices: tuple[DeviceInfo, ...] = ()
    extensions: tuple[CheckedExtension, ...] = ()
    results: tuple[Result, ...]
    timings: tuple[Timing, ...] = ()
    undescribed_macros: tuple[str, ...] = ()  # extension macros that no given spec describes
    notes: tuple[str, ...] = ()
    interrupted: bool = False
    unreadable: tuple[Finding, ...] = ()
    incomplete: tuple[Finding, ...] = ()  # parts of the job that were not done, and why
    stale_baseline: tuple[str, ...] = ()  # entries whose checks now pass
    dropped_baseline: tuple[str, ...] = ()  # entries that --update-baseline removed
    refusals: tuple[str, ...] = ()  # why --fail-on or --require refuses this run
