"""Compiling and loading the C++ behind generated modules."""

import contextlib
import ctypes
import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from syclspec import bundled
from syclspec.bindings.source import entries_named_in, entry_name, library_source
from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.header_index import HeaderIndex
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.host import BuildError, build_library, include_lines

Entry = Callable[[bytes, Any], int]

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p, ctypes.c_char_p)
_MAX_ROUNDS = 5  # of compiling a batch again without what was refused
_MAX_HEADERS_FOR_A_NAME = 8
_EXTENSION_NAME = re.compile(r"\bsycl(?:::\w+){2,}")
# A failed assertion in the implementation's headers would end the interpreter.
_NO_ASSERTIONS = "NDEBUG"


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
    builder_for.cache_clear()


@cache
def builder_for(reference: str | None) -> "EntryBuilder":
    """Modules with the same headers share one, and so its entry points."""
    return EntryBuilder(reference)


class EntryBuilder:
    """Compiles entry points from their bodies, with the settings that held when it was made."""

    def __init__(self, reference: str | None) -> None:
        config = _Settings.config
        self.implementation = find_implementation(
            replace(config, defines=(*config.defines, _NO_ASSERTIONS))
        )
        self.entries: dict[str, Entry] = {}
        self._batched: set[str] = set()
        ours = [bundled.REFERENCE_INCLUDE / reference] if reference else []
        self._includes = include_lines([str(path) for path in (*ours, *_Settings.headers)])

    def entry(self, body: str, related: Sequence[str] = ()) -> Entry:
        """Raises `BuildError` if it is refused. The related bodies share its compilation."""
        if related and body not in self.entries:
            self.compile_together([*related, body])
        if body not in self.entries:
            try:
                self._load([body], "")
            except BuildError:
                if includes := self._further_includes(body):
                    with contextlib.suppress(BuildError):
                        self._load([body], includes)
                if body not in self.entries:
                    raise
        return self.entries[body]

    def compile_together(self, bodies: Iterable[str]) -> None:
        """As many as can be, in few runs of the compiler. Each is tried in one batch only."""
        pending = [body for body in dict.fromkeys(bodies) if body not in self._batched]
        self._batched.update(pending)
        includes = None
        for _ in range(_MAX_ROUNDS if pending[1:] else 0):
            try:
                return self._load(pending, includes or "")
            except BuildError as error:
                numbers = entries_named_in(error.log)
            refused = [body for number, body in enumerate(pending) if number in numbers]
            if includes is None and (includes := self._further_includes("\n".join(refused))):
                continue
            pending = [body for body in pending if body not in refused]
            if not (refused and pending):
                break
        return None

    def _further_includes(self, code: str) -> str:
        """Of the headers that declare the extensions' names in `code`. sycl.hpp omits a few."""
        index = HeaderIndex(self.implementation)
        files = set()
        for qualified in set(_EXTENSION_NAME.findall(code)):
            *scope, name = qualified.split("::")
            mentions = index.mentions(name, scope[-1])
            found = (m.file for m in mentions if m.scope == tuple(scope) and not m.only)
            # More than one, since the first may only declare a class that another defines.
            public = (file for file in found if file.endswith(".hpp") and "/detail/" not in file)
            files.update(sorted(set(public))[:_MAX_HEADERS_FOR_A_NAME])
        return include_lines(sorted(files))

    def _load(self, bodies: Sequence[str], includes: str) -> None:
        support = f"#define SYCLSPEC_QUIET\n{self.implementation.running.host_support()}\n"
        source = self._includes + includes + support + library_source(bodies)
        path = build_library(self.implementation, source)
        try:
            library = ctypes.CDLL(str(path))
        except OSError as error:
            raise SyclspecError(
                f"Cannot load a compiled module: {error}.",
                "Delete its folder, or set SYCLSPEC_CACHE_DIR to a place where code may run.",
                path,
            ) from None
        self.entries |= {body: _ENTRY((entry_name(n), library)) for n, body in enumerate(bodies)}
