"""Document attributes (`:name: value`) and attribute lists (`[source,c++]`)."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from syclspec.asciidoc import limits
from syclspec.errors import SyclspecError

ENTRY = re.compile(r":(!?\w[\w-]*+!?):(?:[ \t]+(.*))?$")
REFERENCE = re.compile(r"(\\?)\{(\w[\w-]*+)\}")
_PASSTHROUGH = re.compile(r"pass:[a-z,]*\[(.*)\]$")
_LIST_ITEM = re.compile(
    r"""\s*+(?:([\w-]++)\s*+=\s*+)?(?:"([^"]*+)"\s*+(?=,|$)|'([^']*+)'\s*+(?=,|$)|([^,]*+)),?"""
)
_BUILT_IN = {
    "amp": "&",
    "apos": "'",
    "asterisk": "*",
    "backend": "html5",
    "backend-html5": "",
    "backslash": "\\",
    "backtick": "`",
    "basebackend": "html",
    "basebackend-html": "",
    "asciidoctor": "",
    "blank": "",
    "brvbar": "\u00a6",
    "caret": "^",
    "cpp": "C++",
    "cxx": "C++",
    "deg": "\u00b0",
    "doctype": "article",
    "empty": "",
    "endsb": "]",
    "gt": ">",
    "ldquo": "\u201c",
    "lsquo": "\u2018",
    "lt": "<",
    "nbsp": " ",
    "plus": "+",
    "pp": "++",
    "quot": '"',
    "rdquo": "\u201d",
    "rsquo": "\u2019",
    "sp": " ",
    "startsb": "[",
    "tilde": "~",
    "two-colons": "::",
    "two-semicolons": ";;",
    "vbar": "|",
    "wj": "",
    "zwsp": "",
}


class Attributes:
    """Every value that each attribute has had, so that prose can be expanded later."""

    def __init__(self, file: str, real_path: Path, configured: Mapping[str, str]) -> None:
        self._file = file
        self._defaults: dict[str, str | None] = {
            **_BUILT_IN,
            "docdir": real_path.parent.as_posix(),
            "docfile": real_path.as_posix(),
            "docfilesuffix": real_path.suffix,
            "docname": real_path.stem,
        }
        self._fixed: dict[str, str | None] = {}
        for key, text in configured.items():
            # `!` unsets an attribute, and `@` lets the document set it again.
            is_default = key.endswith("@") or text.endswith("@")
            value = None if "!" in key else text if key.endswith("@") else text.removesuffix("@")
            (self._defaults if is_default else self._fixed)[key.strip("!@").lower()] = value
        self._history: dict[str, list[tuple[int, str | None]]] = {}
        self._expanded = 0
        self.scope = Scope(self, 0)

    def lookup(self, name: str, version: int) -> str | None:
        name = name.lower()
        if name.startswith("doctype-") and name == f"doctype-{self.lookup('doctype', version)}":
            return ""
        history = self._history.get(name, [])
        index = bisect_right(history, version, key=lambda change: change[0])
        value = self._fixed.get(name, history[index - 1][1] if index else self._defaults.get(name))
        self._expanded += len(value or "")
        if self._expanded > limits.MAX_ATTRIBUTE_EXPANSION:
            raise SyclspecError(
                "Attribute references expand to more than the limit of "
                f"{limits.MAX_ATTRIBUTE_EXPANSION // 2**20} MiB.",
                f"Shorten `{name}`, or refer to it less often.",
                self._file,
            )
        return value

    def assign(self, name: str, text: str, file: str, line: int) -> None:
        """Apply an entry. A name with `!` is unset."""
        value: str | None
        if "!" in name:
            value = None
        elif passed := _PASSTHROUGH.match(text):
            value = passed[1]
        elif name == "leveloffset" and re.fullmatch(r"[+-]\d{1,3}", text):
            value = str(self.scope.level_offset + int(text))
        else:
            value = self.scope.expand(text)
        if len(value or "") > limits.MAX_ATTRIBUTE_CHARACTERS:
            raise SyclspecError(
                f"The attribute `{name}` is longer than the limit of "
                f"{limits.MAX_ATTRIBUTE_CHARACTERS} characters.",
                "Shorten it.",
                file,
                line,
            )
        self.scope = Scope(self, self.scope.version + 1)
        self._history.setdefault(name.strip("!").lower(), []).append((self.scope.version, value))

    def current(self) -> dict[str, str]:
        latest = {name: history[-1][1] for name, history in self._history.items()}
        return {name: text for name, text in (latest | self._fixed).items() if text is not None}


class Scope(NamedTuple):
    """The attributes as they stand at one place in the document."""

    attributes: Attributes
    version: int

    def get(self, name: str) -> str | None:
        return self.attributes.lookup(name, self.version)

    def expand(self, text: str) -> str:
        """Replace references. Those to unknown attributes stay, as in Asciidoctor."""
        return REFERENCE.sub(self._value_of, text) if "{" in text else text

    @property
    def level_offset(self) -> int:
        value = self.get("leveloffset") or ""
        return int(value) if re.fullmatch(r"-?\d{1,3}", value) else 0

    def _value_of(self, reference: re.Match[str]) -> str:
        if reference[1]:
            return reference[0][1:]
        value = self.get(reference[2])
        return reference[0] if value is None else value


def read_attribute_list(text: str) -> dict[str, str]:
    """What stands between the brackets. Positional values get the names "1", "2"."""
    found = {}
    for position, item in enumerate(_LIST_ITEM.finditer(text), 1):
        value = item[2] or item[3] or (item[4] or "").strip()
        if item[1] or value:
            found[item[1] or str(position)] = value
    return found
