"""The generic types of the built-in functions.

Late revisions declare templates, and constrain them by terms that are defined as lists of types.
Early ones declare functions of made-up types such as `genfloat`, which a table defines.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from syclspec.cpp import identifiers
from syclspec.cpp.entities import Entity
from syclspec.extract.core_spec.placeholders import substituted
from syclspec.extract.items import Item, NameRow, Prose
from syclspec.model.declarations import UNSPECIFIED, Kind
from syclspec.source import Line

_DEFINITION = re.compile(r"\b[Tt]erm ([a-z -]+ type) (?:to represent|represents) [\w ]*types:$")
_LISTED_TYPE = re.compile(r"`([^`]+)`(?:, where `N` is ([\d, or]+))?\.?$")
_ANY_SIZE = re.compile(r" ?\{ ?[nN] ?\}")
_SCALARS = re.compile(
    r"(signed |unsigned )?(char|short|int|long|long long)( int)?|half|float|double"
)


def spell_out_terms(items: Sequence[Item]) -> None:
    """In each clause, put the list of types where the term for it stands."""
    terms: dict[str, str] = {}
    for item in items:
        if not isinstance(item, Prose):
            continue
        if definition := _DEFINITION.search(item.text):
            entries = takewhile(_is_entry, items[item.position + 1 : item.position + 200])
            types = [each for entry in entries for each in _listed_types(entry)]
            terms[definition[1]] = "one of " + ", ".join(f"`{each}`" for each in types)
        elif " type" in item.text and (item.label or item.form == "item"):
            for term, meaning in terms.items():
                if term in item.text:
                    item.text = re.sub(
                        rf"\b(an?|the) {term}( as defined above)?", meaning, item.text
                    )


def _is_entry(item: Item) -> bool:
    return isinstance(item, Prose) and item.form == "item"


def _listed_types(entry: Item) -> list[str]:
    match = _LISTED_TYPE.match(entry.text) if isinstance(entry, Prose) else None
    if not match:
        return []
    sizes = re.findall(r"\d+", match[2] or "") or ["auto"]
    return list(dict.fromkeys(re.sub(r"\bN\b", size, match[1]) for size in sizes))


class GenericTypes:
    """The table of made-up types, if this revision has one."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._members: dict[str, list[str]] = {}
        for row, text in pairwise(items):
            is_row = isinstance(row, NameRow) and row.column_heading.startswith("Generic type")
            if is_row and isinstance(row, NameRow) and isinstance(text, Prose):
                self._members[row.names[0].text] = re.findall(r"`([^`]+)`", text.text)

    def with_sizes(self, lines: tuple[Line, ...]) -> tuple[Line, ...]:
        """`float4` for `float{n}`, at the same length so that columns stay true."""
        if not self._members:
            return lines
        return tuple(
            line._replace(text=_ANY_SIZE.sub(lambda size: "4".ljust(len(size[0])), line.text))
            for line in lines
        )

    def expand(self, entity: Entity) -> Iterator[Entity]:
        """One overload for each scalar of the first generic type, and for its `vec` of four."""
        declaration = entity.declaration
        if not self._members or declaration.kind is not Kind.FUNCTION:
            yield entity
            return
        written = " ".join(each.type for each in declaration.parameters)
        names = [name for name in identifiers(written) if self._is_generic(name)]
        results = [name for name in identifiers(declaration.type or "") if self._is_generic(name)]
        unspecified = dict.fromkeys((*names, *results), UNSPECIFIED)
        types = {name: self._types(name) for name in names}
        leading = max(types.values(), key=lambda each: any(map(_is_vector, each)), default=[])
        choices = [{name: _partner(each, types[name]) for name in names} for each in leading]
        complete = [chosen for chosen in choices if all(chosen.values())]
        for chosen in complete or [{}]:
            yield substituted(entity, unspecified | chosen)

    def _is_generic(self, name: str) -> bool:
        return (
            name in self._members
            or re.match(r"[isuv]?gen(int|float|geo|type|half)", name) is not None
        )

    def _types(self, name: str, seen: tuple[str, ...] = ()) -> list[str]:
        types = []
        is_open = name in seen or name.endswith("ptr")  # pointers come in many address spaces
        for member in () if is_open else self._members.get(name, ()):
            if _SCALARS.fullmatch(member):
                types.append(member)
            elif vector := re.fullmatch(r"((?!m)[a-z]+)(\{n\}|4)", member):
                types += [f"{vector[1]}4"] * ("longlong" not in member and member[:2] != "sc")
            else:
                types += self._types(member, (*seen, name))
        return list(dict.fromkeys(types))


def _partner(leader: str, types: list[str]) -> str:
    """The type that goes with another in one overload: of its shape, and if possible its element.

    Nothing, where several would do, since the specification does not say which."""
    shaped = [each for each in types if _is_vector(each) == _is_vector(leader)]
    shaped = shaped or [each for each in types if not _is_vector(each)]
    same = [each for each in shaped if each.rstrip("4") == leader.rstrip("4")] or shaped
    return same[0] if len(same) == 1 else ""


def _is_vector(type_: str) -> bool:
    return type_.endswith("4")
