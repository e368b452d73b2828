"""Finding the implementation that the settings name, and its profile."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.adaptivecpp import AdaptiveCpp
from syclspec.implementations.dpcpp.profile import Dpcpp
from syclspec.implementations.profile import INSTALL_DEVICE_EXTRA, MAIN_HEADER, Implementation
from syclspec.implementations.simsycl import SimSycl
from syclspec.toolchain.cache import stamp
from syclspec.toolchain.compiler import standard_named

__all__ = ["INSTALL_DEVICE_EXTRA", "Implementation", "find_implementation", "stamp"]

# The first that recognises a root serves it.
PROFILES: tuple[type[Implementation], ...] = (Dpcpp, AdaptiveCpp, SimSycl, Implementation)

_DEFINE = re.compile(r"[A-Za-z_]\w*(\([^\n]*\))?(=[^\n]*)?")


def find_implementation(config: Config) -> Implementation:
    """Cheap: no compiler runs until something is asked of the result."""
    root = (config.sycl_root or Path(sys.prefix)).expanduser().resolve()
    if not _has_main_header(root / "include") and Dpcpp.recognises(root / "compiler/latest"):
        root = (root / "compiler/latest").resolve()  # the top of a oneAPI installation
    profile = Implementation if config.implementation.name else _profile(root)
    header_dir = profile(root, described=config.implementation).header_dir
    if not _has_main_header(header_dir):
        if config.sycl_root:
            cause = f"There is no {os.path.relpath(header_dir / MAIN_HEADER, root)} here."
            raise SyclspecError(cause, _where_instead(root), config.sycl_root)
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
    return profile(
        root,
        include_dirs=include_dirs,
        libclang=config.libclang and config.libclang.absolute(),
        defines=config.defines,
        cxx=config.cxx,
        includes=tuple(_header(name, (*include_dirs, header_dir)) for name in config.includes),
        std=standard_named(config.std) if config.std else None,
        described=config.implementation,
    )


def _profile(root: Path) -> type[Implementation]:
    return next(profile for profile in PROFILES if profile.recognises(root))


def _has_main_header(folder: Path) -> bool:
    return os.path.isfile(folder / MAIN_HEADER)  # noqa: PTH113 (Path's raises if unreadable)


def _header(name: str | Path, folders: Iterable[Path]) -> str:
    for path in (Path(name), *(folder / str(name).strip("<>") for folder in folders)):
        if path.is_file():
            return str(path.resolve())
    raise SyclspecError(
        f"The header {name} was not found.", "Give --include a path, or add its folder with -I."
    )


def _where_instead(root: Path) -> str:
    for near in (root / "build", root / "latest", *root.parents[:3]):
        if _has_main_header(_profile(near)(near).header_dir):
            return f"Did you mean --sycl-root {near}?"
    return "Give --sycl-root the folder that holds the implementation's include/."
