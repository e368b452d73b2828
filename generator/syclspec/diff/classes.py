"""What a program can do with a class, by C++'s rules for the members that it does not declare."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum

from syclspec.cpp import CLASSES
from syclspec.diff.shapes import Shape, bare
from syclspec.model import Kind, Qualifier
from syclspec.model.facts import Category, Fact, FactKind, Guarantee, Predicate

_MAX_DEPTH = 64  # of classes that hold or derive from each other


class Ability(StrEnum):
    DEFAULT = "made without arguments"
    COPY = "copied"
    MOVE = "moved"
    COPY_ASSIGNMENT = "assigned a copy"
    MOVE_ASSIGNMENT = "assigned a temporary"


_COPIES = frozenset({Ability.COPY, Ability.COPY_ASSIGNMENT})
_MOVES = {Ability.MOVE: Ability.COPY, Ability.MOVE_ASSIGNMENT: Ability.COPY_ASSIGNMENT}
_ASSIGNMENTS = {Ability.COPY_ASSIGNMENT, Ability.MOVE_ASSIGNMENT}
_CATEGORIES = {
    Category.DEFAULT_CONSTRUCTIBLE: Ability.DEFAULT,
    Category.COPY_CONSTRUCTIBLE: Ability.COPY,
    Category.MOVE_CONSTRUCTIBLE: Ability.MOVE,
    Category.COPY_ASSIGNABLE: Ability.COPY_ASSIGNMENT,
    Category.MOVE_ASSIGNABLE: Ability.MOVE_ASSIGNMENT,
}
_STANDARD_LACKS = {
    **dict.fromkeys(("std::unique_ptr", "std::future", "std::promise", "std::thread"), _COPIES),
    **dict.fromkeys(("std::mutex", "std::atomic"), _COPIES.union(_MOVES)),
}


class Classes:
    """The classes of one revision. `facts` are by the id of their declaration."""

    def __init__(self, shapes: Iterable[Shape], facts: Mapping[str, Sequence[Fact]]) -> None:
        self._facts = facts
        self.by_id: dict[str, Shape] = {}
        self._by_name: dict[str, Shape] = {}
        self._members: dict[str, list[Shape]] = defaultdict(list)
        self._lacks: dict[str, set[Ability]] = {}
        for shape in shapes:
            if shape.declaration.kind in CLASSES:
                self.by_id[shape.declaration.id] = shape
                self._by_name.setdefault(shape.family[0], shape)
            if shape.declaration.parent:
                self._members[shape.declaration.parent].append(shape)

    def members(self, shape: Shape, kind: Kind) -> list[Shape]:
        members = self._members.get(shape.declaration.id, ())
        return [each for each in members if each.declaration.kind is kind]

    def ancestors(self, shape: Shape) -> list[str]:
        """Its bases at any depth, the nearest first."""
        found = sorted(shape.bases)
        for base in found:
            if (own := self._own(base)) and len(found) < _MAX_DEPTH:
                found += sorted(own.bases.difference(found))
        return found

    def lacks(self, shape: Shape, depth: int = 0) -> set[Ability]:
        id_ = shape.declaration.id
        if id_ not in self._lacks and depth < _MAX_DEPTH:
            self._lacks[id_] = set()  # a spec may derive a class from itself
            self._lacks[id_] = self._lacks_by_members(shape, depth) | set(self._denied(shape))
        return self._lacks.get(id_, set())

    def can_copy(self, type_: str) -> bool:
        own = self._own(type_)
        lacks = self.lacks(own) if own else _STANDARD_LACKS.get(type_.partition("<")[0], ())
        return type_.endswith(("*", "&")) or Ability.COPY not in lacks

    def is_aggregate(self, shape: Shape) -> bool:
        return not self.members(shape, Kind.CONSTRUCTOR) and not any(
            Qualifier.VIRTUAL in each.declaration.qualifiers
            for each in self._members.get(shape.declaration.id, ())
        )

    def converts_implicitly(self, shape: Shape) -> bool:
        """Whether a constructor makes one from an object of another type."""
        return any(
            each.parameters
            and all(slot.default for slot in each.parameters[1:])
            and not abilities_of(each) - {Ability.DEFAULT}
            and {Qualifier.EXPLICIT, Qualifier.DELETED}.isdisjoint(each.declaration.qualifiers)
            for each in self.members(shape, Kind.CONSTRUCTOR)
        )

    def _own(self, type_: str) -> Shape | None:
        return self._by_name.get(type_.partition("<")[0])

    def _lacks_by_members(self, shape: Shape, depth: int) -> set[Ability]:
        declared: dict[Ability, Sequence[Qualifier]] = {
            ability: member.declaration.qualifiers
            for member in self._members.get(shape.declaration.id, ())
            for ability in abilities_of(member)
        }
        by_parts = set(self._lacked_by_parts(shape, depth))
        lacks = {
            ability
            for ability, qualifiers in declared.items()
            if Qualifier.DELETED in qualifiers
            or (Qualifier.DEFAULTED in qualifiers and ability in by_parts)
        }
        implicit = set(Ability) - declared.keys()
        lacks |= implicit & by_parts
        if self.members(shape, Kind.CONSTRUCTOR):
            lacks |= implicit & {Ability.DEFAULT}
        if not _MOVES.keys().isdisjoint(declared):
            lacks |= implicit & _COPIES
        if declared.keys() - {Ability.DEFAULT} or self.members(shape, Kind.DESTRUCTOR):
            # There is no implicit move, so a copy has to serve.
            lacks |= {move for move, copy in _MOVES.items() if move in implicit and copy in lacks}
        return lacks

    def _lacked_by_parts(self, shape: Shape, depth: int) -> Iterator[Ability]:
        parts = [(base, False) for base in shape.bases]
        parts += [(f.type or "", f.value is not None) for f in self.members(shape, Kind.FIELD)]
        for type_, is_initialised in parts:
            own = None if type_.endswith(("*", "&")) else self._own(bare(type_))
            lacks = set(self.lacks(own, depth + 1) if own else ())
            if type_.endswith("&"):
                lacks |= {Ability.DEFAULT, *_ASSIGNMENTS}
            elif not type_.endswith("*"):
                lacks |= _STANDARD_LACKS.get(bare(type_).partition("<")[0], set())
                lacks |= _ASSIGNMENTS if type_.startswith("const ") else set()
            yield from lacks - {Ability.DEFAULT} if is_initialised else lacks

    def _denied(self, shape: Shape) -> Iterator[Ability]:
        """What the spec's sentences deny it."""
        for fact in self._facts.get(shape.declaration.id, ()):
            if fact.guarantee is Guarantee.NOT_CONSTRUCTIBLE:
                yield Ability.DEFAULT
            elif fact.kind is FactKind.GUARANTEE and (whole := fact.condition):
                for part in whole.parts if whole.predicate is Predicate.ALL else (whole,):
                    denied = part.parts[0].category if part.predicate is Predicate.NOT else None
                    yield from [_CATEGORIES[denied]] if denied in _CATEGORIES else []


def abilities_of(member: Shape) -> set[Ability]:
    """Those that this constructor or assignment operator is for."""
    is_constructor = member.declaration.kind is Kind.CONSTRUCTOR
    slots = member.parameters
    found = set()
    if is_constructor and all(slot.default or slot.pack for slot in slots):
        found.add(Ability.DEFAULT)
    if not slots or bare(slots[0].type) != member.family[0].rpartition("::")[0]:
        return found
    moves = slots[0].type.endswith("&&")
    if is_constructor and all(slot.default for slot in slots[1:]):
        found.add(Ability.MOVE if moves else Ability.COPY)
    elif member.declaration.name == "operator=":
        found.add(Ability.MOVE_ASSIGNMENT if moves else Ability.COPY_ASSIGNMENT)
    return found
