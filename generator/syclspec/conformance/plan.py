"""What a pytest session is to run, and what it reports. Both travel between processes as JSON."""

from pathlib import Path

from msgspec import Struct

from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo, Extension, Result, Timing


class Toolchain(Struct, frozen=True):
    root: str
    include_dirs: tuple[str, ...]
    defines: tuple[str, ...]
    cxx: str | None

    @classmethod
    def of(cls, implementation: Implementation) -> "Toolchain":
        folders = tuple(map(str, implementation.include_dirs))
        return cls(str(implementation.root), folders, implementation.defines, implementation.cxx)

    def implementation(self) -> Implementation:
        folders = tuple(map(Path, self.include_dirs))
        return Implementation(Path(self.root), folders, self.defines, self.cxx)


class SuiteFile(Struct, frozen=True):
    path: str
    top: str  # the folder that it was found under
    extension: str  # the likeliest, to blame if the file cannot be imported


class Plan(Struct, frozen=True, kw_only=True):
    toolchain: Toolchain
    against: Toolchain | None = None
    devices: tuple[DeviceInfo, ...]
    extensions: tuple[Extension, ...]
    headers: dict[str, tuple[str, ...]]  # to read after <sycl/sycl.hpp>, by extension
    too_new: dict[str, str]  # why a declaration is unsupported, by its id
    files: tuple[SuiteFile, ...]
    select: str | None = None
    timeout: float | None = None


class Event(Struct, frozen=True, kw_only=True):
    results: tuple[Result, ...] = ()
    timings: tuple[Timing, ...] = ()
    notes: tuple[str, ...] = ()
    step: str = ""
