"""Compiling and loading the C++ behind generated modules."""

import ctypes
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from syclspec import bundled
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation, find_implementation
from syclspec.toolchain.host import build_library

_MAX_HEADERS_FOR_A_NAME = 8
_EXTENSION_NAME = re.compile(r"\bsycl(?:::\w+){2,}")


class _Settings:
    config = Config()
    headers: tuple[Path, ...] = ()


def configure(
    *,
    headers: Iterable[str | os.PathLike[str]] = (),
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    defines: Iterable[str] = (),
    cxx: str | None = None,
) -> None:
    """Choose how modules are compiled. It holds for each module that has not yet made a call.

    `headers` are files to include after `<sycl/sycl.hpp>`, such as your own implementation of an
    extension. The rest are as `-I`, `-D` and `--cxx`. The runtime is always dpctl's.
    """
    if any(isinstance(given, str | os.PathLike) for given in (headers, include_dirs, defines)):
        raise TypeError("headers, include_dirs and defines each take a list.")
    paths = tuple(Path(header).absolute() for header in headers)
    for path in paths:
        if not path.is_file():
            raise SyclspecError("There is no such header.", "Correct its path.", path)
    folders = tuple(Path(folder).absolute() for folder in include_dirs)
    _Settings.headers = paths
    _Settings.config = Config(include_dirs=folders, defines=tuple(defines), cxx=cxx)
    _implementation.cache_clear()


@cache
def _implementation() -> Implementation:
    return find_implementation(_Settings.config)


class Builder:
    """Builds for one module, with the settings that held when it was made."""

    def __init__(self, reference: str | None) -> None:
        self.implementation = _implementation()
        ours = [bundled.REFERENCE_INCLUDE / reference] if reference else []
        self._includes = "".join(f'#include "{path}"\n' for path in (*ours, *_Settings.headers))

    def further_includes(self, code: str) -> str:
        """Of the headers that declare the extensions' names in `code`. sycl.hpp omits a few."""
        # Only a call that has failed to compile needs the index.
        from syclspec.validate.header_index import HeaderIndex

        index = HeaderIndex(self.implementation)
        files = set()
        for qualified in set(_EXTENSION_NAME.findall(code)):
            *scope, name = qualified.split("::")
            mentions = index.mentions(name, scope[-1])
            found = (m.file for m in mentions if m.scope == tuple(scope) and not m.only)
            # More than one, since the first may only declare a class that another defines.
            public = (file for file in found if file.endswith(".hpp") and "/detail/" not in file)
            files.update(sorted(set(public))[:_MAX_HEADERS_FOR_A_NAME])
        return "".join(f'#include "{file}"\n' for file in sorted(files))

    def load(self, source: str) -> ctypes.CDLL:
        """Raises `BuildError` if the compiler or the linker refuses the source."""
        path = build_library(self.implementation, self._includes + source)
        try:
            return ctypes.CDLL(str(path))
        except OSError as error:
            raise SyclspecError(
                f"Cannot load a compiled module: {error}.",
                "Delete its folder, or set SYCLSPEC_CACHE_DIR to a place where code may run.",
                path,
            ) from None
