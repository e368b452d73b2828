"""Whether dpctl, the SYCL runtime and the headers are of releases that fit together."""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA, Implementation
from syclspec.toolchain.host import runtime_root

_PIN = re.compile(r"(dpctl|intel-[\w-]+)==([\w.]+)")


def check_dpctl_runtime() -> None:
    """Raise if dpctl was built for another libsycl than the one installed beside it."""
    spec = importlib.util.find_spec("dpctl")
    installed = _library_versions(Path(sys.prefix))
    if not (spec and spec.origin and installed):
        return
    for library in Path(spec.origin).parent.glob("libDPCTLSyclInterface.so"):
        needed = re.search(rb"libsycl\.so\.(\d+)", library.read_bytes())
        if needed and needed[1].decode() not in installed:
            raise SyclspecError(
                f"The SYCL runtime is of the wrong version: dpctl needs {needed[0].decode()}, "
                f"and libsycl.so.{installed[-1]} is installed.",
                _reinstall(),
            )


def check_headers_runtime(implementation: Implementation) -> Path:
    """The runtime's library. Raises if the headers are for another version of it."""
    root = runtime_root(implementation)
    header = implementation.header_dir / "sycl/version.hpp"
    text = header.read_text(errors="replace") if header.is_file() else ""
    needed, present = re.search(r"__LIBSYCL_MAJOR_VERSION +(\d+)", text), _library_versions(root)
    if needed and present and needed[1] not in present:
        raise SyclspecError(
            f"The SYCL runtime is of the wrong version: the headers in {implementation.header_dir} "
            f"are for libsycl.so.{needed[1]}, and {root / 'lib'} has libsycl.so.{present[-1]}.",
            "Give --sycl-root a folder whose include/ and lib/ are of one release.",
        )
    return root / "lib" / (f"libsycl.so.{needed[1]}" if needed and present else "libsycl.so")


def check_releases() -> None:
    """Raise if an installed package is not the release that syclspec is tested with."""
    odd = [
        f"{name} is {has}, not {pin}" for name, pin, has in _releases() if has not in (pin, None)
    ]
    if odd:
        raise SyclspecError(f"An untested version is installed: {'; '.join(odd)}.", _reinstall())


def _library_versions(root: Path) -> list[str]:
    return sorted({path.name.split(".")[2] for path in root.glob("lib/libsycl.so.[0-9]*")})


def _releases() -> list[tuple[str, str, str | None]]:
    """Each pinned package's name, pinned version and installed version."""

    def installed(name: str) -> str | None:
        return next((each.version for each in importlib.metadata.distributions(name=name)), None)

    ours = next(iter(importlib.metadata.distributions(name="syclspec")), None)
    pins = dict(_PIN.findall(" ".join((ours and ours.requires) or ())))
    return [(name, pin, installed(name)) for name, pin in pins.items()]


def _reinstall() -> str:
    pins = " ".join(f"{name}=={pin}" for name, pin, _ in _releases())
    return f"Run `pip install {pins}`." if pins else INSTALL_DEVICE_EXTRA
