"""How libclang, which is no SYCL compiler, reads DPC++'s headers as device code."""

import platform
import re
from collections.abc import Iterable
from pathlib import Path

_FUNCTION = re.compile(rb"\b__spirv_\w+(?=\s*[(<])")
_TYPE = re.compile(rb"\b__ocl_\w+_t\b")


def flags() -> tuple[str, ...]:
    return (
        "--target=spir64-unknown-unknown",
        *("-Xclang", "-fsycl-is-device"),
        *("-Xclang", "-aux-triple", "-Xclang", f"{platform.machine()}-unknown-linux-gnu"),
        "-D__SYCL_DEVICE_ONLY__",
        "-D__SPIRV_BUILTIN_DECLARATIONS__",
        "-D__SYCL_UNNAMED_LAMBDA__",
        "-DSYCL_EXTERNAL=",
        "-Wno-non-pod-varargs",
    )


def shim(headers: Iterable[Path]) -> str:
    """Declarations of what the headers use and the device compiler would have declared."""
    return ""
