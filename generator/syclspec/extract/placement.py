"""Entering the declarations of each synopsis under their scopes."""

import re
from dataclasses import replace

from syclspec.core import CORE_MEMBERS, core_type, has_vendor_prefix, is_core_type
from syclspec.cpp import CLASSES, FUNCTIONS, with_names_replaced
from syclspec.cpp.entities import Entity
from syclspec.extract.errata import Errata
from syclspec.extract.excerpts import is_excerpt, new_members
from syclspec.extract.families import is_operator_family, report_unlisted
from syclspec.extract.findings import Findings
from syclspec.extract.items import Snippet
from syclspec.extract.locations import Owner, located, mention_of, name_span
from syclspec.extract.registry import Appearance, Record, Registry, nearest_overload, shape
from syclspec.extract.roles import is_made_up
from syclspec.extract.scopes import Scopes, absolute, is_member_operator
from syclspec.model.declarations import (
    UNSPECIFIED,
    Declaration,
    Kind,
    Qualifier,
    ScopeSource,
    TemplateParameter,
)

_TYPES = CLASSES | {Kind.ENUM}
_EXPOSITION_NAME = re.compile(r"__\w+__\Z")
_NO_RESULT = {Kind.CONSTRUCTOR, Kind.DESTRUCTOR}


class Placer:
    """Scoped code is entered first, so that bare code can repeat what comes later in the text."""

    def __init__(
        self, registry: Registry, scopes: Scopes, errata: Errata, findings: Findings
    ) -> None:
        self.registry = registry
        self.scopes = scopes
        self.errata = errata
        self.findings = findings
        self.hidden: dict[str, Entity] = {}  # exposition-only names, with those of their members
        self.stand_ins: dict[str, set[str]] = {}  # a class like `__group__`, and its members

    def place_scoped(self, snippet: Snippet, entities: list[Entity]) -> list[Entity]:
        """Enter what has a namespace or is a core type, and give back the rest."""
        bare = []
        for entity in entities:
            declaration = entity.declaration
            core = core_type(declaration.name) if declaration.kind in _TYPES else None
            if declaration.kind is Kind.MACRO:
                self.enter(snippet, entity, "", "code")
            elif scope := self.errata.scope_of(declaration.name, entity):
                self.enter(snippet, entity, scope, "erratum")
            elif entity.namespace and not (entity.qualifier or self._is_member(snippet, entity)):
                self.enter(snippet, entity, "::".join(absolute(entity.namespace)), "code")
            elif core and not entity.qualifier and entity.members:
                self.enter(snippet, entity, core.rpartition("::")[0], "code")
            else:
                bare.append(entity)
        return bare

    def _is_member(self, snippet: Snippet, entity: Entity) -> bool:
        """Whether this repeats a class's `const` member, with the namespace but not the class."""
        declaration = entity.declaration
        return Qualifier.CONST in declaration.qualifiers and any(
            record.declaration.kind is Kind.METHOD
            for record in self.registry.alike(declaration, snippet.position)
        )

    def place_bare(self, pending: list[tuple[Snippet, Entity]]) -> None:
        """Classes, then exact repetitions, and last those that only resemble a declaration."""
        pending.sort(key=lambda each: each[1].declaration.kind not in _TYPES)
        doubtful = [each for each in pending if not self._place(*each, guess=False)]
        for snippet, entity in doubtful:
            self._place(snippet, entity, guess=True)

    def _place(self, snippet: Snippet, entity: Entity, guess: bool) -> bool:
        declaration = entity.declaration
        if self._is_left_out(snippet, entity) or self._describes_stand_in(snippet, entity):
            return True
        scope, source = self._given_scope(snippet, entity)
        alike = self.registry.alike(declaration, snippet.position)
        if not alike and scope is None and declaration.name in self.hidden:
            return True
        if scope is None and alike:
            scope = self._hinted_scope(snippet, entity, alike)
        if scope is not None:
            found = self.registry.find(f"{scope}::{declaration.name}")
            alike = [record for record in alike if record.declaration.scope == scope] or found[:1]
        same = self.registry.same(declaration, snippet.position, scope)
        if len(same) > 1:
            wanted = shape(declaration)
            same.sort(key=lambda record: (record.described, record.shape != wanted))
        if same and not same[0].described and same[0].item is not snippet:
            self._restate(snippet, entity, same[0])
        elif alike and not guess:
            return False
        elif near := nearest_overload(
            declaration, [r for r in alike if _awaits_description(r, snippet)]
        ):
            self._restate(snippet, entity, near)
        elif scope is not None:
            self.enter(snippet, entity, scope, source)
        elif alike:
            sibling = (same or alike)[0].declaration
            source = "prose" if sibling.scope_source == "code" else sibling.scope_source
            self.enter(snippet, entity, sibling.scope, source)
        else:
            self._place_new(snippet, entity)
        return True

    def _hinted_scope(self, snippet: Snippet, entity: Entity, alike: list[Record]) -> str | None:
        """The class that the text is about, unless the code is plainly another's member."""
        hint = self.scopes.class_hint(snippet)
        if hint is None:
            return None
        declaration = entity.declaration
        wanted = shape(declaration)
        same = self.registry.same(declaration, snippet.position, None)
        exact = {r.declaration.scope for r in same if r.shape == wanted and not r.described}
        if self.registry.find(f"{hint.scope}::{declaration.name}"):
            return hint.scope if hint.certain or hint.scope in exact or not exact else None
        taken = all(record.described for record in alike)
        # `queue` and `handler` have members of one name that differ in their results.
        of_another = not exact and all(
            is_core_type(scope) for scope in (hint.scope, *(r.declaration.scope for r in alike))
        )
        is_new = (taken or of_another) and declaration.kind not in _NO_RESULT
        return hint.scope if hint.certain and is_new else None

    def _given_scope(self, snippet: Snippet, entity: Entity) -> tuple[str | None, ScopeSource]:
        position = snippet.position
        if entity.qualifier:
            parts = entity.qualifier
            if entity.namespace and parts[0] != "sycl":
                parts = (*entity.namespace, *parts)
            scope = self.scopes.resolve(parts, position)
            return scope or "::".join((self.scopes.assumed(position), *parts)), "code"
        scope = self.scopes.from_title(snippet, entity.declaration.name)
        if scope and entity.declaration.kind in _TYPES:
            scope = scope.removesuffix(f"::{entity.declaration.name}")
        return scope, "prose"

    def _place_new(self, snippet: Snippet, entity: Entity) -> None:
        declaration = entity.declaration
        if declaration.kind in _NO_RESULT:
            name = declaration.name.lstrip("~")
            scope = self.scopes.resolve([name], snippet.position)
            if scope is None and (spelt := self.scopes.spelt_scopes(name, snippet.position)):
                scope = f"{spelt[0]}::{name}"
            if scope:
                self.enter(snippet, entity, scope, "prose")
                return
        span = name_span(snippet, entity)
        scope = self.scopes.from_prose(snippet, declaration)
        if scope and not (declaration.kind in _TYPES and is_core_type(scope)):
            self.enter(snippet, entity, scope, "prose")
            return
        scope = None if declaration.kind in _TYPES else self.scopes.foreign_class(snippet)
        if scope is None and is_member_operator(declaration):
            message = f"`{declaration.name}` must be a member, and the spec names no class for it."
            self.findings.unread(span, declaration.name, message, "Show it within its class.")
            return
        scope = scope or self.scopes.assumed(snippet.position)
        if self.enter(snippet, entity, scope, "assumed"):
            self.findings.scope_assumed(span, declaration.name, scope)

    def _describes_stand_in(self, snippet: Snippet, entity: Entity) -> bool:
        """A member of `__group__` is described once for every class that has all its members."""
        title = re.search(r"(__\w+__)::", snippet.title)
        members = self.stand_ins.get(title[1]) if title else None
        for record in self.registry.alike(entity.declaration, snippet.position) if members else ():
            siblings = record.parent.members if record.parent else []
            if members and members <= {sibling.declaration.name for sibling in siblings}:
                self.registry.mentions[snippet].append(Appearance(record, callouts=entity.callouts))
        return members is not None

    def _is_left_out(self, snippet: Snippet, entity: Entity) -> bool:
        declaration = entity.declaration
        if is_operator_family(entity):
            report_unlisted(snippet, entity, self.findings)
            return True
        if declaration.specialization is not None and declaration.name in self.hidden:
            return True
        if _EXPOSITION_NAME.match(declaration.name) and entity.members:
            self.stand_ins[declaration.name] = {each.declaration.name for each in entity.members}
        elif not (entity.hidden or "detail" in entity.namespace or declaration.name[:2] == "__"):
            return is_made_up(entity) and not snippet.is_described
        self.hidden.update((inner.declaration.name, inner) for inner in entity.walk())
        return True

    def enter(
        self,
        snippet: Snippet,
        entity: Entity,
        scope: str,
        source: ScopeSource,
        parent: Record | None = None,
        outer: tuple[TemplateParameter, ...] = (),
    ) -> bool:
        """Add a declaration and its members, or note that they are stated again."""
        if self._is_left_out(snippet, entity):
            return False
        self._supply_result(snippet, entity, scope)
        depth = parent is not None
        parent = parent or self.registry.find_type(scope)
        owner = self._owner(scope, parent, entity.declaration)
        is_namespace = bool(entity.namespace) and scope == "::".join(absolute(entity.namespace))
        if owner == "another" and is_namespace and not is_core_type(scope):
            owner = None
        if parent:
            entity.declaration = _in_the_names_of(parent.declaration, entity.declaration)
        outer = outer or entity.declaration.scope_template_parameters
        declaration = located(snippet, entity, scope, source, owner, outer)
        if parent is None and is_excerpt(declaration, entity):
            templates = declaration.template_parameters or ()
            for member in new_members(entity):
                self.enter(snippet, member, declaration.qualified_name, source, None, templates)
            return True
        if not self._has_result(snippet, entity, scope):
            return False
        constraints = "" if depth else _constraints(snippet, entity)
        record = self._repeated(declaration, snippet, parent, constraints)
        if record is None:
            record = self.registry.add(declaration, snippet, parent)
        elif Qualifier.INCOMPLETE in record.declaration.qualifiers and entity.members:
            record.declaration = _completed(declaration, record.declaration)
        elif Qualifier.INCOMPLETE not in declaration.qualifiers:
            _rename_in_members(entity, record.declaration)
            record.restatements.append(declaration)
            record.described |= snippet.is_described
        record.constraints = record.constraints or constraints
        self.registry.mentions[snippet].append(mention_of(snippet, entity, record, depth))
        for member in entity.members:
            self.enter(snippet, member, declaration.qualified_name, source, record)
        return True

    def _owner(self, scope: str, parent: Record | None, member: Declaration) -> Owner:
        if parent:
            return "this spec"
        is_class = scope in self.scopes.foreign_classes or _is_class_name(scope, member)
        return "another" if is_class else None

    def _supply_result(self, snippet: Snippet, entity: Entity, scope: str) -> None:
        """What has a method's name is no misspelt constructor of a core class."""
        declaration, name = entity.declaration, entity.declaration.name
        is_method = has_vendor_prefix(name) or name in CORE_MEMBERS.get(scope, ())
        if declaration.kind is Kind.CONSTRUCTOR and is_method and is_core_type(scope):
            self._has_result(snippet, entity, scope)
            entity.declaration = replace(declaration, kind=Kind.FUNCTION, type=UNSPECIFIED)

    def _has_result(self, snippet: Snippet, entity: Entity, scope: str) -> bool:
        declaration = entity.declaration
        owner = scope.rpartition("::")[2]
        if declaration.kind not in _NO_RESULT or declaration.name.lstrip("~") == owner:
            return True
        message = f"`{declaration.name}` has no return type, and is no constructor of `{owner}`."
        span = name_span(snippet, entity)
        self.findings.unread(span, declaration.name, message, "Give it one, or correct its name.")
        return False

    def _repeated(
        self,
        declaration: Declaration,
        snippet: Snippet,
        parent: Record | None,
        constraints: str,
    ) -> Record | None:
        same = self.registry.same(declaration, snippet.position, declaration.scope)
        same = [record for record in same if record.parent is parent]
        # One signature under other constraints is another overload.
        same = [r for r in same if not constraints or r.constraints in ("", constraints)]
        wanted = shape(declaration) if same else None
        for record in same:
            # Side by side, `Compare` against `Sorter` means that their constraints differ.
            is_twin = record.item is snippet and _template_names(
                record.declaration
            ) != _template_names(declaration)
            if declaration.kind not in FUNCTIONS or (record.shape == wanted and not is_twin):
                return record
        is_template = declaration.template_parameters is not None
        return next((r for r in same if not is_template or _awaits_description(r, snippet)), None)

    def _restate(self, snippet: Snippet, entity: Entity, record: Record) -> None:
        original = record.declaration
        declaration = located(
            snippet,
            entity,
            original.scope,
            "prose",
            self._owner(original.scope, record.parent, entity.declaration),
            original.scope_template_parameters,
        )
        if original.kind in _TYPES and entity.members:
            self.enter(snippet, entity, original.scope, "prose")
            return
        # Neither a call that heads a row nor `struct s;` says anything that could disagree.
        if declaration.kind is original.kind and Qualifier.INCOMPLETE not in declaration.qualifiers:
            record.restatements.append(declaration)
        record.described |= snippet.is_described
        record.constraints = record.constraints or _constraints(snippet, entity)
        self.registry.mentions[snippet].append(mention_of(snippet, entity, record, 0))


def _constraints(snippet: Snippet, entity: Entity) -> str:
    return snippet.constraints(entity.callouts) if entity.declaration.kind in FUNCTIONS else ""


def _is_class_name(scope: str, member: Declaration) -> bool:
    """Whether a scope that this spec does not declare is a class or an enum."""
    if is_core_type(scope) or member.kind in {Kind.ENUMERATOR, *_NO_RESULT}:
        return True
    return member.kind is Kind.FUNCTION and (
        Qualifier.CONST in member.qualifiers
        or (has_vendor_prefix(member.name) and scope.count("::") == 1)
    )


def _template_names(declaration: Declaration) -> list[str | None]:
    return [parameter.name for parameter in declaration.template_parameters or ()]


def _rename_in_members(again: Entity, first: Declaration) -> None:
    """A class template that is shown twice may name its parameters differently."""
    theirs, ours = _template_names(again.declaration), _template_names(first)
    pairs = zip(theirs, ours, strict=True) if len(theirs) == len(ours) else ()
    renames = {old: new for old, new in pairs if old and new and old != new}
    for member in again.walk()[1:] if renames else ():
        member.declaration = with_names_replaced(member.declaration, renames)


def _in_the_names_of(owner: Declaration, member: Declaration) -> Declaration:
    """A member that is shown outside its class template names the class's parameters anew."""
    if not member.scope_template_parameters:
        return member
    pairs = zip(member.scope_template_parameters, _template_names(owner), strict=False)
    renames = {old.name: new for old, new in pairs if old.name and new}
    return replace(with_names_replaced(member, renames), scope_template_parameters=())


def _awaits_description(record: Record, snippet: Snippet) -> bool:
    """Whether this is from a list of declarations that the snippet may be taking one by one."""
    return not record.described and record.item is not snippet and snippet.is_described


def _completed(definition: Declaration, forward: Declaration) -> Declaration:
    """A class's definition, with the default template arguments of its earlier declaration."""
    mine, theirs = definition.template_parameters, forward.template_parameters
    if not mine or not theirs or len(mine) != len(theirs):
        return definition
    merged = (replace(a, default=a.default or b.default) for a, b in zip(mine, theirs, strict=True))
    return replace(definition, template_parameters=tuple(merged))
