"""The host C++ compiler."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from syclspec.errors import SyclspecError


@dataclass(frozen=True)
class Compiler:
    path: Path
    version: str  # the first line of --version


def find_compiler(cxx: str | None = None) -> Compiler:
    """The compiler named by `cxx`, else by $CXX, else the first usual one on PATH."""
    named = cxx or os.environ.get("CXX")
    found = next(filter(None, map(shutil.which, [named] if named else ["g++", "c++"])), None)
    remedy = "Install g++ (`apt install g++`), or name a compiler with --cxx."
    if not found:
        cause = f"The C++ compiler {named!r} was not found." if named else "No C++ compiler found."
        raise SyclspecError(cause, remedy)
    try:
        answer = subprocess.run([found, "--version"], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SyclspecError(f"The C++ compiler {found} does not run: {error}", remedy) from None
    return Compiler(Path(found).absolute(), answer.stdout.partition("\n")[0])


@cache
def system_include_dirs(compiler: Compiler) -> tuple[Path, ...]:
    """Where the compiler looks for <...> headers, in order."""
    # CPATH and its kin are included in the answer; the C locale keeps the headings in English.
    answer = subprocess.run(
        [compiler.path, "-E", "-x", "c++", "-v", "-"],
        input="",
        capture_output=True,
        text=True,
        errors="replace",
        env={**os.environ, "LC_ALL": "C"},
    )
    listing = answer.stderr.partition("<...> search starts here:\n")[2]
    folders = listing.partition("End of search list.")[0].splitlines()
    if not folders:
        raise SyclspecError(
            f"The C++ compiler {compiler.path} does not say where its standard library is.",
            "Name g++ or clang++ with --cxx.",
        )
    return tuple(Path(folder.strip()).resolve() for folder in folders)
