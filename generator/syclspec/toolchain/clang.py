"""Compiling C++ with libclang, after a cached precompiled <sycl/sycl.hpp>."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation, stamp
from syclspec.progress import Progress, silent
from syclspec.toolchain.cache import cached, cannot_write, digest, discard
from syclspec.toolchain.clang_setup import NO_BUILTIN_HEADERS, base_flags, builtin_headers, cindex

MAIN_FILE = "/syclspec/main.cpp"  # what `parse` calls its source; it is never on disk
DEFAULT_STANDARD = "c++17"

_PRELUDE = "".join(
    f"#include <{header}>\n"
    for header in ("sycl/sycl.hpp", "cstddef", "cstdint", "type_traits", "utility")
)
_INCOMPLETE, _FOR_SERIALIZATION, _SKIP_BODIES, _KEEP_GOING = 0x2, 0x10, 0x40, 0x200
_WARNING, _ERROR = 2, 3


class ClangCrash(SyclspecError):
    """libclang gave up on a source without a diagnostic."""


@dataclass(frozen=True, slots=True)
class Diagnostic:
    message: str
    file: str  # as a `#line` directive has it; "" for the command line
    line: int
    column: int
    is_error: bool = False
    option: str = ""  # "-Wunused-variable"
    notes: tuple["Diagnostic", ...] = ()

    def line_in(self, file: str = MAIN_FILE) -> int | None:
        """The line of `file` that led to this, also when the error is in a header's template."""
        requests = [note for note in self.notes if note.message.startswith(("in ", "while "))]
        places = (*reversed(requests), self, *self.notes)
        return next((place.line for place in places if place.file == file), None)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}" if self.file else self.message


@dataclass(frozen=True, slots=True)
class Parsed:
    unit: Any  # a clang.cindex.TranslationUnit; keep it while using its cursors
    diagnostics: tuple[Diagnostic, ...]  # errors and warnings

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.is_error)


def parse(
    implementation: Implementation,
    source: str,
    *,
    flags: Sequence[str] = (),
    files: Mapping[str, str] | None = None,
    precompiled: bool = True,
    skip_bodies: bool = False,
    whole: bool = True,
    standard: str = DEFAULT_STANDARD,
) -> Parsed:
    """Compile `source` as if it began with `#include <sycl/sycl.hpp>`. Safe in threads.

    `files` maps absolute paths to texts that stand in for, or need not be on, the disk. Without
    `precompiled` nothing is included first, and `files` can replace the implementation's headers.

    Unless `whole`, the templates that `source` uses are instantiated, but the precompiled header's
    virtual tables and leftovers are not gone over, which is most of the time of a small source.
    """
    arguments = ["-xc++", *_flags(implementation, standard), *flags]
    unsaved = [(MAIN_FILE, source), *(files or {}).items()]
    options = _KEEP_GOING | (_SKIP_BODIES if skip_bodies else 0)
    if not whole:
        arguments.append("-fpch-instantiate-templates")
        options |= _INCOMPLETE
    if not precompiled:
        return _parse(MAIN_FILE, arguments, unsaved, options)
    header = precompile(implementation, standard=standard)
    arguments += ["-include-pch", str(header)]
    try:
        return _parse(MAIN_FILE, arguments, unsaved, options)
    except ClangCrash:
        if _loads(arguments):
            raise
    discard(header.parent)  # damaged from outside, or deleted just now
    arguments[-1] = str(precompile(implementation, standard=standard))
    return _parse(MAIN_FILE, arguments, unsaved, options)


def precompile(
    implementation: Implementation, progress: Progress = silent, standard: str = DEFAULT_STANDARD
) -> Path:
    """The precompiled header. `parse` calls this; call it first to show progress."""
    cindex()
    flags = _flags(implementation, standard)

    def build(folder: Path) -> None:
        progress("Precompiling <sycl/sycl.hpp>, once for these headers")
        _build(implementation, flags, folder)

    if standard in implementation.precompiled:
        return cached("clang", implementation.precompiled[standard], build) / "sycl.pch"
    key = digest(_PRELUDE, flags, implementation.fingerprint, _tools(implementation))
    while True:
        folder = cached("clang", key, build)
        try:
            inputs = json.loads((folder / "inputs.json").read_bytes())
        except (OSError, ValueError):
            discard(folder)
            inputs = json.loads((cached("clang", key, build) / "inputs.json").read_bytes())
        # libclang does not notice every change, for instance to a system header.
        if (now := stamp(inputs["files"])) == inputs["stamp"]:
            implementation.precompiled[standard] = key
            return folder / "sycl.pch"
        key = digest(key, now)


def precompiled_files(implementation: Implementation) -> frozenset[str]:
    """The real paths of the headers that <sycl/sycl.hpp> brings in."""
    inputs = precompile(implementation).with_name("inputs.json")
    return frozenset(json.loads(inputs.read_bytes())["real"])


def _flags(implementation: Implementation, standard: str) -> tuple[str, ...]:
    return _flags_for(implementation, implementation.compiler, standard)


@lru_cache(maxsize=16)
def _flags_for(implementation: Implementation, compiler: object, standard: str) -> tuple[str, ...]:
    return tuple(base_flags(implementation, standard))


def _tools(implementation: Implementation) -> tuple[str, str]:
    compiler = implementation.compiler
    return compiler.version, stamp([compiler.path, cindex().conf.get_filename()])


def _build(implementation: Implementation, flags: Sequence[str], folder: Path) -> None:
    prelude = folder / "prelude.hpp"
    arguments = ["-xc++-header", *flags, "-w", "-fpch-instantiate-templates"]
    try:
        prelude.write_text(_PRELUDE)
        parsed = _parse(str(prelude), arguments, [], _INCOMPLETE | _FOR_SERIALIZATION)
        if parsed.errors:
            raise _does_not_parse(implementation, parsed.errors)
        parsed.unit.save(str(folder / "sycl.pch"))
        files = sorted({inclusion.include.name for inclusion in parsed.unit.get_includes()})
        inputs = {"files": files, "stamp": stamp(files), "real": [*map(os.path.realpath, files)]}
        (folder / "inputs.json").write_text(json.dumps(inputs))
    except OSError as error:
        raise cannot_write(error.strerror) from None
    except cindex().TranslationUnitSaveError:
        raise cannot_write("the precompiled header could not be saved") from None


def _does_not_parse(implementation: Implementation, errors: Sequence[Diagnostic]) -> SyclspecError:
    first = errors[0]
    more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
    remedy = "Mend the header, or give the -I and -D options that it needs."
    return SyclspecError(
        f"<sycl/sycl.hpp> does not compile as host code: {first.message}{more}.",
        remedy if builtin_headers(implementation) else f"{remedy} {NO_BUILTIN_HEADERS}",
        first.file or None,
        first.line or None,
    )


def _loads(arguments: Sequence[str]) -> bool:
    try:
        _parse(MAIN_FILE, arguments, [(MAIN_FILE, "\n")], 0)
    except ClangCrash:
        return False
    return True


def _parse(
    path: str, arguments: Sequence[str], unsaved: Sequence[tuple[str, str]], options: int
) -> Parsed:
    clang = cindex()
    try:
        # Declarations from the precompiled header are left out of `unit.cursor`'s children.
        index = clang.Index.create(excludeDecls=True)
        unit = index.parse(path, list(arguments), list(unsaved), options)
    except clang.TranslationUnitLoadError:
        raise ClangCrash("libclang could not read the source.", "Check -I and -D.") from None
    return Parsed(unit, tuple(_diagnostics(unit)))


def _diagnostics(unit: Any) -> Iterator[Diagnostic]:
    # The binding's own iterators form cycles, which keep a unit of tens of megabytes alive.
    clang = cindex()
    library = clang.conf.lib
    for number in range(library.clang_getNumDiagnostics(unit)):
        diagnostic = clang.Diagnostic(library.clang_getDiagnostic(unit, number))
        if diagnostic.severity >= _WARNING:
            listed = library.clang_getChildDiagnostics(diagnostic)
            children = (
                clang.Diagnostic(library.clang_getDiagnosticInSet(listed, at))
                for at in range(library.clang_getNumDiagnosticsInSet(listed))
            )
            notes = tuple(Diagnostic(_text(n), *_place(n.location)) for n in children)
            is_error = diagnostic.severity >= _ERROR
            place = _place(diagnostic.location)
            yield Diagnostic(_text(diagnostic), *place, is_error, diagnostic.option, notes)


def _text(diagnostic: Any) -> str:
    return str(diagnostic.spelling)


def _place(location: Any) -> tuple[str, int, int]:
    from ctypes import byref, c_uint

    clang = cindex()
    file, line, column = clang._CXString(), c_uint(), c_uint()
    clang.conf.lib.clang_getPresumedLocation(location, byref(file), byref(line), byref(column))
    return clang._CXString.from_result(file) or "", line.value, column.value
