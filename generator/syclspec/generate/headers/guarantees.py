"""The declarations that a spec promises in words, such as those of common reference semantics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from syclspec.core import PLAIN_CORE_CLASSES
from syclspec.cpp import CLASSES, identifiers, tokenize
from syclspec.model import Declaration, Extension, Kind, Parameter, Qualifier
from syclspec.model.declarations import UNSPECIFIED
from syclspec.model.facts import Category, Condition, Fact, FactKind, Guarantee, Predicate
from syclspec.render.layout import property_owner, with_arguments

# The special member that each category is about, and how it takes its argument.
_SPECIAL_MEMBERS = {
    Category.COPY_CONSTRUCTIBLE: (Kind.CONSTRUCTOR, "const {}&"),
    Category.MOVE_CONSTRUCTIBLE: (Kind.CONSTRUCTOR, "{}&&"),
    Category.COPY_ASSIGNABLE: (Kind.METHOD, "const {}&"),
    Category.MOVE_ASSIGNABLE: (Kind.METHOD, "{}&&"),
}
_NEED_NO_DESTRUCTOR = (
    *(Category.TRIVIAL, Category.TRIVIALLY_COPYABLE),
    *(Category.TRIVIALLY_DESTRUCTIBLE, Category.DEVICE_COPYABLE),
)
_TRAITS = {Category.DEVICE_COPYABLE: "sycl::is_device_copyable", Category.GROUP: "sycl::is_group"}


def with_guarantees(
    extension: Extension, facts: Mapping[str, Sequence[Fact]]
) -> tuple[Declaration, ...]:
    """The extension's declarations, and those that it leaves implied. `facts` are by id."""
    declarations = []
    implied: list[Declaration] = []
    for each in extension.declarations:
        own = facts.get(each.id, ())
        is_deprecated = any(fact.kind is FactKind.DEPRECATED for fact in own)
        # C++ allows no attribute on a concept, or on a friend that is only declared.
        if is_deprecated and each.kind is not Kind.CONCEPT and "friend" not in each.qualifiers:
            each = replace(
                each, qualifiers=(*dict.fromkeys((*each.qualifiers, Qualifier.DEPRECATED)),)
            )
        declarations.append(each)
        if each.kind in CLASSES and each.specialization is None and not each.extends_core:
            implied += _Class(each, own, extension.declarations).implied()
    return (*declarations, *implied)


class _Class:
    def __init__(
        self, owner: Declaration, facts: Sequence[Fact], declarations: Sequence[Declaration]
    ) -> None:
        self._owner, self._facts, self._declarations = owner, facts, declarations
        self._members = [each for each in declarations if each.parent == owner.id]
        self._count = 0
        self._guarantees = {each.guarantee for each in facts}
        conditions = (each.condition for each in facts if each.kind is FactKind.GUARANTEE)
        self._leaves = [leaf for each in conditions if each for leaf in _certain(each)]
        self._categories = {leaf.category: holds for leaf, holds in self._leaves}

    def implied(self) -> list[Declaration]:
        return [*self._comparisons(), *self._special_members(), *self._storage(), *self._traits()]

    def _comparisons(self) -> Iterator[Declaration]:
        if self._guarantees.isdisjoint({Guarantee.REFERENCE_SEMANTICS, Guarantee.VALUE_SEMANTICS}):
            return
        type_ = f"const {self._owner.name}&"
        operands = (Parameter(type=type_, name="lhs"), Parameter(type=type_, name="rhs"))
        for name in ("operator==", "operator!="):
            if not any(each.name == name and self._concerns(each) for each in self._declarations):
                friend = (Qualifier.FRIEND,)
                yield self._member(
                    name, Kind.FUNCTION, type="bool", parameters=operands, qualifiers=friend
                )

    def _special_members(self) -> Iterator[Declaration]:
        name = self._owner.name
        constructors = [each for each in self._members if each.kind is Kind.CONSTRUCTOR]
        added = []
        if any(self._categories.get(each) is False for each in _SPECIAL_MEMBERS):
            added = [
                self._special_member(kind, form.format(name), self._categories[category])
                for category, (kind, form) in _SPECIAL_MEMBERS.items()
                if category in self._categories and not self._declares(kind, form.format(name))
            ]
        yield from added
        is_nontrivial = any(self._categories.get(each) is False for each in _NEED_NO_DESTRUCTOR)
        is_nontrivial &= not self._categories.get(Category.TRIVIALLY_DESTRUCTIBLE)
        if is_nontrivial and all(each.kind is not Kind.DESTRUCTOR for each in self._members):
            yield self._member(f"~{name}", Kind.DESTRUCTOR)
        is_barred = Guarantee.NOT_CONSTRUCTIBLE in self._guarantees
        is_barred |= self._categories.get(Category.DEFAULT_CONSTRUCTIBLE) is False
        is_barred |= any(not c.parameters and "deleted" in c.qualifiers for c in constructors)
        provided = [c for c in constructors if {"deleted", "defaulted"}.isdisjoint(c.qualifiers)]
        if is_barred and not provided:
            # The implementation's own way to make one. Without it, `T{}` would be an aggregate's.
            key = (Parameter(type=UNSPECIFIED),)
            yield self._member(
                name, Kind.CONSTRUCTOR, parameters=key, qualifiers=(Qualifier.EXPLICIT,)
            )
        elif not constructors and any(each.kind is Kind.CONSTRUCTOR for each in added):
            yield self._member(name, Kind.CONSTRUCTOR, qualifiers=(Qualifier.DEFAULTED,))

    def _special_member(self, kind: Kind, parameter: str, exists: bool) -> Declaration:
        is_assignment = kind is Kind.METHOD
        return self._member(
            "operator=" if is_assignment else self._owner.name,
            kind,
            type=f"{self._owner.name}&" if is_assignment else None,
            parameters=(Parameter(type=parameter),),
            qualifiers=(Qualifier.DEFAULTED if exists else Qualifier.DELETED,),
        )

    def _storage(self) -> Iterator[Declaration]:
        """What gives the class its stated size and alignment, if the spec shows no data."""
        stated = {
            tokenize(leaf.subject.code)[0]: leaf.values[0].code
            for leaf, holds in self._leaves
            if holds and leaf.operator in ("==", ">=") and leaf.values[0].code.isdecimal()
        }
        size, alignment = stated.get("sizeof"), stated.get("alignof")
        has_data = self._owner.bases or any(each.kind is Kind.FIELD for each in self._members)
        if (size or alignment) and not has_data:
            aligned = f"alignas({alignment}) std::array<unsigned char, {size or 1}>"
            type_ = aligned if alignment else f"unsigned char[{size}]"
            yield self._member("unspecified_storage", Kind.FIELD, type=type_)

    def _traits(self) -> Iterator[Declaration]:
        if self._owner.parent:
            return
        if Guarantee.REFERENCE_SEMANTICS in self._guarantees:
            yield from self._hash()
        for category, trait in _TRAITS.items():
            if self._categories.get(category):
                yield from self._specialisation(trait, "std::true_type")
        for fact in self._facts:
            is_core = fact.value.removeprefix("sycl::") in PLAIN_CORE_CLASSES
            if (
                fact.kind is FactKind.PROPERTY_OF
                and is_core
                and property_owner(self._owner) is None
            ):
                yield from self._specialisation(
                    "sycl::is_property_of", "std::true_type", fact.value
                )

    def _hash(self) -> Iterator[Declaration]:
        for hash_ in self._specialisation("std::hash", None):
            yield hash_
            yield replace(
                self._member("operator()", Kind.METHOD, type="std::size_t"),
                qualified_name="std::hash::operator()",
                scope="std::hash",
                parent=hash_.id,
                parameters=(Parameter(type=f"const {self._type}&", name="object"),),
                qualifiers=(Qualifier.CONST,),
            )

    def _specialisation(self, trait: str, base: str | None, *more: str) -> Iterator[Declaration]:
        """Unless the spec shows it."""
        scope, _, name = trait.rpartition("::")
        if not any(each.name == name and self._concerns(each) for each in self._declarations):
            parameters = self._owner.template_parameters or ()
            yield replace(
                self._member(name, Kind.CLASS, qualifiers=(Qualifier.STRUCT,)),
                qualified_name=trait,
                scope=scope,
                parent=None,
                template_parameters=tuple(replace(each, default=None) for each in parameters),
                specialization=(self._type, *more),
                bases=(base,) if base else (),
            )

    @property
    def _type(self) -> str:
        return with_arguments(self._owner.qualified_name, self._owner)

    def _concerns(self, declaration: Declaration) -> bool:
        written = (
            *(each.type for each in declaration.parameters),
            *(declaration.specialization or ()),
        )
        return declaration.parent == self._owner.id or self._owner.name in tokenize(
            " ".join(written)
        )

    def _declares(self, kind: Kind, parameter: str) -> bool:
        return any(
            each.kind is kind
            and (kind is Kind.CONSTRUCTOR or each.name == "operator=")
            and len(each.parameters) == 1
            and identifiers(each.parameters[0].type)[:1] == [self._owner.name]
            and each.parameters[0].type.endswith("&&") == parameter.endswith("&&")
            for each in self._members
        )

    def _member(self, name: str, kind: Kind, **fields: Any) -> Declaration:
        owner = self._owner
        self._count += 1
        return Declaration(
            id=f"{owner.id}/implied-{self._count}",
            qualified_name=f"{owner.qualified_name}::{name}",
            name=name,
            scope=owner.qualified_name,
            kind=kind,
            signature="",
            file=owner.file,
            line=owner.line,
            since=owner.since,
            standard=owner.standard,
            parent=owner.id,
            **fields,
        )


def _certain(condition: Condition) -> Iterator[tuple[Condition, bool]]:
    """The leaves that must be true, or false, for the condition to hold."""
    if condition.predicate is Predicate.ALL:
        for part in condition.parts:
            yield from _certain(part)
    elif condition.predicate is Predicate.NOT:
        denied = condition.parts[0]
        parts = denied.parts if denied.predicate is Predicate.ANY else (denied,)
        yield from ((part, False) for part in parts if not part.parts)
    elif not condition.parts:
        yield condition, True
