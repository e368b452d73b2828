"""One way to compile the implementation's headers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from syclspec.implementations.implementation import Implementation
from syclspec.toolchain.clang import Parsed, parse


@dataclass(frozen=True, slots=True)
class Compilation:
    implementation: Implementation
    headers: tuple[str, ...] = ()  # absolute paths of those that follow <sycl/sycl.hpp>
    standard: str | None = None  # if it is not the implementation's
    device: bool = False

    def parse(
        self, source: str, read: Callable[[Any], Any] | None = None, seconds: float | None = None
    ) -> Parsed:
        included = (flag for header in self.headers for flag in ("-include", header))
        return parse(
            self.implementation,
            source,
            read=read,
            flags=["-Wno-everything", *included],
            whole=False,
            standard=self.standard,
            device=self.device,
            seconds=seconds,
        )

    def including(self, header: str) -> "Compilation":
        return replace(self, headers=(*self.headers, header))
