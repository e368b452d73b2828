"""The specs around a spec, so that linting one file says what linting its folder would."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from syclspec.asciidoc import Document, read_document
from syclspec.config import Config
from syclspec.cpp import FUNCTIONS
from syclspec.errors import SyclspecError
from syclspec.extract import Spec, read_spec
from syclspec.files import display_path, read_text
from syclspec.model import Declaration, Extension, Kind, Status

STATUS_FOLDERS = frozenset(status.value for status in Status) - {Status.UNKNOWN.value}
DOCUMENT_SUFFIXES = (".adoc", ".asciidoc")
_MAX_FOLDERS = 1_000
_WORD = re.compile(r"\w+")
_LINKED_SPEC = re.compile(r"link:[\w./-]{0,200}?(sycl_\w++)\.", re.IGNORECASE)


def family_folder(path: Path) -> Path:
    """The folder that holds a spec's status folder, or else the spec's own."""
    folder = path.absolute().parent
    for candidate in (folder, folder.parent):  # a long spec may have a folder to itself
        if candidate.name.lower() in STATUS_FOLDERS:
            return candidate.resolve().parent
    return folder.resolve()


class Definition(NamedTuple):
    spec: Spec
    declaration: Declaration
    members: list[Declaration]

    @property
    def extension(self) -> Extension:
        return self.spec.extension

    def mentions(self, name: str) -> bool:
        return any(name in line for lines in self.spec.document.sources.values() for line in lines)


def defines_name(declaration: Declaration) -> bool:
    """Whether a declaration claims a name in a scope that other extensions share."""
    return (
        declaration.parent is None
        and declaration.specialization is None
        and declaration.scope_source != "assumed"
        and declaration.kind is not Kind.DEDUCTION_GUIDE
    )


class Library:
    """The files of one run. Those that were not named are read only when a rule asks."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._specs: dict[Path, Spec | None] = {}
        # By qualified name, then by overload ("" for what is no function), one for each extension.
        self._definitions: dict[str, dict[str, dict[str, Definition]]] = defaultdict(dict)
        self._documents: dict[Path, Document | None] = {}
        self._texts: dict[Path, str] = {}
        self._families: dict[Path, Family] = {}

    def add(self, spec: Spec) -> None:
        self._specs[Path(spec.extension.file).resolve()] = spec
        members = defaultdict(list)
        for each in spec.extension.declarations:
            members[each.parent].append(each)
        for each in filter(defines_name, members[None]):
            rivals = self._definitions[each.qualified_name].setdefault(_overload(each), {})
            rivals.setdefault(spec.extension.name, Definition(spec, each, members[each.id]))

    def definitions(self, declaration: Declaration) -> list[Definition]:
        """What the specs read so far define under this name, other overloads aside."""
        overloads, own = self._definitions[declaration.qualified_name], _overload(declaration)
        groups = [overloads.get(own, {}), overloads.get("", {})] if own else overloads.values()
        found = (each for group in groups for each in group.values())
        return sorted(found, key=lambda each: each.extension.name)

    def family(self, path: Path) -> "Family":
        folder = family_folder(path)
        if folder not in self._families:
            self._families[folder] = Family(folder, self)
        return self._families[folder]

    def spec(self, path: Path) -> Spec | None:
        """None if it cannot be read, which is for a run on that file to report."""
        real = path.resolve()
        if real not in self._specs:
            self._specs[real] = None
            with suppress(SyclspecError):
                self.add(read_spec(Path(display_path(path)), self._config))
        return self._specs[real]

    def document(self, path: Path) -> Document | None:
        real = path.resolve()
        if real not in self._documents:
            self._documents[real] = None
            with suppress(SyclspecError):
                self._documents[real] = read_document(
                    path, root=self._config.root, attributes=self._config.attributes
                )
        return self._documents[real]

    def text(self, path: Path) -> str:
        if path not in self._texts:
            self._texts[path] = ""
            with suppress(SyclspecError):
                self._texts[path] = read_text(path)
        return self._texts[path]

    def is_read(self, path: Path) -> bool:
        return path in self._specs


def _overload(declaration: Declaration) -> str:
    return declaration.id.partition("/")[2] if declaration.kind in FUNCTIONS else ""


class Family:
    """The files in a folder of specs, and in its status folders."""

    def __init__(self, folder: Path, library: Library) -> None:
        self.folder = folder
        self._library = library

    @cached_property
    def files_by_stem(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(self._walk()):
            found[path.stem.lower()].append(path)
        return dict(found)

    @cached_property
    def specs(self) -> dict[str, list[Path]]:
        """The files of each extension."""
        named = (
            (stem, [path for path in paths if path.suffix.lower() in DOCUMENT_SUFFIXES])
            for stem, paths in self.files_by_stem.items()
            if stem.startswith("sycl_")
        )
        return {stem: paths for stem, paths in named if paths}

    @cached_property
    def is_excerpt(self) -> bool:
        """Whether so many links lead to absent specs that this must be part of a larger tree."""
        linked = {
            name.lower()
            for path in self._spec_files()
            for name in _LINKED_SPEC.findall(self._library.text(path))
        }
        absent = len(linked - self.files_by_stem.keys())
        return absent >= 3 and absent * 5 >= len(linked)

    def unread_specs_with(self, words: Iterable[str]) -> list[Path]:
        """The specs, among those that nobody has read yet, whose text has one of the words."""
        paths = {path for word in words for path in self._unread_by_word.get(word, ())}
        return sorted(paths)

    def has_text(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(self._library.text(path)) for path in self._spec_files())

    @cached_property
    def _unread_by_word(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in self._spec_files():
            if not self._library.is_read(path.resolve()):
                for word in set(_WORD.findall(self._library.text(path))):
                    found[word].append(path)
        return found

    def _spec_files(self) -> Iterator[Path]:
        return (path for paths in self.specs.values() for path in paths)

    def _walk(self) -> Iterator[Path]:
        for parent, folders, names in islice(os.walk(self.folder), _MAX_FOLDERS):
            at_top = Path(parent) == self.folder
            folders[:] = [
                name
                for name in sorted(folders)
                if (name.lower() in STATUS_FOLDERS if at_top else not name.startswith("."))
            ]
            yield from (Path(parent, name) for name in names)
