"""The SYCL implementation under test."""

import os
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.model import ImplementationInfo
from syclspec.toolchain.cache import digest

INSTALL_DEVICE_EXTRA = "Install the extra: run `pip install '.[device]'` in syclspec's checkout."


@dataclass(frozen=True)
class Implementation:
    root: Path
    include_dirs: tuple[Path, ...] = ()  # the user's -I
    defines: tuple[str, ...] = ()  # the user's -D

    @property
    def header_dir(self) -> Path:
        return self.root / "include"

    @property
    def library_dir(self) -> Path:
        return self.root / "lib"

    @property
    def flags(self) -> tuple[str, ...]:
        """What any compiler needs to see this implementation."""
        includes = (f"-I{folder}" for folder in (*self.include_dirs, self.header_dir))
        return (*includes, *(f"-D{define}" for define in self.defines))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any header or flag. The change time shows edits that keep size and time."""
        stamps = []
        for top in (*self.include_dirs, self.header_dir):
            for folder, _, names in sorted(os.walk(top)):
                for name in sorted(names):
                    stat = Path(folder, name).stat()
                    stamps.append((folder, name, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        return digest(self.flags, stamps)

    @cached_property
    def info(self) -> ImplementationInfo:
        return ImplementationInfo(name="unknown", version="unknown", root=str(self.root))


def find_implementation(config: Config) -> Implementation:
    root = (config.sycl_root or Path(sys.prefix)).absolute()
    if not (root / "include/sycl/sycl.hpp").is_file():
        if config.sycl_root:
            raise SyclspecError(
                "There is no include/sycl/sycl.hpp here.",
                "Give --sycl-root the folder that holds the implementation's include/.",
                config.sycl_root,
            )
        raise SyclspecError(
            "No SYCL implementation is installed beside syclspec.",
            f"{INSTALL_DEVICE_EXTRA} Or name one with --sycl-root.",
        )
    return Implementation(root, tuple(d.absolute() for d in config.include_dirs), config.defines)
