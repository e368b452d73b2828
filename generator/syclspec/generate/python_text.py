"""A spec's names and sentences as Python source that means nothing else."""

import keyword
import re
import textwrap
from collections import Counter
from collections.abc import Container, Iterable

LINE_LENGTH = 100


def snake_case(name: str) -> str:
    """`num_bytes` for `numBytes`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def camel_case(name: str) -> str:
    """`CacheLevel` for `cache_level`."""
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


class Names:
    """Hands out public identifiers, each once, for one Python scope."""

    def __init__(self, reserved: Container[str] = ()) -> None:
        self._reserved = reserved
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def claim(self, wanted: str, *alternatives: str) -> str:
        """The first of these that is free, else the first numbered. A reserved one gains `_`."""
        names = [_identifier(name) for name in (wanted, *alternatives)]
        names = [f"{name}_" if self._is_reserved(name) else name for name in names]
        name = next((name for name in names if name not in self._taken), names[0])
        while name in self._taken or self._is_reserved(name):
            self._repeats[names[0]] += 1
            name = f"{names[0].rstrip('_')}_{self._repeats[names[0]] + 1}"
        self._taken.add(name)
        return name

    def _is_reserved(self, name: str) -> bool:
        return name in self._reserved or keyword.iskeyword(name)


def _identifier(name: str) -> str:
    cleaned = re.sub(r"[^A-Za-z0-9_]+", "_", name).lstrip("_")
    return cleaned if cleaned[:1].isalpha() else f"n{cleaned}"


def string(text: str) -> str:
    """A one-line string literal."""
    return '"' + _escape(text).replace('"', '\\"').replace("\n", "\\n") + '"'


def block_string(text: str) -> str:
    """A triple-quoted literal of exactly this text."""
    escaped = re.sub(r'"(?="|\Z)', r'\\"', _escape(text))
    # mypy obeys a line that begins "# mypy:", even inside a string.
    return '"""' + escaped.replace("\n#", "\n\\x23") + '"""'


def docstring(paragraphs: Iterable[str], indent: int = 0) -> str:
    """An indented, wrapped docstring. The lines of a paragraph are wrapped one by one."""
    margin = " " * indent
    width = LINE_LENGTH - indent - len('""""""')
    wrapped = [
        "\n".join(_wrap(line, width) for line in paragraph.split("\n"))
        for paragraph in paragraphs
        if paragraph.strip()
    ]
    text = textwrap.indent("\n\n".join(wrapped), margin).lstrip()
    return margin + block_string(f"{text}\n{margin}" if "\n" in text else text)


def _wrap(line: str, width: int) -> str:
    return textwrap.fill(
        " ".join(line.split()),
        width,
        subsequent_indent="  " if line.startswith("- ") else "",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _escape(text: str) -> str:
    return "".join(
        character
        if character == "\n" or (character.isprintable() and character != "\\")
        else ascii(character)[1:-1]
        for character in text
    )


def bracketed(head: str, items: Iterable[str], tail: str, indent: int = 0) -> str:
    """`head`, the items and `tail`: on one line if they fit, else with an item to a line."""
    margin, listed = " " * indent, list(items)
    line = f"{margin}{head}{', '.join(listed)}{tail}"
    if not listed or (len(line) <= LINE_LENGTH and "\n" not in line):
        return line
    body = "".join(textwrap.indent(f"{item},\n", margin + "    ") for item in listed)
    return f"{margin}{head}\n{body}{margin}{tail}"
