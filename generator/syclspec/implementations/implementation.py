"""The SYCL implementation under test."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.identity import identify
from syclspec.model import ImplementationInfo
from syclspec.toolchain.cache import digest
from syclspec.toolchain.compiler import Compiler, find_compiler

INSTALL_DEVICE_EXTRA = "Install the extra: run `pip install '.[device]'` in syclspec's checkout."

_MAIN_HEADER = "include/sycl/sycl.hpp"
_HEADER_NAME = re.compile(r"[^.]+|.+\.(h|hh|hp|hpp|hxx|h\+\+|cuh|def|inc|inl|ipp|tcc|tpp)", re.I)
_DEFINE = re.compile(r"[A-Za-z_]\w*(\([^\n]*\))?(=[^\n]*)?")


@dataclass(frozen=True)
class Implementation:
    """Headers as they are when first asked about; make another to see later edits."""

    root: Path
    include_dirs: tuple[Path, ...] = ()  # the user's -I
    defines: tuple[str, ...] = ()  # the user's -D
    cxx: str | None = None  # the user's --cxx
    includes: tuple[str, ...] = ()  # the user's --include, as absolute paths

    @property
    def header_dir(self) -> Path:
        return self.root / "include"

    @property
    def flags(self) -> tuple[str, ...]:
        """What any compiler needs to see this implementation."""
        flags = [f"-I{folder}" for folder in (*self.include_dirs, self.header_dir)]
        # intel/llvm build trees have kept the OpenCL headers in include/sycl/CL.
        if (self.header_dir / "sycl/CL").is_dir():
            flags.append(f"-idirafter{self.header_dir / 'sycl'}")
        return (*flags, *(f"-D{define}" for define in self.defines))

    @cached_property
    def compiler(self) -> Compiler:
        """The host compiler, whose standard library the headers are read with."""
        return find_compiler(self.cxx)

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
    def precompiled(self) -> dict[str, str]:
        """By C++ standard, the cache key of a precompiled header that is known to be fresh."""
        return {}

    @cached_property
    def info(self) -> ImplementationInfo:
        name, version = identify(self.root)
        return ImplementationInfo(name=name, version=version, root=str(self.root))


def stamp(files: Iterable[str | Path]) -> str:
    """Changes when any of the files does. The change time shows edits that keep size and time."""
    stamps: list[object] = []
    for file in map(str, files):
        try:
            stat = os.stat(file)  # noqa: PTH116 (a Path for each would double the time)
            stamps.append((file, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        except OSError:
            stamps.append(file)
    return digest(stamps)


def find_implementation(config: Config) -> Implementation:
    root = (config.sycl_root or Path(sys.prefix)).expanduser().resolve()
    if not os.path.isfile(root / _MAIN_HEADER):  # noqa: PTH113 (Path's raises if unreadable)
        if config.sycl_root:
            raise SyclspecError(
                f"There is no {_MAIN_HEADER} here.", _where_instead(root), config.sycl_root
            )
        raise SyclspecError(
            "No SYCL implementation is installed beside syclspec.",
            f"{INSTALL_DEVICE_EXTRA} Or name one with --sycl-root.",
        )
    for folder in config.include_dirs:
        if not folder.is_dir():
            raise SyclspecError("This include folder does not exist.", "Check -I.", folder)
    for define in config.defines:
        if not _DEFINE.fullmatch(define):
            raise SyclspecError(
                f"{define!r} does not define a macro.", "Write -DNAME or -DNAME=VALUE."
            )
    include_dirs = tuple(folder.resolve() for folder in config.include_dirs)
    includes = tuple(_header(name, (*include_dirs, root / "include")) for name in config.includes)
    return Implementation(root, include_dirs, config.defines, config.cxx, includes)


def _header(name: str | Path, folders: Iterable[Path]) -> str:
    for path in (Path(name), *(folder / str(name).strip("<>") for folder in folders)):
        if path.is_file():
            return str(path.resolve())
    raise SyclspecError(
        f"The header {name} was not found.", "Give --include a path, or add its folder with -I."
    )


def _where_instead(root: Path) -> str:
    for near in (root / "build", root / "compiler/latest", root / "latest", *root.parents[:3]):
        if os.path.isfile(near / _MAIN_HEADER):  # noqa: PTH113
            return f"Did you mean --sycl-root {near}?"
    return "Give --sycl-root the folder that holds the implementation's include/."
