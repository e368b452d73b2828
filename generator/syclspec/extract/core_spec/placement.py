"""Entering the core specification's declarations, and joining each description to its own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from syclspec.cpp import CLASSES, FUNCTIONS, identifiers
from syclspec.cpp.entities import Entity
from syclspec.extract.core_spec.chapters import backend_of
from syclspec.extract.core_spec.placeholders import for_class, substituted
from syclspec.extract.draft import Draft
from syclspec.extract.items import Item, NameRow, Snippet
from syclspec.extract.locations import Owner, located, mention_of
from syclspec.extract.registry import Record, nearest_overload, overload_key, shape
from syclspec.extract.sections import Place
from syclspec.model.declarations import UNSPECIFIED, Kind, Qualifier

_TYPES = CLASSES | {Kind.ENUM}
_NAME_IN_CODE = re.compile(r"`(?:sycl::)?((?:\w+::)*\w+)")
_CLASS = re.compile(r"^(\w+) class$")
_TITLE = re.compile(r"`(?:([a-z][\w:]+) (?:con|de)structors?|([\w:]+)::[^:]+)`")
_SAYS_MEMBER = re.compile(r"(?<!non-)\bmember|constructor|hidden friend", re.IGNORECASE)


class CorePlacer:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._registry = draft.registry
        self._classes: dict[Place, list[Record]] = defaultdict(list)  # shown in each section
        self._common: dict[Place, str] = {}  # the name that stands for each of a section's classes

    def enter(
        self, snippet: Snippet, entity: Entity, scope: str, parent: Record | None = None
    ) -> None:
        """Add a declaration and its members, or note that they are stated again."""
        name = entity.declaration.name
        if entity.hidden or name.startswith("__"):
            if entity.declaration.kind in _TYPES | {Kind.ALIAS}:
                self._draft.hidden[name] = UNSPECIFIED
            return
        arguments = entity.declaration.specialization
        if arguments is not None and (name in self._draft.hidden or UNSPECIFIED in arguments):
            return
        declaration = located(snippet, entity, scope, "code", "this spec" if parent else None)
        same = self._same(entity, scope, parent)
        if declaration.kind in FUNCTIONS:
            same = [r for r in same if r.shape == shape(declaration) and not _is_twin(r, snippet)]
        record = same[0] if same else self._registry.add(declaration, snippet, parent)
        is_definition = Qualifier.INCOMPLETE not in declaration.qualifiers
        was_only_named = Qualifier.INCOMPLETE in record.declaration.qualifiers or (
            declaration.kind in CLASSES and entity.members and not record.members
        )
        if same and is_definition and was_only_named:
            record.declaration, record.item = declaration, snippet
        elif same and is_definition and not entity.members:
            record.restatements.append(declaration)
        if declaration.kind in CLASSES and record not in self._classes[snippet.place]:
            self._classes[snippet.place].append(record)
        self._registry.mentions[snippet].append(mention_of(snippet, entity, record, bool(parent)))
        for member in entity.members:
            self.enter(snippet, member, declaration.qualified_name, record)

    def enter_common(self, snippet: Snippet, entity: Entity, names: Sequence[str]) -> None:
        """The members of `class T`, in each class that it stands for."""
        placeholder = self._common[snippet.place] = entity.declaration.name
        classes = (self._registry.find_type(f"sycl::{name}") for name in names)
        for owner in filter(None, classes):
            self._classes[snippet.place].append(owner)
            for member in entity.members:
                own = for_class(member, placeholder, owner.declaration.name)
                if not self._same(own, owner.declaration.qualified_name, owner):
                    self.enter(snippet, own, owner.declaration.qualified_name, owner)

    def join_member(self, snippet: Snippet, entity: Entity) -> bool:
        """Whether this repeats a member exactly. Those go first, so that no other takes it."""
        named, scope = self._named_scope(snippet, entity)
        if scope or snippet.place in self._common:
            return False
        owners = named or self.classes_near(snippet)
        scopes = [(owner.declaration.qualified_name, owner) for owner in owners]
        return self._join_exactly(snippet, entity, scopes)

    def place_bare(self, snippet: Snippet, entity: Entity, namespace: str) -> None:
        """Code without a class or a namespace, which mostly repeats a synopsis to describe it."""
        if scope := self._draft.errata.scope_of(entity.declaration.name, entity):
            self.enter(snippet, entity, scope, self._registry.find_type(scope))
            return
        named, scope = self._named_scope(snippet, entity)
        if placeholder := self._common.get(snippet.place):
            for owner in self._classes[snippet.place]:
                own = for_class(entity, placeholder, owner.declaration.name)
                for record in self._same(own, owner.declaration.qualified_name, owner)[:1]:
                    self._describe(snippet, own, record)
            if not self._registry.find(f"{namespace}::{entity.declaration.name}"):
                return
        if scope is None and self._join(snippet, entity, named or self.classes_near(snippet)):
            return
        if self._join(snippet, entity, [], scope or namespace):
            return
        if (
            scope is None
            and not named
            and (lister := self._awaiting_description(entity, snippet.position))
        ):
            self._join(snippet, entity, [lister])
        elif not _is_member(snippet, entity):
            self.enter(snippet, entity, scope or namespace)
        elif named and entity.declaration.kind is not Kind.VARIABLE:
            if "friend" in snippet.column_heading:
                qualifiers = dict.fromkeys((*entity.declaration.qualifiers, Qualifier.FRIEND))
                entity.declaration = replace(entity.declaration, qualifiers=tuple(qualifiers))
            self.enter(snippet, entity, named[0].declaration.qualified_name, named[0])

    def _awaiting_description(self, entity: Entity, position: int) -> Record | None:
        """The one class, shown in another section, that lists this and has not described it."""
        same = self._registry.same(entity.declaration, position, None)
        owners = [r.parent for r in same if not r.described and r.position < position]
        return owners[0] if len(owners) == 1 else None

    def _named_scope(self, snippet: Snippet, entity: Entity) -> tuple[list[Record], str | None]:
        """The classes, or else the namespace, that the code or its title names."""
        path = "::".join(entity.qualifier)
        if not path and (title := _TITLE.fullmatch(snippet.title)):
            path = title[1] or title[2]
        if path:
            scope = path if path.partition("::")[0] in ("sycl", "std") else f"sycl::{path}"
            classes = self._classes_named(scope)
            return classes, None if classes else scope
        names = _NAME_IN_CODE.findall(snippet.title)
        classes = [each for name in names for each in self._classes_named(f"sycl::{name}")]
        near = self.classes_near(snippet)
        return [each for each in classes if each in near] or classes, None

    def _classes_named(self, qualified_name: str) -> list[Record]:
        return [r for r in self._registry.find(qualified_name) if r.declaration.kind in CLASSES]

    def classes_near(self, item: Snippet | NameRow) -> list[Record]:
        """Those shown in the item's section, or else in the nearest one around it."""
        for place in item.place.outwards()[:-2]:
            if self._classes.get(place):
                return self._classes[place]
            if "common" in item.place.heading.lower() and (shown := self._within(place, item)):
                return shown
            names = _NAME_IN_CODE.findall(place.heading) or _CLASS.findall(place.heading.lower())
            if named := [r for name in names for r in self._classes_named(f"sycl::{name}")]:
                return named
        return []

    def _within(self, section: Place, item: Snippet | NameRow) -> list[Record]:
        """The classes above a subsection on common members. Specialisations count only if they
        are shown beside it, since those further down have such a subsection of their own."""
        return [
            record
            for place, records in self._classes.items()
            if section is not item.place and section in place.outwards()
            for record in records
            if record.position < item.position
            if record.declaration.specialization is None or place.parent is item.place.parent
        ]

    def _join(
        self, snippet: Snippet, entity: Entity, owners: Sequence[Record], namespace: str = ""
    ) -> bool:
        """Tie a description to what it repeats in these classes, or in the namespace.

        One that is spelt differently goes only to a declaration that has no description yet."""
        scopes: list[tuple[str, Record | None]] = [(namespace, None)] if namespace else []
        scopes += [(owner.declaration.qualified_name, owner) for owner in owners]
        if self._join_exactly(snippet, entity, scopes):
            return True
        is_declared, backend = False, backend_of(snippet.place)
        for scope, owner in scopes:
            own = _in_terms_of(owner, entity)
            found = self._registry.find(f"{scope}::{entity.declaration.name}")
            alike = [r for r in found if r.parent is owner and not _is_twin(r, snippet)]
            waiting = [r for r in alike if not r.described and backend_of(r.item.place) == backend]
            same = [record for record in self._same(own, scope, owner) if record in waiting]
            if near := _nearest(own, same or waiting):
                self._describe(snippet, own, near)
            is_declared |= bool(alike)
        return is_declared

    def _join_exactly(
        self, snippet: Snippet, entity: Entity, scopes: Sequence[tuple[str, Record | None]]
    ) -> bool:
        joined = False
        for scope, owner in scopes:
            own = _in_terms_of(owner, entity)
            wanted = shape(own.declaration)
            same = [record for record in self._same(own, scope, owner) if record.shape == wanted]
            same.sort(key=lambda record: record.described)
            if same and not (owner is None and _is_twin(same[0], snippet)):
                self._describe(snippet, own, same[0])
                joined = True
        return joined

    def _describe(self, snippet: Snippet, entity: Entity, record: Record) -> None:
        original = record.declaration
        owner: Owner = "this spec" if record.parent else None
        declaration = located(snippet, entity, original.scope, "prose", owner)
        is_whole = Qualifier.INCOMPLETE not in declaration.qualifiers
        if declaration.kind is original.kind and is_whole:
            record.restatements.append(declaration)
        record.described = True
        self._registry.mentions[snippet].append(mention_of(snippet, entity, record, 0))

    def _same(self, entity: Entity, scope: str, parent: Record | None) -> list[Record]:
        key = overload_key(entity.declaration)
        found = self._registry.find(f"{scope}::{entity.declaration.name}")
        return [record for record in found if record.parent is parent and record.key == key]


def _is_twin(record: Record, snippet: Snippet) -> bool:
    """Whether a declaration like this record's must be another one, with other constraints: the
    record is from the same code, or it has a description of its own and is in no class synopsis."""
    item = record.item
    is_described = isinstance(item, Snippet) and (item.marked or item.is_described)
    return item is snippet or (record.parent is None and is_described and not _is_listing(item))


def _is_listing(item: Item) -> bool:
    return item.file.endswith(".h")


def _nearest(entity: Entity, records: list[Record]) -> Record | None:
    def shared(record: Record) -> int:
        pairs = zip(entity.declaration.parameters, record.declaration.parameters, strict=False)
        return sum(ours.type == theirs.type for ours, theirs in pairs)

    most = max(map(shared, records), default=0)
    return nearest_overload(entity.declaration, [r for r in records if shared(r) == most])


def _in_terms_of(owner: Record | None, entity: Entity) -> Entity:
    """A description of `box<T>` as it applies to `box<int>`."""
    if owner is None or not owner.declaration.specialization:
        return entity
    argument = owner.declaration.specialization[0]
    own = {each.name for each in owner.declaration.template_parameters or ()}
    types = (entity.declaration.type, *(each.type for each in entity.declaration.parameters))
    is_in_its_terms = "T" in own and ("T" not in identifiers(argument) or argument in types)
    return entity if is_in_its_terms else substituted(entity, {"T": argument})


def _is_member(snippet: Snippet, entity: Entity) -> bool:
    declaration = entity.declaration
    return (
        declaration.kind in {Kind.CONSTRUCTOR, Kind.DESTRUCTOR}
        or (declaration.kind is Kind.FUNCTION and Qualifier.CONST in declaration.qualifiers)
        or bool(_SAYS_MEMBER.search(f"{snippet.column_heading} {snippet.place.heading}"))
    )
