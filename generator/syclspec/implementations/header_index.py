"""Where headers declare a name, read as text: also in branches and files that were not compiled."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import msgpack

from syclspec.implementations import header_scan
from syclspec.implementations.header_scan import Branch, Spot
from syclspec.implementations.implementation import Implementation, stamp
from syclspec.model import Excerpt
from syclspec.toolchain.cache import cached, cannot_write, digest, discard


class Mention(NamedTuple):
    """A name in a header; see `Spot`."""

    file: str
    line: int
    scope: tuple[str, ...]
    branch: Branch | None
    is_alternative: bool

    @property
    def only(self) -> str:
        return self.branch.only if self.branch else ""


class _Table(msgspec.Struct):
    """What is cached. A header is known by its position in `Implementation.headers`."""

    scans: dict[int, bytes] = {}  # each header's names, decoded only when it is asked about
    homes: dict[str, list[int]] = {}  # by name
    macros: dict[str, tuple[int, int]] = {}  # the header and the line
    friends: set[str] = set()


class HeaderIndex:
    def __init__(self, implementation: Implementation) -> None:
        self._implementation = implementation
        self._files = [str(path) for path in implementation.headers]
        self._texts: dict[str, str] = {}
        self._branching: dict[str, bool] = {}
        self._lines: dict[str, list[str]] = {}
        self._names: dict[str, dict[str, msgspec.Raw]] = {}

    def prepare(self) -> Path:
        """Scan the headers, unless an earlier run has. The first question does that too."""

        def build(folder: Path) -> None:
            try:
                (folder / "table").write_bytes(msgpack.encode(self._scan_all()))
            except OSError as error:
                raise cannot_write(error.strerror) from None

        key = digest(self._implementation.fingerprint, stamp([__file__, header_scan.__file__]))
        return cached("index", key, build)

    @cached_property
    def _table(self) -> _Table:
        folder = self.prepare()
        try:
            return msgpack.decode((folder / "table").read_bytes(), type=_Table)
        except (OSError, msgspec.DecodeError):
            discard(folder)
            return self._scan_all()

    def _scan_all(self) -> _Table:
        own = tuple(f"{folder}/" for folder in self._implementation.include_dirs)
        own += (f"{self._implementation.header_dir}/sycl/",)
        table = _Table()
        for number, file in enumerate(self._files):
            text = _read(Path(file))
            # A root such as /usr holds many headers that have nothing to do with SYCL.
            if file.startswith(own) or "sycl" in text or "SYCL" in text:
                names = header_scan.names(text)
                table.scans[number] = msgpack.encode(names)
                for name in names:
                    table.homes.setdefault(name, []).append(number)
                for name, line in header_scan.extension_macros(text):
                    table.macros.setdefault(name, (number, line))
                table.friends |= header_scan.possible_friends(text)
        return table

    @cached_property
    def _scans(self) -> dict[str, bytes]:
        return {self._files[number]: scan for number, scan in self._table.scans.items()}

    @cached_property
    def extension_macros(self) -> dict[str, tuple[str, int]]:
        """Each SYCL_EXT_* or SYCL_KHR_* macro that some header may define, and where."""
        return {name: (self._files[at], line) for name, (at, line) in self._table.macros.items()}

    def mentions(
        self, name: str, near: str = "", skip: frozenset[str] = frozenset()
    ) -> list[Mention]:
        """In the files that also have the word `near`, other than those to `skip`."""
        return [
            mention
            for file in map(self._files.__getitem__, self._table.homes.get(name, ()))
            if file not in skip and (near in file or near in self._text(file))
            for mention in self._mentions_in(file, name)
        ]

    def names_like(self, name: str) -> list[str]:
        """Those that have much of this one, or are much of it."""
        start, end = name[: len(name) * 2 // 3], name[len(name) // 3 :]
        return [
            each
            for each in self._table.homes
            if start in each or end in each or (each in name and 3 * len(each) >= len(name))
        ]

    def _mentions_in(self, file: str, name: str) -> list[Mention]:
        if file not in self._names:
            self._names[file] = msgpack.decode(self._scans[file], type=dict[str, msgspec.Raw])
        return [Mention(file, *spot) for spot in _SPOTS.decode(self._names[file][name])]

    def has_name(self, name: str) -> bool:
        return name in self._table.homes

    def has_device_branches(self, file: str) -> bool:
        if file not in self._branching:
            self._branching[file] = header_scan.tests_for_device(self._text(file))
        return self._branching[file]

    def may_be_friend(self, name: str) -> bool:
        return name in self._table.friends

    def is_generated(self, file: str) -> bool:
        return self._text(file).startswith("// Generated by syclspec")

    def includers(self, file: str) -> list[str]:
        """The headers that include this one, other than generated ones."""
        directive = re.compile(rf'#\s*include\s*[<"](?:[^\n]*/)?{re.escape(Path(file).name)}[>"]')
        found = (each for each in self._scans if directive.search(self._text(each)))
        return [each for each in found if not self.is_generated(each)]

    def excerpt(self, file: str, line: int) -> Excerpt:
        """The declaration whose name is on this line, without its body."""
        if file not in self._lines:
            self._lines[file] = self._text(file).split("\n")
        lines = self._lines[file]
        first = last = min(line, len(lines)) - 1
        if not lines[first].lstrip().startswith("#"):
            while first > max(line - 5, 0) and not _ENDS.search(lines[first - 1]):
                first -= 1
            while last < min(line + 6, len(lines) - 1) and not _is_complete(
                lines[first : last + 1]
            ):
                last += 1
        text = " ".join(
            " ".join(each.partition("//")[0] for each in lines[first : last + 1]).split()
        )
        return Excerpt(file=file, line=line, text=text.removesuffix("{").strip()[:900])

    def _text(self, file: str) -> str:
        if file not in self._texts:
            self._texts[file] = _read(Path(file))
        return self._texts[file]


_SPOTS = msgpack.Decoder(list[Spot])
_ENDS = re.compile(r"^\s*(?:$|//|/?\*|#)|(?:[;{}:,)]|\*/)\s*(?://.*)?$")


def _is_complete(lines: list[str]) -> bool:
    text = " ".join(line.partition("//")[0] for line in lines).rstrip()
    is_closed = text.count("(") <= text.count(")")
    ends_enumerator = text.endswith(",") and not text.lstrip().startswith("template")
    return is_closed and (ends_enumerator or text.endswith(")") or any(m in text for m in ";{}"))


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
