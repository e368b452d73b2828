"""The labels that start clauses: `Returns:`, `Effects (1-2):`."""

import re
from typing import NamedTuple

LABELS = (
    "constraints",
    "mandates",
    "preconditions",
    "effects",
    "postconditions",
    "returns",
    "throws",
    "synchronization",
    "remarks",
    "complexity",
    "requires",
)
_SPELLINGS = {
    **{kind.removesuffix("s"): kind for kind in LABELS},
    "synchronisation": "synchronization",
    "pre-condition": "preconditions",
    "post-condition": "postconditions",
    "exception": "throws",
    "error condition": "throws",
    "return value": "returns",
    "description": "description",
    "minimum c++ version": "",  # labelled like a clause, but no requirement on behaviour
}
_NUMBERS = (
    r"\((?:overloads? )?\d[\da-z]?(?:[-\u2013,&() ]{1,5}(?:(?:and|to) \(?)?\d[\da-z]?){0,20}\)"
)
_LABEL = re.compile(
    rf"[._*]{{0,3}}(?P<label>{'|'.join(map(re.escape, _SPELLINGS))})s?[_*]{{0,2}}"
    rf"\s?(?:for )?(?:overloads? )?(?P<before>{_NUMBERS})?[_*]{{0,2}}\s?:{{1,2}}[_*]{{0,2}}"
    rf"(?!\w*::)\s*(?:(?P<after>{_NUMBERS}):?)?\s*",
    re.IGNORECASE,
)
_OVERLOADS = re.compile(
    rf"[_*]?(?:overloads?|constructors?|functions?) ?({_NUMBERS})", re.IGNORECASE
)
_NUMBER_FIRST = re.compile(rf"(?:{_NUMBERS}:?|\d\d?\.) ?(?=[A-Z_*])")
_RANGE = re.compile(r"(\d+)\)? ?(?:[-\u2013]|to) ?\(?(\d+)|(\d+[a-z]?)")


class Label(NamedTuple):
    kind: str
    overloads: tuple[str, ...]
    rest: str
    lasting: bool = False  # `(1) Effects:` gives its number to the clauses after it too


def read_label(text: str) -> Label | None:
    if number := _NUMBER_FIRST.match(text):
        label = read_label(text[number.end() :])
        return label and label._replace(overloads=_numbers(number[0]), lasting=True)
    match = _LABEL.match(text)
    if not match or ("::" in match[0] and not match[0][-1].isspace() and text != match[0]):
        return None
    numbers = _numbers(match["before"] or match["after"] or "")
    return Label(_SPELLINGS[match["label"].lower()], numbers, text[match.end() :])


def named_overloads(text: str) -> tuple[str, ...]:
    """("2",) for a heading or a sentence that starts with `Overload (2)`."""
    match = _OVERLOADS.match(text) or re.match(f"({_NUMBERS})", text)
    return _numbers(match[1]) if match else ()


def is_overload_heading(text: str) -> bool:
    """Whether a paragraph is no more than `Overloads (1) - (3):`."""
    match = _OVERLOADS.match(text)
    return match is not None and not text[match.end() :].strip(" :*_")


def _numbers(text: str) -> tuple[str, ...]:
    numbers: list[str] = []
    for first, last, single in _RANGE.findall(text):
        numbers += [single] if single else map(str, range(int(first), int(last) + 1))
    return tuple(numbers)


def cited_overloads(text: str) -> tuple[str, ...]:
    """Every number in brackets: ("7", "8") for "(7) and (8) are new"."""
    return tuple(number for found in re.findall(_NUMBERS, text) for number in _numbers(found))
