"""Cached builds of host SYCL code, on a cached precompiled `sycl.hpp`."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.toolchain.cache import cached, cannot_write, digest
from syclspec.toolchain.compiler import compiler_environment
from syclspec.toolchain.host_processes import describe_exit, run_to_end
from syclspec.toolchain.target import Target

LIBRARY = "library.so"

_FLAGS = ("-fPIC", "-pthread", "-w")
# A library's inline functions must win over the loading program's, which may be of other headers.
_SHARED = ("-shared", "-Wl,-Bsymbolic-functions")
_PRECOMPILED = "".join(
    f"#include <{header}>\n"
    for header in ("sycl/sycl.hpp", "atomic", "chrono", "cstring", "future", "mutex", "thread")
)
_QUOTED_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', re.MULTILINE)
_NO_ROOM = re.compile("No space left on device|Disk quota exceeded|File too large|File size limit")
_KILLED = re.compile(r"signal terminated program|out of memory|memory exhausted")


class BuildError(SyclspecError):
    """The compiler or the linker refused the code."""

    def __init__(self, log: str, *, linking: bool = False) -> None:
        super().__init__(f"The code does not {'link' if linking else 'compile'}:\n{log}")
        self.log = log
        self.linking = linking


def toolchain_key(target: Target) -> str:
    """Changes with anything but the source that a build depends on."""
    runtime = target.runtime
    linking = runtime.stamp, runtime.link_flags, _SHARED
    return digest(_toolchain(target), linking, target.kernel_flags)


def precompiled_header(target: Target) -> Path:
    """The header to name with `-include`."""

    def build(folder: Path) -> None:
        (folder / "precompiled.hpp").write_text(_PRECOMPILED)
        output = ("-o", "precompiled.hpp.gch")
        run_compiler(target, folder, "-x", "c++-header", "precompiled.hpp", *output)

    folder = cached_build("host-pch", digest(_toolchain(target), _PRECOMPILED), build)
    return folder / "precompiled.hpp"


def defined_macros(target: Target, headers: Sequence[str] = ()) -> dict[str, str]:
    """The body of each object-like macro after `<sycl/sycl.hpp>` and these further headers."""
    return _macros(target, "#include <sycl/sycl.hpp>\n" + include_lines(headers))


def library_macros(target: Target) -> dict[str, str]:
    """Those that tell what the C++ library has. Empty if the compiler lacks the standard."""
    try:
        return _macros(target, "#include <version>\n")
    except BuildError:
        return {}


def _macros(target: Target, source: str) -> dict[str, str]:
    def build(folder: Path) -> None:
        (folder / "source.cpp").write_text(source, encoding="utf-8")
        run_compiler(target, folder, "-E", "-dM", "source.cpp", "-o", "macros.txt")

    key = digest(_toolchain(target), source, local_headers(source, ()))
    listing = (cached_build("macros", key, build) / "macros.txt").read_text(errors="replace")
    return dict(re.findall(r"^#define (\w+) (.*)", listing, re.MULTILINE))


def preprocess(target: Target, source: str, flags: Sequence[str] = ()) -> str:
    """As much of `source` as the preprocessor gives, whatever errors it meets."""
    command = [*target.compiler.command, *_flags(target), *flags, "-E", "-P", "-xc++", "-"]
    return run_to_end(command, env=compiler_environment(), input=source).stdout


def build_library(
    target: Target,
    source: str,
    *,
    include_dirs: Sequence[Path] = (),
    kernels: bool = False,
) -> Path:
    """A shared library of `source`, which follows `<sycl/sycl.hpp>`.

    `include_dirs` are searched for `#include "..."`; an edit to such a header is noticed. With
    `kernels`, the source may hold kernel lambdas. Every symbol must resolve, unless the runtime
    is static: then the library takes the runtime from the program that loads it.
    """
    runtime = target.runtime
    linking = () if runtime.archives else (*runtime.link_flags, "-Wl,-z,defs")
    return _build(target, source, include_dirs, kernels, LIBRARY, *_SHARED, *linking)


def build_program(
    target: Target, source: str, *, include_dirs: Sequence[Path] = (), kernels: bool = False
) -> Path:
    """A program, as `build_library` makes a library. It can load those libraries."""
    runtime = target.runtime
    whole = ("-Wl,--whole-archive", *map(str, runtime.archives), "-Wl,--no-whole-archive")
    # Exported, so that the libraries share its copy of the runtime and of inline variables.
    linking = (*whole, "-rdynamic", *runtime.link_flags, "-ldl")
    return _build(target, source, include_dirs, kernels, "program", *linking)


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
    target: Target,
    source: str,
    include_dirs: Sequence[Path],
    kernels: bool,
    output: str,
    *link_flags: str,
) -> Path:
    search = [f"-iquote{folder.absolute()}" for folder in include_dirs]
    offload = target.kernel_flags if kernels else ()

    def build(folder: Path) -> None:
        # A header that was precompiled for the host is of no use to a device pass.
        text = f"{_PRECOMPILED}#line 1\n{source}" if offload else source
        header = () if offload else ("-include", str(precompiled_header(target)))
        (folder / "source.cpp").write_text(text, encoding="utf-8")
        run_compiler(target, folder, *offload, *header, *search, "-pipe", "-c", "source.cpp")
        linking = (*offload, *link_flags, "-Wl,--allow-shlib-undefined")
        run_compiler(target, folder, "source.o", "-o", output, *linking)
        if output == LIBRARY and target.runtime.archives:
            _require_defined(target, folder, offload)
        (folder / "source.o").unlink()

    key = digest(
        _toolchain(target),
        target.runtime.stamp,
        (source, search, local_headers(source, include_dirs), offload, link_flags),
    )
    return cached_build("host", key, build) / output


def _require_defined(target: Target, folder: Path, offload: Sequence[str]) -> None:
    """Links once with the static runtime, since the linker says who needs each missing symbol."""
    runtime = target.runtime
    flags = (*map(str, runtime.archives), *runtime.link_flags, "-Wl,-z,defs")
    try:
        run_compiler(target, folder, "source.o", "-shared", "-o", "whole.so", *offload, *flags)
    except BuildError as error:
        if "undefined reference" in error.log:  # an archive may also be unfit for a library
            raise
    (folder / "whole.so").unlink(missing_ok=True)


def cached_build(kind: str, key: str, build: Callable[[Path], None]) -> Path:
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


def _toolchain(target: Target) -> object:
    return target.compiler, target.fingerprint, _flags(target)


def _flags(target: Target) -> tuple[str, ...]:
    return f"-std={target.standard}", *_FLAGS, *target.flags, *target.compiler_flags


def run_compiler(target: Target, folder: Path, *arguments: str) -> None:
    """Raises `BuildError` if it refuses the code."""
    command = [*target.compiler.command, *_flags(target), *arguments]
    done = run_to_end(command, cwd=folder, env={**compiler_environment(), "TMPDIR": str(folder)})
    if done.returncode == 0:
        return
    # These are no fault of the code's, so they must not be remembered.
    if full := _NO_ROOM.search(done.stderr):
        raise cannot_write(full[0])
    if done.returncode < 0 or _KILLED.search(done.stderr):
        raise SyclspecError(
            f"The C++ compiler {describe_exit(done.returncode)}. {done.stderr[-500:]}",
            "Check that the machine has memory to spare, and run again.",
        )
    raise BuildError(done.stderr.strip(), linking="source.o" in arguments)
