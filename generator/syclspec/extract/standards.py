"""The C++ standard from which a declaration is given, where prose says so and no `#if` does."""

import re
from dataclasses import replace

from syclspec.extract.items import Boundary, Item, Prose
from syclspec.extract.registry import Appearance, Registry
from syclspec.extract.versions import subjects_of_remark

_STANDARD = r"C\+\+ ?(20|23|26)"
_FROM_STANDARD = re.compile(
    rf"\bMinimum C\+\+ (?:version|standard):? {_STANDARD}"
    r"|\b(?:available|declared|defined|provided|present|supported)(?: only)? (?:\w+ ){0,7}?"
    rf"(?:in|with|from|since|for|as|under|using|supports?) {_STANDARD}"
    rf"|\b(?:[Rr]equires?|[Nn]eeds?)(?: at least)? {_STANDARD}",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(not|no longer|future|would|could|might|similar|like)\b|`std::[^`]*` (is|are)"
)


def apply_standards(items: list[Item], registry: Registry) -> None:
    above: list[Appearance] = []
    waiting = 0  # a standard that was announced for the next synopsis
    for item in items:
        if isinstance(item, Boundary):
            above, waiting = [], waiting if item.kind in ("table", "row") else 0
        elif isinstance(item, Prose) and item.form != "note" and (standard := _stated(item)):
            subjects = subjects_of_remark(item, above, registry)
            for record in subjects:
                _raise(Appearance(record), standard)
            waiting = 0 if subjects else standard
        elif mentions := registry.mentions.get(item):
            above = mentions
            for mention in mentions:
                _raise(mention, waiting)
            waiting = 0


def _stated(prose: Prose) -> int:
    text = f"Minimum C++ version {prose.text}" if prose.label == "" else prose.text
    for sentence in text.split(". ") if "C++" in text else ():
        if (match := _FROM_STANDARD.search(sentence)) and not _DENIED.search(sentence):
            return int(match[match.lastindex or 0])
    return 0


def _raise(mention: Appearance, standard: int) -> None:
    record = mention.record
    if record.declaration.standard < standard:
        record.declaration = replace(record.declaration, standard=standard)
        for member in record.members:
            _raise(Appearance(member), standard)
