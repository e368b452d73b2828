"""Finding the suites of the extensions in a run."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from syclspec.conformance.plan import SuiteFile
from syclspec.conformance.spec_search import is_in_sight
from syclspec.errors import SyclspecError
from syclspec.files import read_text
from syclspec.source import Sources

_EXTENSION = re.compile(r"sycl_(?:ext|khr)_\w+")
_SUITE = re.compile(r"""\bSuite\(\s*(?:extension\s*=\s*)?["'](\w+)["']\s*[,)]""")


def find_suites(
    places: Iterable[Path], extensions: Collection[str], in_sight: Sequence[Path]
) -> tuple[SuiteFile, ...]:
    """The test files, but for those that plainly are no suite or are another extension's."""
    found: dict[Path, SuiteFile] = {}
    for place in places:
        if not place.exists():
            raise SyclspecError("This folder of tests does not exist.", "Check --tests.", place)
        top = place.resolve() if place.is_dir() else place.resolve().parent
        for path in _test_files(top) if place.is_dir() else [place.resolve()]:
            extension = _extension_of(path, top, extensions, in_sight)
            if extension is not None:
                if (shown := os.fsencode(path).decode(errors="backslashreplace")) != str(path):
                    raise SyclspecError("The file's path is not UTF-8.", "Rename it.", shown)
                found.setdefault(path.resolve(), SuiteFile(str(path), str(top), extension))
    return tuple(found.values())


def _test_files(top: Path) -> Iterator[Path]:
    def refuse(error: SyclspecError) -> None:
        raise error

    for path in sorted(Sources().files_below(top, refuse)):
        if path.name.startswith("test_") and path.suffix == ".py":
            folders = [each for each in path.parents if top in each.parents]
            if not any((folder / "pyvenv.cfg").exists() for folder in folders):
                yield path


def _extension_of(
    path: Path, top: Path, extensions: Collection[str], in_sight: Sequence[Path]
) -> str | None:
    """None to leave the file alone, and "" if only importing it can tell."""
    try:
        text = read_text(path)
    except SyclspecError:
        text = "syclspec.testing"  # importing it will say what is wrong
    named: list[str] = [name.lower() for name in _SUITE.findall(text)]
    mentions: list[str] = _EXTENSION.findall(f"{path.relative_to(top.parent)} {text}".lower())
    if ours := next((name for name in named or mentions if name in extensions), None):
        return ours
    if named:
        return None if all(is_in_sight(name, in_sight) for name in named) else ""
    is_anothers = any(is_in_sight(name, in_sight) for name in _EXTENSION.findall(str(path)))
    return "" if "syclspec.testing" in text and not is_anothers else None
