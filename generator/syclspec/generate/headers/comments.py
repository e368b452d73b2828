"""A spec's prose as comments that stay text, for the compiler and for Doxygen."""

import re
import textwrap
from collections.abc import Iterable

from syclspec.model import Requirement

_COMMANDS = {
    "returns": "@returns",
    "preconditions": "@pre",
    "postconditions": "@post",
    "remarks": "@remark",
}
_UNLABELLED = ("description", "effects")
_CODE = re.compile(r"(`[^`\n]+`)")
_ITEM = re.compile(r"(?P<code>`[^`\n]+`)|(?:(?<=[:;,.`])|(?<= and)|(?<= or)) (?=- )")
_SPECIAL = re.compile(r"[\\@&$#<>%]")
_PAIRS = re.compile(r"\*(?=/)|/(?=\*)|!(?=\[)|~(?=~)")  # comments, images and fences
_UNSAFE_IN_CODE = re.compile(r"[\\@'$]|\*/|/\*")
# Doxygen shows nothing for this. It keeps apart what a compiler would read as one.
_JOINER = "&zwj;"


def documentation(requirements: Iterable[Requirement], width: int) -> list[str]:
    """What a declaration does, then its other clauses in the spec's order."""
    blocks = []
    for each in sorted(requirements, key=lambda each: each.kind not in _UNLABELLED):
        if each.kind in _UNLABELLED:
            blocks.append(doxygen(each.text, width))
        elif each.kind in _COMMANDS:
            blocks.append(doxygen(each.text, width, _COMMANDS[each.kind]))
        else:
            blocks.append(
                doxygen(each.kind.capitalize(), width, "@par") + doxygen(each.text, width)
            )
    return [line for block in blocks if block for line in ("///", *block)][1:]


def doxygen(text: str, width: int, command: str = "") -> list[str]:
    lines: list[str] = []
    for paragraph in filter(str.strip, _paragraphs(text)):
        escaped = "".join(
            _code(part) if index % 2 else _escaped(part)
            for index, part in enumerate(_CODE.split(one_line(paragraph)))
        )
        is_item = escaped.startswith("- ")
        if command and not lines:
            lines, escaped = ([command], escaped) if is_item else ([], f"{command} {escaped}")
        lines += textwrap.wrap(
            escaped,
            width - 4,
            subsequent_indent="  " * is_item,
            break_long_words=False,
            break_on_hyphens=False,
        )
    # A backslash at the end, also as a trigraph, would pull the next line into the comment.
    return ["/// " + line + _JOINER * line.endswith(("\\", "??/")) for line in lines]


def note(text: str, width: int) -> list[str]:
    """A plain comment for the implementer."""
    lines = textwrap.wrap(
        f"TODO(implementer): {one_line(text)}",
        width - 3,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return ["// " + line + "." * line.endswith(("\\", "??/")) for line in lines]


def _escaped(text: str) -> str:
    return _PAIRS.sub(rf"\g<0>{_JOINER}", _SPECIAL.sub(r"\\\g<0>", text.replace("`", "'")))


def _code(span: str) -> str:
    """Backticks do not hide everything from Doxygen."""
    return f"<tt>{_escaped(span[1:-1])}</tt>" if _UNSAFE_IN_CODE.search(span) else span


def _paragraphs(text: str) -> list[str]:
    """The lines of the text, with a line for each item of a list that it has run together."""
    if text.startswith("- ") or ": - " in text:
        text = _ITEM.sub(lambda found: found["code"] or "\n", text)
    return text.split("\n")


def one_line(text: str) -> str:
    """Without line breaks, control characters and marks that change the writing direction."""
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
