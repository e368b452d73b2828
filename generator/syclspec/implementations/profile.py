"""What every profile provides. By itself it serves an implementation that has no profile."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from syclspec.config import ImplementationConfig
from syclspec.errors import SyclspecError
from syclspec.implementations.running import Running
from syclspec.model import DeviceInfo, ImplementationInfo
from syclspec.toolchain.compiler import (
    STANDARDS,
    Compiler,
    environment_include_dirs,
    find_compiler,
    standard_named,
)
from syclspec.toolchain.target import Runtime, Target

MAIN_HEADER = "sycl/sycl.hpp"
INSTALL_DEVICE_EXTRA = "Install the extra: run `pip install '.[device]'` in syclspec's checkout."

_PREPROCESSOR_OPTIONS = ("-I", "-D", "-U", "-isystem", "-idirafter", "-iquote", "-include")


@dataclass(frozen=True)
class Implementation(Target):
    """The SYCL implementation under test. It pickles, with all that it has found out."""

    defines: tuple[str, ...] = ()  # the user's -D
    cxx: str | None = None  # the user's --cxx
    includes: tuple[str, ...] = ()  # the user's --include, as absolute paths
    std: str | None = None  # the user's --std
    described: ImplementationConfig = field(default=ImplementationConfig(), hash=False)

    name: ClassVar[str] = ""
    running: ClassVar[Running] = Running()

    # What a profile overrides.

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return True

    @property
    def version(self) -> str | None:
        return None

    @property
    def header_dir(self) -> Path:
        return (self.root / self.described.header_dir).resolve()

    @property
    def own_compiler(self) -> str | None:
        """The compiler that comes with it, or that it was built for."""
        return None

    @property
    def own_standard(self) -> str | None:
        return None

    @property
    def own_flags(self) -> tuple[str, ...]:
        """What its users' compile commands hold, beyond -I of `header_dir`."""
        return ()

    @property
    def own_runtime(self) -> Runtime:
        """Raises if its libraries are missing. An unknown implementation may need none."""
        if not (library := find_library(self.root, "sycl")):
            return Runtime(self.root)
        if library.suffix == ".a":
            return Runtime(self.root, archives=(library,))
        return Runtime(self.root, (library,), link_with(library))

    @cached_property
    def device_flags(self) -> tuple[str, ...]:
        """SYCL's own macro serves headers that need nothing else of a device compiler."""
        macro = "__SYCL_DEVICE_ONLY__"
        readable = (header for header in self.headers if os.access(header, os.R_OK))
        files = (*readable, *map(Path, self.includes))
        return (f"-D{macro}",) if any(macro.encode() in f.read_bytes() for f in files) else ()

    @property
    def kernel_flags(self) -> tuple[str, ...]:
        return self._expanded(self.described.kernel_flags)

    @property
    def compiles_kernels(self) -> bool:
        """Whether `compiler` can build kernel lambdas."""
        return True

    @property
    def how_to_get_a_compiler(self) -> str:
        """The remedy when it cannot."""
        return ""

    @property
    def library_path(self) -> list[Path]:
        """Where its runtime looks for the plugins that it opens by their bare names."""
        return library_dirs(self.runtime.root)

    def environment(self) -> dict[str, str]:
        """The variables that a process needs in order to run its code."""
        folders = [*map(str, self.library_path), os.environ.get("LD_LIBRARY_PATH")]
        given = self.described.environment
        return {
            "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders)),
            **dict(zip(given, self._expanded(given.values()), strict=True)),
        }

    def list_devices(self) -> tuple[DeviceInfo, ...] | None:
        """None if only a program that is built against it can tell."""
        return None

    # What follows from those and from the user's settings.

    @cached_property
    def info(self) -> ImplementationInfo:
        """One that we do not know is named after its folder."""
        return ImplementationInfo(
            name=self.described.name or self.name or self.root.name or str(self.root),
            version=self.described.version or self.version or "unknown",
            root=str(self.root),
        )

    @cached_property
    def compiler(self) -> Compiler:
        return find_compiler(self.cxx or self.own_compiler)

    @cached_property
    def standard(self) -> str:
        given = (*self.compiler.arguments, *self.described.flags)
        if named := self.std or standard_among(given):
            return named
        if self.own_standard and not self.includes:
            return self.own_standard
        from syclspec.toolchain.clang import earliest_standard  # most runs never need it

        return earliest_standard(self, self.own_standard or STANDARDS[0], self.includes)

    @cached_property
    def flags(self) -> tuple[str, ...]:
        return (
            *(f"-I{folder}" for folder in (*self.include_dirs, self.header_dir)),
            *(flag for flag in self._all_flags if flag.startswith(_PREPROCESSOR_OPTIONS)),
            *(f"-D{define}" for define in self.defines),
            *(
                f"-isystem{folder}"
                for folder in environment_include_dirs()
                if folder not in (*self.include_dirs, *self.system_dirs)
            ),
        )

    @cached_property
    def compiler_flags(self) -> tuple[str, ...]:
        handled = (*_PREPROCESSOR_OPTIONS, "-std=")
        return tuple(flag for flag in self._all_flags if not flag.startswith(handled))

    @cached_property
    def runtime(self) -> Runtime:
        own = self.own_runtime
        files, flags, archives = list(own.files), list(own.link_flags), list(own.archives)
        for name in self._expanded(self.described.libraries):
            path = self.root / name if "/" in name else find_library(self.root, name)
            if path and not path.is_file():
                raise SyclspecError("This library does not exist.", "Check `libraries`.", path)
            if path and path.suffix == ".a":
                archives.append(path)
            else:
                files += [path] if path else []
                flags += link_with(path) if path else [f"-l{name}"]
        flags += self._expanded(self.described.link_flags)
        return Runtime(own.root, tuple(files), tuple(flags), tuple(archives))

    @cached_property
    def runtime_owner(self) -> "Implementation":
        """Itself, or the installation whose runtime a copy of only the headers uses."""
        root = self.runtime.root
        return self if root == self.root else type(self)(root, cxx=self.cxx, std=self.std)

    @property
    def runtime_note(self) -> str | None:
        """What a run has to say when only the headers are this implementation's."""
        if self.runtime.root == self.root:
            return None
        return f"{self.root} has no runtime, so {self.runtime.root}'s was used."

    @cached_property
    def _all_flags(self) -> tuple[str, ...]:
        """With each preprocessor option joined to its value."""
        words = iter((*self.own_flags, *self._expanded(self.described.flags)))
        return tuple(w + next(words, "") if w in _PREPROCESSOR_OPTIONS else w for w in words)

    def _expanded(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(text.replace("{root}", str(self.root)) for text in texts)


def standard_among(flags: Iterable[str]) -> str | None:
    named = [flag for flag in flags if flag.startswith("-std=")]
    return standard_named(named[-1]) if named else None


def defined_values(header: Path) -> dict[str, str]:
    """The macros of a header of versions, without quotes. Empty if there is no such file."""
    try:
        text = header.read_text(errors="replace")
    except OSError:
        return {}
    return dict(re.findall(r'#[ \t]*define[ \t]+(\w+)[ \t]+"?([^\s"]*)', text))


def library_dirs(root: Path) -> list[Path]:
    return [folder for folder in (root / "lib", root / "lib64") if folder.is_dir()]


def find_library(root: Path, name: str) -> Path | None:
    paths = (folder / f"lib{name}{end}" for end in (".so", ".a") for folder in library_dirs(root))
    return next((path for path in paths if path.is_file()), None)


def link_with(library: Path) -> tuple[str, ...]:
    """An RPATH, unlike a RUNPATH, outranks another runtime in LD_LIBRARY_PATH."""
    return str(library), "-Wl,--disable-new-dtags", "-Xlinker", f"-rpath={library.parent}"
