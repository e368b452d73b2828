"""Finding the suites of the extensions in a run."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from syclspec.conformance.plan import SuiteFile
from syclspec.errors import SyclspecError
from syclspec.files import read_text

_EXTENSION = re.compile(r"sycl_(?:ext|khr)_\w+")
_SUITE = re.compile(r"""Suite\(\s*["'](\w+)["']""")


def find_suites(places: Iterable[Path], extensions: Collection[str]) -> tuple[SuiteFile, ...]:
    """The test files that name one of the extensions. No other file is imported."""
    found: dict[Path, SuiteFile] = {}
    for place in places:
        if not place.exists():
            raise SyclspecError("This folder of tests does not exist.", "Check --tests.", place)
        top = place.resolve() if place.is_dir() else place.resolve().parent
        for path in _test_files(top) if place.is_dir() else [place.resolve()]:
            if extension := _extension_of(path, top, extensions):
                found.setdefault(path, SuiteFile(str(path), str(top), extension))
    return tuple(found.values())


def _test_files(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not Path(folder, name, "pyvenv.cfg").exists()
        )
        tests = (name for name in names if name.startswith("test_") and name.endswith(".py"))
        yield from (Path(folder, name) for name in sorted(tests))


def _extension_of(path: Path, top: Path, extensions: Collection[str]) -> str | None:
    try:
        text = read_text(path)
    except SyclspecError:
        text = ""  # if its path names an extension, importing it will say what is wrong
    mentions = _EXTENSION.findall(f"{path.relative_to(top.parent)} {text}".lower())
    names = [name.lower() for name in _SUITE.findall(text)] or mentions
    return next((name for name in names if name in extensions), None)
