"""The profile of SimSYCL, a library that any C++20 compiler can use."""

import os
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.profile import (
    Implementation,
    defined_values,
    find_library,
    link_with,
)
from syclspec.implementations.running import Running
from syclspec.toolchain.target import Runtime

# What its static library needs. Each is taken from the prefix if it is there, else the system.
_DEPENDENCIES = ("envpp", "fmt", "boost_context")


class SimSycl(Implementation):
    name = "SimSYCL"
    running = Running(backend='"simsycl"')

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return os.access(root / "include/simsycl", os.F_OK)

    @property
    def version(self) -> str | None:
        return defined_values(self.header_dir / "simsycl/config.hh").get("SIMSYCL_VERSION")

    @property
    def own_standard(self) -> str:
        return "c++20"

    @property
    def own_runtime(self) -> Runtime:
        if not (library := find_library(self.root, "simsycl")):
            raise SyclspecError(
                "There is no lib/libsimsycl here, so no code can run.",
                "Give --sycl-root the prefix into which SimSYCL was installed.",
                self.root,
            )
        if library.suffix == ".so":
            return Runtime(self.root, (library,), link_with(library))
        flags: list[str] = []
        for name in _DEPENDENCIES:
            # A debug build of fmt has a name of its own.
            found = find_library(self.root, name) or find_library(self.root, f"{name}d")
            flags += link_with(found) if found else [f"-l{name}"]
        return Runtime(self.root, link_flags=tuple(flags), archives=(library,))
