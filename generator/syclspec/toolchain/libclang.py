"""Choosing a libclang, and loading it."""

import importlib.util
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from syclspec.errors import SyclspecError
from syclspec.toolchain.target import Target

PACKAGED_VERSION = 18  # of the wheel that brings the Python bindings
INSTALL_LIBCLANG = (
    "Install a newer libclang with its headers (`apt install libclang-22-dev`, or conda-forge's "
    "`libclang13` and `clang`), or name one with the setting `libclang` or SYCLSPEC_LIBCLANG."
)

_LIBRARY_PATTERNS = ("libclang.so*", "libclang-[0-9]*.so*", "libclang.dylib")
_CURSOR_KINDS, _TYPE_KINDS = 1000, 256  # above every value of CXCursorKind and CXTypeKind


@dataclass(frozen=True)
class Libclang:
    library: Path | None  # None for the packaged one
    version: int
    builtin_headers: Path | None  # Clang's stddef.h and the like, which the wheel lacks


def find_libclang(target: Target) -> Libclang:
    """The one that is named, else the newest that is installed with its headers."""
    if not importlib.util.find_spec("clang"):
        raise SyclspecError(
            "Checking headers needs libclang, which is not installed.",
            "Run `pip install '.[headers]'` in syclspec's checkout.",
        )
    named = target.libclang or os.environ.get("SYCLSPEC_LIBCLANG")
    compiler_prefix = target.compiler.path.resolve().parents[1]
    conda = map(Path, filter(None, [os.environ.get("CONDA_PREFIX")]))
    prefixes = (target.root, Path(sys.prefix), compiler_prefix, *conda)
    return _choose(Path(named).expanduser().absolute() if named else None, prefixes)


@cache
def _choose(named: Path | None, near: tuple[Path, ...]) -> Libclang:
    prefixes = (*near, *_system_prefixes())
    own = (folder for prefix in prefixes for _, folder in sorted(_header_dirs(prefix))[::-1])
    any_headers = next(own, None)
    packaged = Libclang(None, PACKAGED_VERSION, any_headers)
    if named and named.name == "packaged":
        return packaged
    if named:
        if not named.is_file():
            raise SyclspecError("There is no libclang here.", "Name its shared library.", named)
        beside = sorted(_header_dirs(named.parents[1]))
        return Libclang(named, *beside[-1]) if beside else Libclang(named, 0, any_headers)
    installed = [found for prefix in prefixes for found in _installed(prefix)]
    return max([packaged, *installed], key=lambda each: each.version)


def _system_prefixes() -> list[Path]:
    return [Path("/usr/local"), Path("/usr"), *sorted(Path("/usr").glob("lib*/llvm*"))]


def _header_dirs(prefix: Path) -> Iterator[tuple[int, Path]]:
    for header in prefix.glob("lib*/clang/*/include/stddef.h"):
        if major := re.match(r"\d+", header.parents[1].name):
            yield int(major[0]), header.parent


def _installed(prefix: Path) -> Iterator[Libclang]:
    for version, headers in sorted(_header_dirs(prefix))[-1:]:
        for pattern in _LIBRARY_PATTERNS:
            for library in sorted(prefix.glob(f"lib*/{pattern}")):
                # A file that is named for another release does not belong to these headers.
                release = re.search(r"\d\d+", library.resolve().name)
                if library.is_file() and (not release or int(release[0]) in (13, version)):
                    yield Libclang(library, version, headers)


def load(library: Path | None) -> None:
    """Have `cindex` use this library. For a process of its own, since that cannot be undone."""
    module = cindex()
    if library:
        module.Config.set_library_file(str(library))
        module.Config.set_compatibility_check(False)
    try:
        module.conf.lib  # noqa: B018 (loads the library)
    except module.LibclangError as error:
        raise SyclspecError(
            f"libclang does not load: {str(error).partition('. To provide')[0]}.",
            "Set SYCLSPEC_LIBCLANG to another, or to `packaged`."
            if library
            else "Run `pip install --force-reinstall libclang`.",
        ) from None
    # The bindings raise on a kind that was added after them.
    for kind, count in ((module.CursorKind, _CURSOR_KINDS), (module.TypeKind, _TYPE_KINDS)):
        for value in range(count):
            if value >= len(kind._kinds) or kind._kinds[value] is None:
                setattr(kind, f"NEWER_{value}", kind(value))


def cindex() -> Any:
    """The module `clang.cindex`, for functions that read a translation unit."""
    from clang import cindex as module

    return module
