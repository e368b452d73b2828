"""The host C++ compiler."""

import os
import shutil
import subprocess
from dataclasses import dataclass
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
