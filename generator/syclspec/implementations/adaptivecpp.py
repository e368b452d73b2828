"""The profile of AdaptiveCpp, whose driver is asked for the flags that its users get."""

import os
import shlex
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.profile import (
    MAIN_HEADER,
    Implementation,
    defined_values,
    library_dirs,
    standard_among,
)
from syclspec.implementations.running import Running
from syclspec.toolchain.host_processes import run_to_end
from syclspec.toolchain.target import Runtime

_BACKENDS = '{"cuda", "hip", "level_zero", "opencl", "omp"}'  # in the order of its enum
_DRIVER_SECONDS = 60
_SOURCE, _OBJECT, _PROGRAM = "syclspec.cpp", "syclspec.o", "syclspec.out"


class AdaptiveCpp(Implementation):
    name = "AdaptiveCpp"
    running = Running(backend=f"std::vector<std::string>{_BACKENDS}.at(int(device.get_backend()))")

    @classmethod
    def recognises(cls, root: Path) -> bool:
        marks = ("include/AdaptiveCpp/hipSYCL", "include/hipSYCL")
        return any(os.access(root / mark, os.F_OK) for mark in marks)

    @property
    def header_dir(self) -> Path:
        nested = self.root / "include/AdaptiveCpp"
        return nested.resolve() if (nested / MAIN_HEADER).is_file() else super().header_dir

    @property
    def version(self) -> str | None:
        macros = defined_values(self.header_dir / "hipSYCL/common/config.hpp")
        for prefix in ("ACPP", "HIPSYCL"):
            parts = [macros.get(f"{prefix}_VERSION_{p}", "") for p in ("MAJOR", "MINOR", "PATCH")]
            if all(map(str.isdecimal, parts)):
                return ".".join(parts) + macros.get(f"{prefix}_VERSION_SUFFIX", "")
        return None

    @property
    def own_compiler(self) -> str | None:
        return shlex.join(self._compiling[:1]) or None

    @property
    def own_standard(self) -> str | None:
        return standard_among(self._compiling)

    @property
    def own_flags(self) -> tuple[str, ...]:
        words = list(self._compiling[1:])
        for at, word in enumerate(words):
            # As a system folder it would lose its place before those of -isystem and CPATH.
            if word == "-isystem" and Path(words[at + 1]).resolve() == self.header_dir:
                return (*words[:at], *words[at + 2 :])
        return tuple(words)

    @cached_property
    def device_flags(self) -> tuple[str, ...]:
        """Its device branches are for CUDA's and HIP's compilers, or for its own plugin."""
        return ()

    @property
    def own_runtime(self) -> Runtime:
        files = [file for each in library_dirs(self.root) for file in each.glob("libacpp-*")]
        if not (files and self._compiling):
            raise SyclspecError(
                "There is no bin/acpp with its lib/libacpp-rt here, so no code can run.",
                "Give --sycl-root the prefix into which AdaptiveCpp was installed.",
                self.root,
            )
        flags = self._ask_driver(_OBJECT, "-o", _PROGRAM)[1:]
        return Runtime(self.root, tuple(sorted(files)), (*flags, "-Wl,--disable-new-dtags"))

    @cached_property
    def _compiling(self) -> tuple[str, ...]:
        """Empty for a copy of only the headers."""
        if not (self.root / "bin/acpp").is_file():
            return ()
        return self._ask_driver("-c", _SOURCE, "-o", _OBJECT)

    def _ask_driver(self, *arguments: str) -> tuple[str, ...]:
        """The command that it would run, without `arguments`."""
        driver = self.root / "bin/acpp"
        try:
            done = run_to_end(
                [sys.executable, driver, "--acpp-dryrun", *arguments], timeout=_DRIVER_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise SyclspecError("The driver does not answer.", "Reinstall it.", driver) from None
        commands = [line for line in done.stdout.splitlines() if arguments[-1] in line]
        if done.returncode or len(commands) != 1 or len(done.stdout.strip().splitlines()) > 1:
            raise SyclspecError(
                f"`acpp --acpp-dryrun` does not give one command. {done.stderr.strip()[-500:]}",
                "Set ACPP_TARGETS to targets that compile in one pass, such as generic or omp.",
                driver,
            )
        # The driver does not quote, and its own prefix may hold a space.
        words = commands[0].replace(str(self.root), "\0").split()
        return tuple(word.replace("\0", str(self.root)) for word in words if word not in arguments)
