"""What happened to a probe."""

from dataclasses import dataclass
from enum import Enum, auto

from syclspec.checks import Probe
from syclspec.toolchain.clang import Diagnostic

Place = tuple[str, int]


class State(Enum):
    HELD = auto()
    FLAWED = auto()  # usable, but not as specified
    REFUSED = auto()  # the name exists, but cannot be used with this sample
    ABSENT = auto()
    BLOCKED = auto()  # the spec's own C++ does not compile
    UNSUITED = auto()  # the sample does not compile, or the class refuses it


@dataclass(frozen=True, slots=True)
class Trial:
    probe: Probe
    state: State
    check: str = ""  # the name of the one that failed
    complaint: str = ""  # "is not noexcept"
    error: Diagnostic | None = None
    missing: str = ""  # a name that the compiler did not find
    places: tuple[Place, ...] = ()  # of the implementation's nearest declarations
    neighbours: tuple[tuple[str, Place], ...] = ()  # what its class or enum has instead
    is_usable: bool = False  # the declaration's main use compiled
    is_loose: bool = False
    takes_anything: bool = False
    is_guess: bool = False  # its sample is from the wider search


Trials = dict[str, list[Trial]]  # by the declaration's id
