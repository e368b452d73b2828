"""Loading libclang, and the flags with which it sees what the host compiler sees."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA, Implementation
from syclspec.toolchain.compiler import system_include_dirs

NO_BUILTIN_HEADERS = (
    "Clang's own headers (stddef.h and others) were not found, so the host compiler's were used. "
    f"Install clang (`apt install clang`). Or: {INSTALL_DEVICE_EXTRA}"
)


@cache
def cindex() -> Any:
    """The module `clang.cindex`, with its library loaded."""
    try:
        from clang import cindex as module
    except ImportError:
        raise SyclspecError(
            "Checking headers needs libclang, which is not installed.",
            f"{INSTALL_DEVICE_EXTRA} With --sycl-root, the small extra `headers` is enough.",
        ) from None
    try:
        module.conf.lib  # noqa: B018 (loads the library)
    except module.LibclangError as error:
        raise SyclspecError(
            f"libclang does not load: {str(error).partition('. To provide')[0]}.",
            "Reinstall it: `pip install --force-reinstall libclang==18.1.1`.",
        ) from None
    return module


def builtin_headers(implementation: Implementation) -> Path | None:
    """A Clang's own include folder, which the libclang wheel lacks."""
    places = (
        (implementation.root, "lib*/clang/*/include"),
        (Path(sys.prefix), "lib*/clang/*/include"),
        (implementation.compiler.path.resolve().parents[1], "lib*/clang/*/include"),
        (Path("/usr"), "lib*/clang/*/include"),
        (Path("/usr/lib"), "llvm*/lib/clang/*/include"),
    )
    for top, pattern in places:
        if found := sorted(top.glob(f"{pattern}/stddef.h")):
            return found[-1].parent
    return None


def base_flags(implementation: Implementation, standard: str) -> list[str]:
    builtin = builtin_headers(implementation)
    # A compiler's own folder, known by its stdarg.h, holds intrinsics that only it can read.
    system = [
        builtin if builtin and (folder / "stdarg.h").exists() and _is_own(folder) else folder
        for folder in system_include_dirs(implementation.compiler)
    ]
    if builtin and builtin not in system:
        system.append(builtin)
    return [
        f"-std={standard}",
        "-nostdinc",
        *implementation.flags,
        *(f"-isystem{folder}" for folder in system),
        "-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING",
        "-ferror-limit=0",
        "-ftemplate-backtrace-limit=0",
        "-fconstexpr-backtrace-limit=0",
    ]


def _is_own(folder: Path) -> bool:
    return not (folder / "stdio.h").exists()  # musl's C library has a stdarg.h as well
