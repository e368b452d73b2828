"""What running code on an implementation takes, beyond standard SYCL."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType


@dataclass(frozen=True)
class RuntimeCall:
    """One call that the SYCL runtime made to the layer below it."""

    name: str  # "urEnqueueEventsWaitWithBarrier"
    arguments: dict[str, int | str]  # {"numEventsInWaitList": 3, "hQueue": "0x55d0"}
    result: str  # "UR_RESULT_SUCCESS"


class RuntimeCompiler(ABC):
    """Builds kernels from source inside the runner, so that no SYCL compiler is needed."""

    probe: str  # a kernel that builds in a moment, and shows whether a device can run any
    environment: Mapping[str, str]  # of every runner
    # A runner with these variables compiles a source and saves its images, but does not link it.
    front_end_only: Mapping[str, str]

    @abstractmethod
    def runner_source(self) -> str:
        """C++ that defines the functions which the runner declares for a run-time compiler."""

    @abstractmethod
    def kernel_head(self, name: str, parameters: str, dimensions: int, size: int | None) -> str:
        """One line that opens a kernel and declares its `item`. `size` is of its sub-groups."""

    @abstractmethod
    def support(self, code: str) -> str:
        """What must be appended to a source, given its text and that of its own headers."""

    @abstractmethod
    def options(self, flags: Sequence[str], standard: str) -> tuple[str, ...]:
        """The build options that correspond to a host compiler's flags."""

    @abstractmethod
    def relabel(self, log: str, source: str) -> str:
        """The log, with its places as the source's `#line` directives give them."""

    @abstractmethod
    def has_images(self, folder: Path) -> bool:
        """Whether a build with `front_end_only` in this folder compiled."""


class Running:
    """The defaults suit an implementation whose compiler builds kernel lambdas."""

    tracing: Mapping[str, str] = MappingProxyType({})  # variables that turn the call trace on

    def __init__(self, backend: str = '"sycl"') -> None:
        """`backend` is a C++ expression for the first part of the filter string of `device`."""
        self.backend = backend

    def runtime_compiler(self, runtime: Path) -> RuntimeCompiler | None:
        """That of the runtime which is installed under this folder, if it has one."""
        return None

    def host_support(self) -> str:
        """C++ for each library of host snippets, where the compiler cannot build kernels."""
        return ""

    def shows_missing_kernel(self, output: str) -> bool:
        """Whether the output says that code needed a kernel which a host compiler left out."""
        return False

    def read_trace(self, output: str) -> list[RuntimeCall]:
        return []
