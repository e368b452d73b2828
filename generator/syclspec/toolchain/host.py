"""Cached builds of host SYCL code, on a cached precompiled `sycl.hpp`."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA, Implementation
from syclspec.toolchain.cache import cached, cannot_write, digest
from syclspec.toolchain.host_processes import describe_exit, run_to_end

_FLAGS = ("-std=c++17", "-fPIC", "-pthread", "-w", "-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING")
_PRECOMPILED = "".join(
    f"#include <{header}>\n"
    for header in ("sycl/sycl.hpp", "atomic", "chrono", "cstring", "future", "mutex", "thread")
)
_QUOTED_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_KILLED = re.compile(r"signal terminated program|out of memory|memory exhausted")


class BuildError(SyclspecError):
    """The compiler or the linker refused the code."""

    def __init__(self, log: str, *, linking: bool = False) -> None:
        super().__init__(f"The code does not {'link' if linking else 'compile'}:\n{log}")
        self.log = log
        self.linking = linking


def runtime_root(implementation: Implementation) -> Path:
    """The folder whose lib/ runs the code. A copy of only the headers uses the installed one."""
    for root in (implementation.root, Path(sys.prefix).resolve()):
        if (root / "lib/libsycl.so").exists():
            return root
    raise SyclspecError(
        "There is no lib/libsycl.so here, so no code can run.",
        f"Give --sycl-root a built implementation. {INSTALL_DEVICE_EXTRA}",
        implementation.root,
    )


def precompiled_header(implementation: Implementation) -> Path:
    """The header to name with `-include`."""

    def build(folder: Path) -> None:
        (folder / "precompiled.hpp").write_text(_PRECOMPILED)
        output = ("-o", "precompiled.hpp.gch")
        _compile(implementation, folder, "-x", "c++-header", "precompiled.hpp", *output)

    folder = _cached_build("host-pch", digest(_toolchain(implementation), _PRECOMPILED), build)
    return folder / "precompiled.hpp"


def defined_macros(implementation: Implementation, headers: Sequence[str] = ()) -> dict[str, str]:
    """The body of each object-like macro after `<sycl/sycl.hpp>` and these further headers."""
    source = "#include <sycl/sycl.hpp>\n" + include_lines(headers)

    def build(folder: Path) -> None:
        (folder / "source.cpp").write_text(source, encoding="utf-8")
        _compile(implementation, folder, "-E", "-dM", "source.cpp", "-o", "macros.txt")

    key = digest(_toolchain(implementation), source, local_headers(source, ()))
    listing = (_cached_build("macros", key, build) / "macros.txt").read_text(errors="replace")
    return dict(re.findall(r"^#define (\w+) (.*)", listing, re.MULTILINE))


def build_library(
    implementation: Implementation, source: str, *, include_dirs: Sequence[Path] = ()
) -> Path:
    """A shared library of `source`, which follows `<sycl/sycl.hpp>`. Every symbol must resolve.

    `include_dirs` are searched for `#include "..."`; an edit to such a header is noticed.
    """
    return _build(implementation, source, include_dirs, "library.so", "-shared", "-Wl,-z,defs")


def build_program(
    implementation: Implementation, source: str, *, include_dirs: Sequence[Path] = ()
) -> Path:
    """A program, as `build_library` makes a library."""
    return _build(implementation, source, include_dirs, "program", "-ldl")


def include_lines(headers: Sequence[str]) -> str:
    """For absolute paths, and for names on the include path."""
    return "".join(f'#include "{header}"\n' for header in headers)


def local_headers(source: str, include_dirs: Sequence[Path]) -> dict[Path, str]:
    """The text of each header that `source` reaches through `#include "..."`."""
    found: dict[Path, str] = {}
    pending = [(source, tuple(include_dirs))]
    while pending:
        text, folders = pending.pop()
        for name in _QUOTED_INCLUDE.findall(text):
            places = (Path(folder, name) for folder in (*folders, Path("/")))
            path = next((place.resolve() for place in places if place.is_file()), None)
            if path and path not in found:
                found[path] = read_text(path)
                pending.append((found[path], (path.parent, *include_dirs)))
    return found


def _build(
    implementation: Implementation,
    source: str,
    include_dirs: Sequence[Path],
    output: str,
    *link_flags: str,
) -> Path:
    libraries = runtime_root(implementation) / "lib"
    search = [f"-iquote{folder.absolute()}" for folder in include_dirs]

    def build(folder: Path) -> None:
        (folder / "source.cpp").write_text(source, encoding="utf-8")
        header = ("-include", str(precompiled_header(implementation)))
        _compile(implementation, folder, *header, *search, "-pipe", "-c", "source.cpp")
        # An RPATH, unlike a RUNPATH, outranks another SYCL runtime in LD_LIBRARY_PATH.
        rpath = ("-Wl,--disable-new-dtags", "-Xlinker", f"-rpath={libraries}")
        runtime = (f"-L{libraries}", "-lsycl", "-Wl,--allow-shlib-undefined", *rpath)
        _compile(implementation, folder, "source.o", "-o", output, *runtime, *link_flags)
        (folder / "source.o").unlink()

    runtime = (libraries / "libsycl.so").stat()
    key = digest(
        _toolchain(implementation),
        (libraries, runtime.st_size, runtime.st_mtime_ns),
        (source, search, local_headers(source, include_dirs), link_flags),
    )
    return _cached_build("host", key, build) / output


def _cached_build(kind: str, key: str, build: Callable[[Path], None]) -> Path:
    """Like `cached`, but a refusal is remembered too."""

    def attempt(folder: Path) -> None:
        try:
            build(folder)
        except BuildError as error:
            (folder / ("link.log" if error.linking else "compile.log")).write_text(error.log)

    folder = cached(kind, key, attempt)
    for log in folder.glob("*.log"):
        raise BuildError(log.read_text(), linking=log.stem == "link")
    return folder


def _toolchain(implementation: Implementation) -> object:
    return implementation.compiler, implementation.fingerprint, _FLAGS


def _compile(implementation: Implementation, folder: Path, *arguments: str) -> None:
    command = [str(implementation.compiler.path), *_FLAGS, *implementation.flags, *arguments]
    done = run_to_end(command, cwd=folder, env={**os.environ, "LC_ALL": "C", "TMPDIR": str(folder)})
    if done.returncode == 0:
        return
    # These are no fault of the code's, so they must not be remembered.
    if "No space left on device" in done.stderr:
        raise cannot_write("No space left on device")
    if done.returncode < 0 or _KILLED.search(done.stderr):
        raise SyclspecError(
            f"The C++ compiler {describe_exit(done.returncode)}. {done.stderr[-500:]}",
            "Check that the machine has memory to spare, and run again.",
        )
    raise BuildError(done.stderr.strip(), linking="source.o" in arguments)
