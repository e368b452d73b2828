"""The profile of DPC++: from pip, with icpx, or as a build of intel/llvm."""

import os
import re
import sys
from functools import cached_property
from itertools import chain
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.dpcpp import device_code, runtime_versions
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.implementations.dpcpp.dpctl_devices import ask_dpctl
from syclspec.implementations.dpcpp.running import DpcppRunning
from syclspec.implementations.profile import (
    INSTALL_DEVICE_EXTRA,
    MAIN_HEADER,
    Implementation,
    defined_values,
    link_with,
)
from syclspec.model import DeviceInfo
from syclspec.toolchain import host
from syclspec.toolchain.cache import cached, digest, stamp
from syclspec.toolchain.target import Runtime

_MAJOR = "__LIBSYCL_MAJOR_VERSION"
# Where pip and conda record the package that holds the headers.
_PACKAGE_RECORDS = (
    "lib*/python*/site-packages/intel_sycl_rt-*.dist-info",
    "conda-meta/intel-sycl-rt-*.json",
)
_ONEAPI_COMPONENTS = ("umf", "tcm", "tbb")
_RELEASE = re.compile(r"\d{4}(\.\d+)+")


class Dpcpp(Implementation):
    name = "DPC++"
    running = DpcppRunning()

    @classmethod
    def recognises(cls, root: Path) -> bool:
        return _MAJOR in _version_macros(root)

    @property
    def version(self) -> str:
        records = [path.name for pattern in _PACKAGE_RECORDS for path in self.root.glob(pattern)]
        # The oneAPI toolkit installs into compiler/<release>/.
        names = [*records, self.root.name] if self.root.parent.name == "compiler" else records
        if release := next(filter(None, map(_RELEASE.search, names)), None):
            return release[0]
        # A build tree has no release: "9.0.0+20261118" is libsycl's version and the build's date.
        macros = _version_macros(self.root)
        parts = (macros.get(f"__LIBSYCL_{p}_VERSION", "0") for p in ("MAJOR", "MINOR", "PATCH"))
        date = macros.get("__SYCL_COMPILER_VERSION")
        return ".".join(parts) + (f"+{date}" if date else "")

    @property
    def own_compiler(self) -> str | None:
        found = _sycl_compiler(self.root)
        return str(found) if found else None

    @property
    def own_standard(self) -> str:
        return "c++17"

    @property
    def compiler_macros(self) -> dict[str, str]:
        return {"SYCL_LANGUAGE_VERSION": "202012L"}

    @property
    def own_flags(self) -> tuple[str, ...]:
        flags = ["-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING"]
        # intel/llvm build trees have kept the OpenCL headers in include/sycl/CL.
        if (self.header_dir / "sycl/CL").is_dir():
            flags.append(f"-idirafter{self.header_dir / 'sycl'}")
        if "oneAPI" in self.compiler.version:  # icpx optimises by default, and with fast math
            flags += "-O0", "-fp-model=precise"
        return tuple(flags)

    @cached_property
    def system_dirs(self) -> tuple[Path, ...]:
        """icpx wraps <math.h> and others in headers that only it can read."""
        return tuple(each for each in super().system_dirs if not (each / "mathimf.h").exists())

    @property
    def own_runtime(self) -> Runtime:
        """A copy of only the headers runs on a DPC++ runtime of the same version."""
        root: Path | None = self.root
        if not (self.root / "lib/libsycl.so").exists():  # only then does it need a compiler
            others = filter(None, (self._compiler_root, Path(sys.prefix).resolve()))
            root = next((each for each in others if (each / "lib/libsycl.so").exists()), None)
        if not root:
            raise SyclspecError(
                "There is no lib/libsycl.so here, so no code can run.",
                f"Give --sycl-root a built implementation. {INSTALL_DEVICE_EXTRA}",
                self.root,
            )
        runtime_versions.check_runtime(self.header_dir, _version_macros(self.root)[_MAJOR], root)
        library = root / "lib/libsycl.so"
        return Runtime(root, (library,), link_with(library))

    @property
    def compiles_kernels(self) -> bool:
        """A SYCL compiler links its own runtime, so one from elsewhere does not count."""
        return self._compiler_root == self.runtime.root

    @property
    def kernel_flags(self) -> tuple[str, ...]:
        return ("-fsycl", "-O2", *super().kernel_flags) if self.compiles_kernels else ()

    @property
    def how_to_get_a_compiler(self) -> str:
        if self.own_compiler:
            return f"Leave out --cxx, so that {self.own_compiler} is used."
        return (
            "Install a SYCL compiler, for example with `conda create -p DIR -c conda-forge "
            "dpcpp_linux-64`, and give --sycl-root DIR."
        )

    @cached_property
    def device_flags(self) -> tuple[str, ...]:
        return device_code.FLAGS

    @cached_property
    def device_shim(self) -> str:
        def build(folder: Path) -> None:
            # Many names are pasted together by macros, so the text alone does not show them.
            expanded = host.preprocess(self, f"#include <{MAIN_HEADER}>", device_code.MACROS)
            readable = (header for header in self.headers if os.access(header, os.R_OK))
            texts = (header.read_text("latin-1") for header in readable)
            (folder / "shim.hpp").write_text(device_code.shim(chain([expanded], texts)))

        key = digest(self.fingerprint, stamp([device_code.__file__]))
        return (cached("shim", key, build) / "shim.hpp").read_text()

    @property
    def library_path(self) -> list[Path]:
        """In a oneAPI installation, the runtime needs libraries of the components beside it."""
        root = self.runtime.root
        parts = _ONEAPI_COMPONENTS if root.parent.name == "compiler" else ()
        beside = (root.parents[1] / part / "latest/lib" for part in parts)
        return [*super().library_path, *filter(Path.is_dir, beside)]

    def environment(self) -> dict[str, str]:
        return {**driver_environment(root=self.runtime.root), **super().environment()}

    def list_devices(self) -> tuple[DeviceInfo, ...] | None:
        """dpctl sees what the runtime beside it sees. Another runtime has its own adapters."""
        return ask_dpctl() if self.runtime.root == Path(sys.prefix).resolve() else None

    @cached_property
    def _compiler_root(self) -> Path | None:
        """The installation of DPC++ that the chosen compiler belongs to."""
        path = self.compiler.path
        for root in (path.parents[1].resolve(), *path.resolve().parents[1:3]):
            is_sycl = re.search(r"icpx|dpcpp|clang", path.name) and _sycl_compiler(root)
            if is_sycl and self.recognises(root):
                return root
        return None


def _version_macros(root: Path) -> dict[str, str]:
    return defined_values(root / "include/sycl/version.hpp")


def _sycl_compiler(root: Path) -> Path | None:
    # A conda environment may hold the runtime beside a clang++ that knows nothing of SYCL.
    names = ["icpx", "clang++"] if os.access(root / "bin/sycl-post-link", os.F_OK) else ["icpx"]
    paths = (root / "bin" / name for name in names)
    return next((path for path in paths if os.access(path, os.X_OK)), None)
