"""One use of a declaration, with the statements that make its arguments."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from syclspec.checks.runtime.placement import Place
from syclspec.checks.setting import Setting
from syclspec.cpp import identifiers
from syclspec.model import Declaration


class NoSample(Exception):
    """No use can be written. The message says what is lacking."""


class NumberUse(Enum):
    """What a number is for, which decides the values that are sensible."""

    DATA = auto()
    COUNT = auto()  # small and positive
    PITCH = auto()  # no less than any count
    ALIGNMENT = auto()  # a power of two
    FIRST = auto()  # zero, the one index that is always in range


class Inputs(ABC):
    """Where numbers and memory come from. `type_` is as written; `actual` has no aliases."""

    @abstractmethod
    def variable(self, name: str) -> str:
        """A name that is not taken, for a parameter that the spec calls so."""

    @abstractmethod
    def number(self, type_: str, actual: str, use: NumberUse, *, uniform: bool) -> str:
        """Also for a vec or an marray. `uniform` is the same in all work-items of a group."""

    @abstractmethod
    def memory(self, name: str, type_: str, actual: str) -> str:
        """A pointer to enough elements of the type, which may be `void`."""

    @abstractmethod
    def action(self, *, in_kernel: bool) -> tuple[str, str]:
        """The captures and the body of a lambda that is passed to the API."""


@dataclass(frozen=True, slots=True)
class Variable:
    parameter: str  # as the spec names it, or THIS; "" if it has no name
    name: str
    kind: str  # "number", "pointer", "callable", or a class's name: "sycl::queue"
    is_mutable: bool  # the call can change it, or what it points to


@dataclass
class SampleCall:
    """Host code has the queue `q`. A kernel has the nd_item `item`."""

    setting: Setting
    place: Place
    aliases: list[str] = field(default_factory=list)  # for the template parameters
    statements: list[str] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    expression: str = ""  # "" for a type, of which the statements make an object
    types: list[str] = field(default_factory=list)  # every text of the spec's in the above
    declarations: list[Declaration] = field(default_factory=list)  # its own, then those it calls
    dimensions: int = 1  # of the kernel
    group: str = ""  # the class of the group that takes part, if one does
    in_command_group: bool = False  # it needs the handler `cgh`
    # The parameters of the `sycl::kernel kernel` that it needs, if it needs one.
    kernel_parameters: str | None = None
    has_kernel_lambda: bool = False
    has_empty_state: bool = False  # its object can be replaced by one that is made of nothing

    @property
    def names(self) -> dict[str, str]:
        return {each.parameter: each.name for each in self.variables if each.parameter}

    def variable(self, parameter: str) -> Variable | None:
        return next((each for each in self.variables if each.parameter == parameter), None)

    def divided(self, statements: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
        """Those before the command group, and those from the first that needs its handler on.

        Within one, nothing can be submitted, and a buffer would not outlive the command.
        """
        needing = (at for at, each in enumerate(statements) if "cgh" in identifiers(each))
        first = next(needing, len(statements))
        return statements[:first], statements[first:]

    def has(self, kind: str) -> bool:
        return any(each.kind == kind for each in self.variables)
