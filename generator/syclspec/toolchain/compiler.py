"""The C++ compiler, its language standards and its include path."""

import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from syclspec.errors import SyclspecError

STANDARDS = ("c++17", "c++20", "c++23", "c++26")

_DRAFT_NAMES = {"1z": "17", "2a": "20", "2b": "23", "2c": "26"}
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_REMEDY = "Install g++ (`apt install g++`), or name a compiler with --cxx."


@dataclass(frozen=True)
class Compiler:
    path: Path
    version: str  # the first line of --version
    arguments: tuple[str, ...] = ()  # "-m64" of CXX="g++ -m64"

    @property
    def command(self) -> tuple[str, ...]:
        return str(self.path), *self.arguments


def find_compiler(cxx: str | None = None) -> Compiler:
    """The compiler named by `cxx`, else by $CXX, else the first usual one on PATH."""
    named = (cxx or os.environ.get("CXX") or "").strip()
    program, *arguments = (
        split_command(named) if named else ["g++" if shutil.which("g++") else "c++"]
    )
    if not (found := shutil.which(program)):
        cause = (
            f"The C++ compiler {program!r} was not found." if named else "No C++ compiler found."
        )
        raise SyclspecError(cause, _REMEDY)
    path = Path(found).absolute()
    answer = _ask((str(path), *arguments), "--version")
    return Compiler(path, answer.stdout.partition("\n")[0], tuple(arguments))


def split_command(command: str) -> list[str]:
    """As a shell would, unless the whole names a program whose path holds a space."""
    try:
        return [command] if shutil.which(command) else shlex.split(command) or [command]
    except ValueError as error:
        raise SyclspecError(f"Cannot read the command {command!r}: {error}.", _REMEDY) from None


def standard_named(name: str) -> str:
    """ "c++20" for "C++20", "20" and "c++2a". A GNU dialect stays one."""
    found = re.fullmatch(r"(?:-std=)?(?:(gnu|c)\+\+)?(\w\w)", name.strip().lower())
    year = _DRAFT_NAMES.get(found[2], found[2]) if found else ""
    if not found or f"c++{year}" not in STANDARDS:
        raise SyclspecError(
            f"{name!r} is not a C++ standard in which SYCL can be read.",
            f"Give --std one of {', '.join(STANDARDS)}.",
        )
    return f"{found[1] or 'c'}++{year}"


def compiler_environment() -> dict[str, str]:
    """Without CPATH and its relatives, which would decide whose headers come first."""
    kept = {name: value for name, value in os.environ.items() if name not in _SEARCH_VARIABLES}
    return {**kept, "LC_ALL": "C"}  # messages are read in English


def environment_include_dirs() -> tuple[Path, ...]:
    """The folders of CPATH and its relatives, but for those that hold a SYCL implementation."""
    listed = os.pathsep.join(os.environ.get(name, "") for name in _SEARCH_VARIABLES)
    folders = dict.fromkeys(Path(name).resolve() for name in listed.split(os.pathsep) if name)
    return tuple(folder for folder in folders if not holds_sycl(folder))


def holds_sycl(folder: Path) -> bool:
    """Whether it could supply a header that the implementation under test lacks."""
    return any(os.access(folder / name, os.F_OK) for name in ("sycl/sycl.hpp", "sycl.hpp"))


@cache
def system_include_dirs(compiler: Compiler) -> tuple[Path, ...]:
    """Where the compiler looks for <...> headers, in order."""
    answer = _ask(compiler.command, "-E", "-x", "c++", "-v", "-")
    listing = answer.stderr.partition("<...> search starts here:\n")[2]
    folders = listing.partition("End of search list.")[0].splitlines()
    if not folders:
        raise SyclspecError(
            f"The C++ compiler {compiler.path} does not say where its standard library is.",
            "Name g++ or clang++ with --cxx.",
        )
    return tuple(Path(folder.strip()).resolve() for folder in folders)


def _ask(command: tuple[str, ...], *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        answer = subprocess.run(
            [*command, *arguments],
            input="",
            capture_output=True,
            text=True,
            errors="replace",
            env=compiler_environment(),
        )
    except OSError as error:
        reason = error.strerror
    else:
        if not answer.returncode:
            return answer
        lines = answer.stderr.strip().splitlines() or [f"exit status {answer.returncode}"]
        reason = next((line for line in lines if "error" in line), lines[-1])
    raise SyclspecError(f"The C++ compiler {shlex.join(command)} does not run: {reason}.", _REMEDY)
