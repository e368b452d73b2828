"""The declarations found so far, and whether a further one is new or says the same again."""

from bisect import bisect_right, insort
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    constraints,
    namespaces_agree,
    short_parameter,
    short_type,
    template_renames,
)
from syclspec.extract.items import Item, Snippet
from syclspec.model.declarations import Declaration, Kind, Qualifier
from syclspec.model.facts import Fact

_TELL_APART = (Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE)
# How many like-named declarations on each side are weighed, which keeps the work linear.
_NEIGHBOURS = 24


@dataclass(kw_only=True, eq=False)
class Record:
    """A declaration while the rest of the spec is still being read."""

    declaration: Declaration
    item: Item
    parent: "Record | None" = None
    members: list["Record"] = field(default_factory=list)
    restatements: list[Declaration] = field(default_factory=list)
    described: bool = False  # spelt out next to a description
    constraints: str = ""  # the words of its Constraints clauses
    facts: list[Fact] = field(default_factory=list)  # those that its place in the spec gives

    @property
    def position(self) -> int:
        return self.item.position

    @cached_property
    def key(self) -> tuple[object, ...]:
        return overload_key(self.declaration)

    @cached_property
    def shape(self) -> tuple[object, ...]:
        return shape(self.declaration)


@dataclass(frozen=True, slots=True)
class Appearance:
    """One appearance of a declaration in code or in a row of names."""

    record: Record
    depth: int = 0  # 1 within a class of this spec, as written there
    callouts: tuple[str, ...] = ()
    comment: str = ""
    comment_line: int = 0


def overload_key(declaration: Declaration) -> tuple[object, ...]:
    """Equal for two spellings of one declaration, whatever their scope."""
    renames = _own_renames(declaration)
    arguments = declaration.specialization
    return (
        declaration.name,
        _family(declaration.kind),
        arguments and tuple(short_type(argument, renames) for argument in arguments),
        tuple((short_parameter(each.type, renames), each.pack) for each in declaration.parameters),
        tuple(qualifier for qualifier in _TELL_APART if qualifier in declaration.qualifiers),
    )


def shape(declaration: Declaration) -> tuple[object, ...]:
    """What tells apart overloads that have the same parameters."""
    templates = declaration.template_parameters or ()
    renames = _own_renames(declaration)
    kinds = tuple((short_type(each.type, renames), each.pack) for each in templates)
    is_static = Qualifier.STATIC in declaration.qualifiers
    limits = tuple(short_type(each, renames) for each in constraints(declaration))
    return kinds, is_static, short_type(declaration.type or "", renames), limits


def _own_renames(declaration: Declaration) -> dict[str, str]:
    """Not those of the class, which a bare member does not repeat."""
    return {name: new for name, new in template_renames(declaration).items() if new[0] == "T"}


def _family(kind: Kind) -> str:
    if kind in FUNCTIONS:
        return "guide" if kind is Kind.DEDUCTION_GUIDE else "function"
    return "type" if kind in CLASSES or kind in {Kind.ENUM, Kind.ALIAS} else "value"


class Registry:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.mentions: dict[Item, list[Appearance]] = defaultdict(list)
        self._by_name: dict[str, list[Record]] = defaultdict(list)
        self._by_key: dict[tuple[object, ...], list[Record]] = defaultdict(list)
        self._by_qualified_name: dict[str, list[Record]] = defaultdict(list)
        self._by_scope_and_key: dict[tuple[object, ...], list[Record]] = defaultdict(list)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def add(self, declaration: Declaration, item: Item, parent: Record | None = None) -> Record:
        described = isinstance(item, Snippet) and item.is_described
        record = Record(declaration=declaration, item=item, parent=parent, described=described)
        key = record.key
        self.records.append(record)
        for index in (self._by_name[declaration.name], self._by_key[key]):
            insort(index, record, key=lambda each: each.position)
        self._by_qualified_name[declaration.qualified_name].append(record)
        self._by_scope_and_key[declaration.scope, key].append(record)
        if parent:
            parent.members.append(record)
        return record

    def find(self, qualified_name: str) -> list[Record]:
        return self._by_qualified_name.get(qualified_name, [])

    def find_type(self, qualified_name: str) -> Record | None:
        """A class or an enum; of a template, the primary one."""
        found = self.find(qualified_name)[:_NEIGHBOURS]
        return next((r for r in found if r.declaration.kind in CLASSES | {Kind.ENUM}), None)

    def named(self, name: str, position: int) -> list[Record]:
        """Those of this name in any scope: the nearest earlier ones first, then the later."""
        return _around(self._by_name.get(name, []), position)

    def alike(self, declaration: Declaration, position: int) -> list[Record]:
        """Those of this name and sort, in the same order."""
        family = _family(declaration.kind)
        nearby = self.named(declaration.name, position)
        return [record for record in nearby if _family(record.declaration.kind) == family]

    def same(self, declaration: Declaration, position: int, scope: str | None) -> list[Record]:
        """Those with these very parameters, in the scope if one is given."""
        key = overload_key(declaration)
        if scope is None:
            found = _around(self._by_key.get(key, []), position)
        else:
            found = self._by_scope_and_key.get((scope, key), [])[-2 * _NEIGHBOURS :]
        types = _types(declaration)
        return [r for r in found if all(map(namespaces_agree, types, _types(r.declaration)))]


def _types(declaration: Declaration) -> list[str]:
    return [*(declaration.specialization or ()), *(each.type for each in declaration.parameters)]


def nearest_overload(declaration: Declaration, records: list[Record]) -> Record | None:
    """The overload that a slightly different spelling is most like."""

    def likeness(record: Record) -> tuple[bool, int, bool]:
        pairs = list(zip(declaration.parameters, record.declaration.parameters, strict=False))
        score = sum(
            (a.name == b.name) + (short_parameter(a.type) == short_parameter(b.type))
            for a, b in pairs
        )
        deleted = {Qualifier.DELETED in d.qualifiers for d in (declaration, record.declaration)}
        as_many = len(declaration.parameters) == len(record.declaration.parameters)
        return as_many, score, len(deleted) == 1

    return max(records, key=likeness, default=None)


def _around(records: list[Record], position: int) -> list[Record]:
    middle = bisect_right(records, position, key=lambda record: record.position)
    earlier = records[max(middle - _NEIGHBOURS, 0) : middle]
    earlier.sort(key=lambda record: -record.position)
    return earlier + records[middle : middle + _NEIGHBOURS]
