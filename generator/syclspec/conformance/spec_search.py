"""Which specs are in sight, so that a misspelt `Suite` is told from another extension's."""

import difflib
import os
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from syclspec import bundled

_DEPTH = 6


def find_spec(extension: str, places: Iterable[Path]) -> Path | None:
    """The first file that is named after the extension."""
    return next((found for place in places if (found := _specs_in(place).get(extension))), None)


def is_in_sight(extension: str, places: Iterable[Path]) -> bool:
    return (bundled.SUITES / extension).is_dir() or bool(find_spec(extension, places))


def suggestion(extension: str, places: Iterable[Path], others: Collection[str] = ()) -> str:
    names = {*others, *(name for place in places for name in _specs_in(place))}
    close = difflib.get_close_matches(extension, names, 1, cutoff=0.85)
    return "".join(f"Did you mean {name}? " for name in close)


def folders_below(top: Path) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files' names, but for hidden folders and virtual environments."""
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        real = os.path.realpath(folder)
        is_skipped = real in seen or ("pyvenv.cfg" in names and folder != str(top))
        is_deepest = len(Path(folder).parts) - len(top.parts) >= _DEPTH
        seen.add(real)
        wanted = () if is_skipped or is_deepest else folders
        folders[:] = sorted(name for name in wanted if not name.startswith("."))
        if not is_skipped:
            yield Path(folder), sorted(names)


@cache
def _specs_in(place: Path) -> dict[str, Path]:
    files = (folder / name for folder, names in folders_below(place) for name in names)
    found: dict[str, Path] = {}
    for file in [place] if place.is_file() else files:
        if file.suffix.lower() in (".adoc", ".asciidoc"):
            found.setdefault(file.stem.lower(), file)
    return found
