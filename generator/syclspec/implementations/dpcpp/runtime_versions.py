"""Whether dpctl, the SYCL runtime and the headers are of releases that fit together."""

import importlib.util
import re
import sys
from pathlib import Path

from syclspec.errors import SyclspecError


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
                "Run `pip install --upgrade dpctl intel-sycl-rt intel-opencl-rt`.",
            )


def check_runtime(header_dir: Path, needed: str, root: Path) -> None:
    """Raise if the runtime in `root` is not the major version that the headers are for."""
    present = _library_versions(root)
    if present and needed not in present:
        raise SyclspecError(
            f"The SYCL runtime is of the wrong version: the headers in {header_dir} "
            f"are for libsycl.so.{needed}, and {root / 'lib'} has libsycl.so.{present[-1]}.",
            "Give --sycl-root a folder whose include/ and lib/ are of one release.",
        )


def _library_versions(root: Path) -> list[str]:
    return sorted({path.name.split(".")[2] for path in root.glob("lib/libsycl.so.[0-9]*")})
