"""Intel's OpenCL CPU driver, which OpenCL does not find: its wheel registers a placeholder."""

import contextlib
import ctypes
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.toolchain.cache import cache_root, cached, cannot_write, digest, stamp

_DRIVER = "libintelocl.so"
# Intel's build of the OpenCL loader has no search path for these, which lie beside it.
_LOADER_NEEDS = ("libintlc.so.5", "libimf.so", "libsvml.so", "libirng.so")


def driver_environment(
    environment: Mapping[str, str] = os.environ, root: Path | None = None
) -> dict[str, str]:
    """The variables that add the driver in `root`, or else pip's, to the other drivers."""
    own = (root / "lib", root / "lib/intel-ocl-cpu") if root else ()
    paths = (folder / _DRIVER for folder in (*own, Path(sys.prefix, "lib")))
    if not (installed := next((path for path in paths if path.is_file()), None)):
        return {}
    driver = _stand_in(installed.resolve()) if _has_space(installed) else installed
    listed = [name for name in environment.get("OCL_ICD_FILENAMES", "").split(os.pathsep) if name]
    if str(driver) in listed:
        return {}
    others = (name for name in listed if name != str(installed))
    return {"OCL_ICD_FILENAMES": os.pathsep.join([*others, str(driver)])}


def load_cpu_driver() -> None:
    """Let this process see the pip driver. Call it before dpctl first lists devices."""
    loader, name = Path(sys.prefix, "lib/libOpenCL.so.1"), "OCL_ICD_FILENAMES"
    if not (loader.exists() and (drivers := driver_environment().get(name))):
        return
    # The loader has no other way in. It reads the variable once, so it is put back afterwards.
    os.putenv(name, drivers)
    try:
        for needed in _LOADER_NEEDS:
            with contextlib.suppress(OSError):  # another build of the loader does without
                ctypes.CDLL(str(loader.with_name(needed)))
        with contextlib.suppress(OSError):  # dpctl will say why there is no device
            ctypes.CDLL(str(loader)).clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
    finally:
        os.putenv(name, os.environ[name]) if name in os.environ else os.unsetenv(name)


def _has_space(path: Path) -> bool:
    return " " in str(path.resolve())


def _stand_in(installed: Path) -> Path:
    """The driver reads its folder from /proc/self/maps and cuts it at the first space.

    It then finds none of its libraries. So it gets a copy, among links to them, in a plain path.
    """

    def build(folder: Path) -> None:
        try:
            for neighbour in installed.parent.iterdir():
                if neighbour != installed:
                    (folder / neighbour.name).symlink_to(neighbour)
            shutil.copy(installed, folder)
        except OSError as error:
            raise cannot_write(error.strerror) from None

    root = _private_temporary_folder() if _has_space(cache_root()) else cache_root()
    return cached("driver", digest(stamp([installed])), build, root) / installed.name


def _private_temporary_folder() -> Path:
    """Code is loaded from it, so nobody else may be able to write there."""
    folder = Path(tempfile.gettempdir(), f"syclspec-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    is_ours = found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700
    if _has_space(folder) or not is_ours:
        raise SyclspecError(
            "Intel's CPU driver cannot run from a path with a space, and needs a copy elsewhere.",
            "Set SYCLSPEC_CACHE_DIR to a path without one.",
        )
    return folder
