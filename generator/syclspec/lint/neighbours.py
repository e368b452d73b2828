"""The specs around a spec, so that linting one file says what linting its folder would."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from syclspec.asciidoc import Document, read_document
from syclspec.config import Config
from syclspec.cpp import FUNCTIONS
from syclspec.errors import SyclspecError
from syclspec.extract import Spec, read_spec
from syclspec.model import Declaration, Extension, Kind, Status
from syclspec.source import Sources

STATUS_FOLDERS = frozenset(status.value for status in Status) - {Status.UNKNOWN.value}
DOCUMENT_SUFFIXES = (".adoc", ".asciidoc")
_MAX_FILES = 20_000  # in one status folder
_WORD = re.compile(r"\w+")
_ATTRIBUTE = re.compile(r"^:([\w-]+):", re.MULTILINE)
_LINKED_SPEC = re.compile(r"link:(?:[\w.-]{1,99}+/){0,20}+((?i:sycl_)\w++)\.")


class SharedName(NamedTuple):
    """A spec's definition of a name in a scope that other extensions share."""

    spec: Spec
    declaration: Declaration
    members: list[Declaration]

    @property
    def extension(self) -> Extension:
        return self.spec.extension

    def mentions(self, name: str) -> bool:
        return any(name in line for lines in self.spec.document.sources.values() for line in lines)


def claims_name(declaration: Declaration) -> bool:
    return (
        declaration.parent is None
        and declaration.specialization is None
        and declaration.scope_source != "assumed"
        and declaration.kind is not Kind.DEDUCTION_GUIDE
    )


@dataclass
class SpecCache:
    """What runs with one configuration can share, as they do while an author types."""

    specs: dict[tuple[Path, bool], Spec] = field(default_factory=dict)  # with facts or without
    words: dict[Path, tuple[str, frozenset[str]]] = field(default_factory=dict)  # with the text


class SpecTree:
    """The files of one run. Those that were not named are read only when a rule asks."""

    def __init__(self, config: Config, sources: Sources, cache: SpecCache | None = None) -> None:
        self.config = config
        self.sources = sources
        self._cache = cache or SpecCache()
        self._specs: dict[Path, Spec | None] = {}
        # By qualified name, then by overload ("" for what is no function), one for each extension.
        self._claims: dict[str, dict[str, dict[str, SharedName]]] = defaultdict(dict)
        self._lock = Lock()  # `--compile` has a thread for each spec
        self._documents: dict[Path, Document | None] = {}
        self._families: dict[Path, SpecFamily] = {}

    def read(self, path: Path, *, facts: bool = False) -> Spec:
        """Raises `SyclspecError` if the file cannot be read."""
        spec = self._cache.specs.get((path, facts))
        if spec is None or not self._is_current(spec):
            spec = read_spec(path, self.config, self.sources, facts=facts)
            self._cache.specs[path, facts] = spec
        return spec

    def _is_current(self, spec: Spec) -> bool:
        # A file that an `include::` missed may be there now.
        return not any(each.rule.startswith("include") for each in spec.extension.findings) and all(
            self.sources.is_file(Path(name)) and self.sources.read(Path(name)).texts == lines
            for name, lines in spec.document.sources.items()
        )

    def add(self, spec: Spec) -> None:
        self._specs[self.sources.real_path(Path(spec.extension.file))] = spec
        members = defaultdict(list)
        for each in spec.extension.declarations:
            members[each.parent].append(each)
        for each in filter(claims_name, members[None]):
            rivals = self._claims[each.qualified_name].setdefault(_overload(each), {})
            rivals.setdefault(spec.extension.name, SharedName(spec, each, members[each.id]))

    def claims(self, declaration: Declaration) -> list[SharedName]:
        """What the specs read so far define under this name, other overloads aside."""
        overloads, own = self._claims[declaration.qualified_name], _overload(declaration)
        groups = [overloads.get(own, {}), overloads.get("", {})] if own else overloads.values()
        found = (each for group in groups for each in group.values())
        return sorted(found, key=lambda each: each.extension.name)

    def family(self, path: Path) -> "SpecFamily":
        """The specs in the status folders beside this one's, or else in its own folder."""
        own = path.absolute().parent
        # A long spec may have a folder to itself.
        status = next((e for e in (own, own.parent) if e.name.lower() in STATUS_FOLDERS), None)
        folder = self.sources.real_path(status).parent if status else self.sources.real_path(own)
        if folder not in self._families:
            self._families[folder] = SpecFamily(folder, self)
        return self._families[folder]

    def spec(self, path: Path) -> Spec | None:
        """None if it cannot be read, which is for a run on that file to report."""
        real = self.sources.real_path(path)
        with self._lock, suppress(SyclspecError):
            if real not in self._specs:
                self._specs[real] = None
                self.add(self.read(Path(self.sources.name(path))))
        return self._specs[real]

    def document(self, path: Path) -> Document | None:
        if path not in self._documents:
            self._documents[path] = None
            with suppress(SyclspecError):
                self._documents[path] = read_document(
                    path,
                    root=self.config.root,
                    attributes=self.config.attributes,
                    sources=self.sources,
                )
        return self._documents[path]

    def text(self, path: Path) -> str:
        with suppress(SyclspecError):
            return self.sources.read(path).text
        return ""

    def words(self, path: Path) -> frozenset[str]:
        text = self.text(path)
        if path not in self._cache.words or self._cache.words[path][0] != text:
            self._cache.words[path] = (text, frozenset(_WORD.findall(text)))
        return self._cache.words[path][1]

    def is_read(self, path: Path) -> bool:
        return self.sources.real_path(path) in self._specs


def _overload(declaration: Declaration) -> str:
    return declaration.id.partition("/")[2] if declaration.kind in FUNCTIONS else ""


class SpecFamily:
    """The files in a folder of specs, and in its status folders."""

    def __init__(self, folder: Path, tree: SpecTree) -> None:
        self.folder = folder
        self._tree = tree

    @cached_property
    def files_by_stem(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(self._files()):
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
    def spec_files(self) -> list[Path]:
        return [path for paths in self.specs.values() for path in paths]

    @cached_property
    def is_excerpt(self) -> bool:
        """Whether so many links lead to absent specs that this must be part of a larger tree."""
        linked = {
            name.lower()
            for path in self.spec_files
            for name in _LINKED_SPEC.findall(self._tree.text(path))
        }
        absent = len(linked - self.files_by_stem.keys())
        return absent >= 3 and absent * 5 >= len(linked)

    @cached_property
    def book_attributes(self) -> set[str] | None:
        """Those that the core specification sets, if these specs are chapters in its checkout."""
        book, sources = self.folder.parent, self._tree.sources
        if not sources.is_file(book / "syclbase.adoc"):
            return None
        files = (book / "syclbase.adoc", *sources.files_below(book / "config", lambda _: None))
        texts = (self._tree.text(path) for path in files if path.suffix in DOCUMENT_SUFFIXES)
        return {name.lower() for text in texts for name in _ATTRIBUTE.findall(text)}

    def unread_specs_with(self, words: Collection[str]) -> list[Path]:
        """The specs, among those that were not named, whose text has one of the words."""
        return [path for path in self._unread if not self._tree.words(path).isdisjoint(words)]

    def specs_with(self, text: str) -> list[Path]:
        return [path for path in self.spec_files if text in self._tree.text(path)]

    @cached_property
    def _unread(self) -> list[Path]:
        return [path for path in self.spec_files if not self._tree.is_read(path)]

    def _files(self) -> Iterator[Path]:
        sources = self._tree.sources
        with suppress(OSError):
            for name in sources.names_in(self.folder):
                if not sources.is_folder(path := self.folder / name):
                    yield path
                elif name.lower() in STATUS_FOLDERS:
                    yield from islice(sources.files_below(path, lambda _: None), _MAX_FILES)
