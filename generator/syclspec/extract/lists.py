"""A list of new names, as the table that it could have been."""

import re
from collections.abc import Iterator, Sequence

from syclspec.extract.items import Item, Name, NameRow, Prose

_SORTS = {
    "aspect": "aspects",
    "descriptor": "descriptors",
    "quer": "descriptors",
    "enumerator": "enumerators",
    "value": "enumerators",
    "propert": "properties",
    "macro": "macros",
}
_SORT = rf"({'|'.join(_SORTS)})(?:s|y|ies)?"
_PLACE = r"(?: (?:to|in|for|of) .*)?"
_ADJECTIVES = r"(?:(?!(?:to|in|for|of|on|with|about|if|that|whose) )[\w`-]+ ){0,5}"
_ANNOUNCEMENT = re.compile(
    rf"(?:\b(?:adds|(?:pre)?defines|introduces|gains)|^new) {_ADJECTIVES}{_SORT}{_PLACE}:$"
    rf"|^{_ADJECTIVES}{_SORT} (?:is|are) (?:also )?(?:new|added|introduced|defined){_PLACE}:$"
    rf"|\benum\w* (?:`+ )?(?:has|contains|provides) {_ADJECTIVES}{_SORT}:$"
)
_NAMESPACE = re.compile(r"`(?:::)?([\w:]+)` namespace|namespace `(?:::)?([\w:]+)`")
_ENTRY = re.compile(r"`((?:\w+::)*[A-Za-z_]\w*)(?: ?= ?([-\w:]+))?`")
RESULT_TYPE = re.compile(
    r"\b(?:return|result) type\b[^.`]{0,60}`([^`]+)`"
    r"|\breturns an? (?:(?:value|object) of type )?`([^`]+)`",
    re.IGNORECASE,
)


def listed_names(items: Sequence[Item]) -> Iterator[NameRow]:
    """A row for each entry that starts with a name, below "adds these aspects:" or the like."""
    lead, sort, scope = None, "", ""
    for item in items:
        if not isinstance(item, Prose):
            sort = ""
        elif not item.depth:
            lead, sentence = item, item.text.rpartition(". ")[2]
            sort = "" if item.label or item.describes or item.form == "note" else _sort(sentence)
            named = _NAMESPACE.search(sentence) if sort else None
            scope = f"{named[1] or named[2]}::" if named else ""
        elif lead and sort and item.depth == 1 and (entry := _ENTRY.match(item.text)):
            is_bare = "::" not in entry[1] and sort in {"descriptors", "properties"}
            result = RESULT_TYPE.search(item.text) if sort == "descriptors" else None
            yield NameRow(
                names=(Name(scope * is_bare + entry[1], "", None, entry[2], item.line),),
                column_heading=sort,
                type=result[1] or result[2] if result else None,
                lead=(lead,),
                place=item.place,
                file=item.file,
                line=item.line,
                position=item.position,
            )


def _sort(sentence: str) -> str:
    """The sort of names that a sentence announces as new, if it does."""
    words = re.sub(r"`[^`]*`", "`", sentence[-400:]).lower() if sentence.endswith(":") else ""
    match = _ANNOUNCEMENT.search(words)
    return _SORTS[match[match.lastindex or 0]] if match else ""
