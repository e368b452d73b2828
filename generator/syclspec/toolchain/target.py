"""What the toolchain needs to know of the library that code is compiled against."""

import os
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from syclspec.toolchain.cache import digest, stamp
from syclspec.toolchain.compiler import Compiler, holds_sycl, system_include_dirs

_HEADER_NAME = re.compile(r"[^.]+|.+\.(h|hh|hp|hpp|hxx|h\+\+|cuh|def|inc|inl|ipp|tcc|tpp)", re.I)


@dataclass(frozen=True)
class Runtime:
    """What code is linked with."""

    root: Path  # the installation that it belongs to
    files: tuple[Path, ...] = ()  # its libraries
    link_flags: tuple[str, ...] = ()
    archives: tuple[Path, ...] = ()  # static libraries, of which a process must hold one copy

    @property
    def stamp(self) -> str:
        return stamp((*self.files, *self.archives))


@dataclass(frozen=True)
class Target(ABC):
    """Headers as they are when first asked about; make another to see later edits."""

    root: Path
    include_dirs: tuple[Path, ...] = ()  # the user's -I
    libclang: Path | None = field(default=None, kw_only=True)  # the user's choice

    @property
    @abstractmethod
    def header_dir(self) -> Path:
        """The folder that holds sycl/sycl.hpp."""

    @property
    @abstractmethod
    def compiler(self) -> Compiler:
        """It builds the code, and the headers are read with its standard library."""

    @property
    @abstractmethod
    def standard(self) -> str:
        """Such as "c++17"."""

    @property
    @abstractmethod
    def flags(self) -> tuple[str, ...]:
        """What any compiler needs to see the headers."""

    @property
    @abstractmethod
    def compiler_flags(self) -> tuple[str, ...]:
        """What `compiler` needs besides, and libclang does not get."""

    @property
    @abstractmethod
    def kernel_flags(self) -> tuple[str, ...]:
        """What `compiler` needs besides to compile and link kernel lambdas."""

    @property
    @abstractmethod
    def runtime(self) -> Runtime:
        """Raises if no code can be linked."""

    @property
    def compiler_macros(self) -> dict[str, str]:
        """Those that its SYCL compiler predefines, and libclang therefore has to be given."""
        return {}

    @property
    def device_flags(self) -> tuple[str, ...]:
        """With which libclang reads the headers as device code. Empty if it cannot."""
        return ()

    @property
    def device_shim(self) -> str:
        """C++ that stands in for what a device compiler declares by itself."""
        return ""

    @cached_property
    def system_dirs(self) -> tuple[Path, ...]:
        """The compiler's own include path, without the user's folders or any SYCL's."""
        return tuple(
            folder
            for folder in system_include_dirs(self.compiler)
            # The C library's folder has to keep its place after the C++ library's.
            if (folder / "stdio.h").exists()
            or not (folder in self.include_dirs or holds_sycl(folder))
        )

    @cached_property
    def headers(self) -> tuple[Path, ...]:
        """Every header under the user's and the implementation's include folders."""
        found: list[Path] = []
        seen = set()
        for top in (*self.include_dirs, self.header_dir):
            for folder, folders, names in os.walk(top, followlinks=True):
                if (real := os.path.realpath(folder)) in seen:
                    folders.clear()
                    continue
                seen.add(real)
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                found += (Path(folder, n) for n in sorted(names) if _HEADER_NAME.fullmatch(n))
        return tuple(found)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any header or flag."""
        return digest(self.flags, stamp(self.headers))

    @cached_property
    def precompiled(self) -> dict[tuple[str, bool], str]:
        """By standard and `device`, the cache key of a precompiled header known to be fresh."""
        return {}
