"""A trial: what happened to one probe."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto

from syclspec.checks import Binding, Probe, ReasonCode
from syclspec.model import Declaration
from syclspec.toolchain.clang import Diagnostic
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate.compilation import Compilation


class State(IntEnum):
    """From worst to best."""

    STOPPED = auto()  # libclang crashed, met a limit, or cannot stand in for the device compiler
    ABSENT = auto()
    UNSUITED = auto()  # the sample does not compile, or the class or the spec rules it out
    BLOCKED = auto()  # the spec's own C++ does not compile
    REFUSED = auto()  # the name exists, but cannot be used with this sample
    FLAWED = auto()  # usable, but not as specified
    HELD = auto()


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a probe did not hold."""

    code: ReasonCode
    complaint: str = ""  # "is not noexcept"
    error: Diagnostic | None = None


@dataclass(frozen=True, slots=True)
class Trial:
    probe: Probe
    compilation: Compilation
    state: State
    faults: tuple[Fault, ...] = ()  # at least one, unless it held
    missing: str = ""  # a name that the compiler did not find
    places: tuple[Place, ...] = ()  # of the implementation's nearest declarations
    members: tuple[tuple[str, Place], ...] = ()  # what its class or enum has instead
    unsure: frozenset[str] = frozenset()  # parameters whose arguments may be past a limit
    is_usable: bool = False  # the declaration's main use compiled
    is_loose: bool = False  # the callee takes by const what the spec takes as mutable
    takes_anything: bool = False  # the callee is `f(Args...)`, and the spec's is not
    is_bare_template: bool = False  # the callee is a template that the headers do not define
    is_guess: bool = False  # its sample is from the wider search

    @property
    def declaration(self) -> Declaration:
        return self.probe.declaration

    @property
    def error(self) -> Diagnostic | None:
        return self.faults[0].error if self.faults else None

    @property
    def codes(self) -> set[ReasonCode]:
        return {each.code for each in self.faults}

    @property
    def class_bindings(self) -> tuple[Binding, ...]:
        bindings = self.probe.sample.bindings
        return bindings[: len(bindings) - len(self.declaration.template_parameters or ())]


Trials = dict[str, list[Trial]]  # by the declaration's id


def best(trials: Iterable[Trial]) -> Trial:
    """The first of those that got furthest."""
    return max(trials, key=lambda trial: (trial.is_usable, trial.state))
