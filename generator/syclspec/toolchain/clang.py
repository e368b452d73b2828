"""Compiling C++ with libclang, in a child process, after a cached precompiled <sycl/sycl.hpp>."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from syclspec.errors import SyclspecError
from syclspec.progress import Progress, silent
from syclspec.toolchain import clang_pool
from syclspec.toolchain.cache import cached, cannot_write, digest, discard, stamp
from syclspec.toolchain.clang_worker import ClangCrash, Request
from syclspec.toolchain.compiler import STANDARDS
from syclspec.toolchain.diagnostics import MAIN_FILE, Diagnostic
from syclspec.toolchain.libclang import INSTALL_LIBCLANG, PACKAGED_VERSION, cindex, find_libclang
from syclspec.toolchain.libstdcxx import readable_copies
from syclspec.toolchain.target import Target

__all__ = [
    "MAIN_FILE",
    "SHIM_FILE",
    "ClangCrash",
    "Diagnostic",
    "Parsed",
    "earliest_standard",
    "included_files",
    "parse",
    "precompile",
    "precompiled_files",
    "start",
    "version",
]

# Limits of processor time. Any source gets a further second for each BYTES_PER_SECOND of its size.
SOURCE_SECONDS = 15.0
HEADER_SECONDS = 120.0  # where <sycl/sycl.hpp> itself is read
BYTES_PER_SECOND = 20_000
SHIM_FILE = "/syclspec/shim.hpp"  # where diagnostics place `Target.device_shim`

_PRELUDE = "".join(
    f"#include <{header}>\n"
    for header in ("sycl/sycl.hpp", "cstddef", "cstdint", "type_traits", "utility")
)
_INCOMPLETE, _FOR_SERIALIZATION, _SKIP_BODIES, _KEEP_GOING = 0x2, 0x10, 0x40, 0x200
_NO_LIMITS = ("-ferror-limit=0", "-ftemplate-backtrace-limit=0", "-fconstexpr-backtrace-limit=0")
# Those of the compiler's own arguments that change what the headers mean.
_MEANINGFUL = re.compile(r"-[DU].+|-m(32|64|x32)|-f(un)?signed-char|-f(no-)?char8_t")


@dataclass(frozen=True)
class Parsed:
    data: Any  # what `read` returned
    diagnostics: tuple[Diagnostic, ...]  # errors and warnings

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.is_error)


class _Record(msgspec.Struct):
    """What came of precompiling."""

    files: list[str]
    real_files: list[str]
    stamp: str
    errors: list[Diagnostic]


def parse(
    target: Target,
    source: str,
    *,
    read: Callable[[Any], Any] | None = None,
    flags: Sequence[str] = (),
    files: Mapping[str, str] | None = None,
    precompiled: bool = True,
    skip_bodies: bool = False,
    whole: bool = True,
    standard: str | None = None,
    device: bool = False,
    seconds: float | None = None,
) -> Parsed:
    """Compile `source` as if it began with `#include <sycl/sycl.hpp>`. Safe in threads.

    `read` is called in the child with the `clang.cindex.TranslationUnit`. It and its result must
    pickle. `ClangCrash` is raised if libclang crashes, or passes its limit of time or memory.

    `files` maps absolute paths to texts that stand in for, or need not be on, the disk. Without
    `precompiled` nothing is included first, and `files` can replace the implementation's headers.

    Unless `whole`, the templates that `source` uses are instantiated, but the precompiled header's
    virtual tables and leftovers are not gone over, which is most of the time of a small source.
    """
    standard = standard or target.standard
    arguments = ["-xc++", *_flags(target, standard, device)]
    unsaved = [(MAIN_FILE, source), *(files or {}).items()]
    if not precompiled and (shim := _shim(target, device)):
        arguments += "-include", SHIM_FILE
        unsaved.append((SHIM_FILE, shim))
    options = _KEEP_GOING | (_SKIP_BODIES if skip_bodies else 0)
    if not whole:
        arguments.append("-fpch-instantiate-templates")
        options |= _INCOMPLETE
    seconds = seconds or (SOURCE_SECONDS if precompiled else HEADER_SECONDS)
    seconds += len(source) // BYTES_PER_SECOND
    request = Request(MAIN_FILE, (*arguments, *flags), tuple(unsaved), options, seconds, read)
    if not precompiled:
        return _ask(target, request)
    header = precompile(target, standard=standard, device=device)
    request = replace(request, arguments=(*request.arguments, "-include-pch", str(header)))
    try:
        return _ask(target, request)
    except ClangCrash:
        if _loads(target, (*arguments, "-include-pch", str(header))):
            raise
    discard(header.parent)  # damaged in a way that the cache cannot see, or deleted just now
    precompile(target, standard=standard, device=device)
    return _ask(target, request)


def included_files(unit: Any) -> list[str]:
    """A `read` that gives the path of each file that was included."""
    return sorted({inclusion.include.name for inclusion in unit.get_includes()})


def start(target: Target) -> None:
    """Start libclang's processes now, so that they are ready for the first `parse`."""
    clang_pool.start_workers(find_libclang(target).library)


def version(target: Target) -> str:
    """That of the libclang which loads, such as "18.1.1"."""
    source = "#pragma message __clang_version__\n"
    request = Request(MAIN_FILE, ("-xc++",), ((MAIN_FILE, source),), 0, SOURCE_SECONDS)
    return _ask(target, request).diagnostics[0].message.partition(" ")[0]


def precompile(
    target: Target, progress: Progress = silent, standard: str | None = None, device: bool = False
) -> Path:
    """The precompiled header. `parse` calls this; call it first to show progress."""
    standard = standard or target.standard
    if (standard, device) in target.precompiled:
        build = partial(_build, target, standard, device, progress)
        return cached("clang", target.precompiled[standard, device], build) / "sycl.pch"
    folder, record = _precompiled(target, standard, device, progress)
    if record.errors:
        raise _does_not_parse(target, standard, device, record.errors)
    target.precompiled[standard, device] = folder.name
    return folder / "sycl.pch"


def precompiled_files(
    target: Target, standard: str | None = None, device: bool = False
) -> frozenset[str]:
    """The real paths of the headers that <sycl/sycl.hpp> brings in."""
    return frozenset(_record(precompile(target, silent, standard, device).parent).real_files)


def earliest_standard(target: Target, first: str, headers: Sequence[str] = ()) -> str:
    """The first standard from `first` on in which <sycl/sycl.hpp> and these headers compile.

    If there is none, the one with the fewest errors, which are then the ones worth showing.
    """
    counts: dict[str, tuple[int, int]] = {}
    for standard in (first, *(later for later in STANDARDS if later[-2:] > first[-2:])):
        own = len(_precompiled(target, standard, False, silent)[1].errors)
        further = 0
        if headers and not own:
            flags = [flag for header in headers for flag in ("-include", header)]
            further = len(parse(target, "", flags=flags, standard=standard, whole=False).errors)
        counts[standard] = own, further
        if not own and not further:
            break
    return min(counts, key=counts.__getitem__)


def _precompiled(
    target: Target, standard: str, device: bool, progress: Progress
) -> tuple[Path, _Record]:
    if device and not target.device_flags:
        raise SyclspecError("These headers have no device code that libclang can read.")
    start(target)  # while the headers are looked over
    library, compiler = find_libclang(target), target.compiler
    tools = compiler.version, library.version, stamp([compiler.path, library.library or ""])
    text = _shim(target, device) + _PRELUDE
    key = digest(text, _flags(target, standard, device), target.fingerprint, tools)
    while True:
        folder = cached("clang", key, partial(_build, target, standard, device, progress))
        record = _record(folder)
        # libclang does not notice every change, for instance to a system header.
        if (now := stamp(record.files)) == record.stamp:
            return folder, record
        key = digest(key, now)


def _record(folder: Path) -> _Record:
    return msgspec.json.decode((folder / "record.json").read_bytes(), type=_Record)


def _build(target: Target, standard: str, device: bool, progress: Progress, folder: Path) -> None:
    kind = "device" if device else "host"
    progress(f"Precompiling <sycl/sycl.hpp> as {kind} code, once for these headers")
    prelude = folder / "prelude.hpp"
    prelude.write_text(_shim(target, device) + _PRELUDE)
    flags = ("-xc++-header", *_flags(target, standard, device), "-w", "-fpch-instantiate-templates")
    save = partial(_save, str(folder / "sycl.pch"))
    options = _INCOMPLETE | _FOR_SERIALIZATION
    parsed = _ask(target, Request(str(prelude), flags, (), options, HEADER_SECONDS, save))
    errors = [replace(error, notes=()) for error in parsed.errors]
    if missing := [error for error in errors if error.message.endswith("file not found")]:
        # Not remembered, since the file may appear where nothing notices it.
        raise _does_not_parse(target, standard, device, missing)
    files = parsed.data
    record = _Record(files, [*map(os.path.realpath, files)], stamp(files), errors)
    (folder / "record.json").write_bytes(msgspec.json.encode(record))


def _save(path: str, unit: Any) -> list[str]:
    if all(each.severity < each.Error for each in unit.diagnostics):
        try:
            unit.save(path)
        except cindex().TranslationUnitSaveError:
            raise cannot_write("the precompiled header could not be saved") from None
    return included_files(unit)


def _flags(target: Target, standard: str, device: bool) -> tuple[str, ...]:
    library, folders = find_libclang(target), target.system_dirs
    builtin = library.builtin_headers
    system = [
        readable_copies(folders) if library.version <= PACKAGED_VERSION else None,
        *(builtin if builtin and _is_builtin(each) else each for each in folders),
    ]
    return (
        f"-std={standard}",
        "-nostdinc",
        *filter(_MEANINGFUL.fullmatch, target.compiler.arguments),
        *(f"-D{name}={value}" for name, value in target.compiler_macros.items()),
        *(target.device_flags if device else ()),
        *target.flags,
        *(f"-isystem{folder}" for folder in dict.fromkeys([*system, builtin]) if folder),
        *_NO_LIMITS,
    )


def _shim(target: Target, device: bool) -> str:
    shim = target.device_shim if device else ""
    return shim and f'#line 1 "{SHIM_FILE}"\n{shim}\n'


def _is_builtin(folder: Path) -> bool:
    """A compiler's own folder holds intrinsics that only it can read. musl has a stdarg.h too."""
    return (folder / "stdarg.h").exists() and not (folder / "stdio.h").exists()


def _does_not_parse(
    target: Target, standard: str, device: bool, errors: Sequence[Diagnostic]
) -> SyclspecError:
    first, library = errors[0], find_libclang(target)
    more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
    remedy = "Mend the header, or give the -I, -D and --std options that it needs."
    if not library.builtin_headers:
        remedy += (
            " Clang's own headers (stddef.h and others) were not found, so the compiler's were "
            "used: install clang (`apt install clang`)."
        )
    elif any(Path(first.file).is_relative_to(f) for f in target.system_dirs if "c++" in f.parts):
        remedy += f" If this standard library is too new for libclang: {INSTALL_LIBCLANG}"
    return SyclspecError(
        f"<sycl/sycl.hpp> does not compile as {'device' if device else 'host'} code in "
        f"{standard.upper()}: {first.message}{more}.",
        remedy,
        first.file or None,
        first.line or None,
    )


def _loads(target: Target, arguments: tuple[str, ...]) -> bool:
    try:
        _ask(target, Request(MAIN_FILE, arguments, ((MAIN_FILE, "\n"),), 0, SOURCE_SECONDS))
    except ClangCrash:
        return False
    return True


def _ask(target: Target, request: Request) -> Parsed:
    diagnostics, data = clang_pool.ask(find_libclang(target).library, request)
    return Parsed(data, diagnostics)
