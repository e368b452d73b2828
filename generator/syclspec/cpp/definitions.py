"""Definitions of classes and enums, and what the code around a declaration gives it."""

from collections.abc import Sequence
from dataclasses import replace

from syclspec.cpp.directives import Guard
from syclspec.cpp.entities import Entity
from syclspec.cpp.grammar import blank, parse_statement
from syclspec.cpp.signatures import standard_of_syntax
from syclspec.cpp.statement_heads import before_bases, type_name
from syclspec.cpp.statements import BEFORE_A_TYPE
from syclspec.cpp.tokens import spell, split_at_commas
from syclspec.cpp.type_tree import Form, parse_type
from syclspec.cpp.types import identifiers
from syclspec.model.declarations import UNSPECIFIED, Kind, Qualifier


def give_condition(entity: Entity, condition: Guard) -> None:
    """A declaration needs at least the standard of its own syntax, and a member its class's."""
    if entity.declaration.since != condition.since:
        entity.declaration = replace(entity.declaration, since=condition.since)
    standard = max(condition.standard, standard_of_syntax(entity.declaration))
    for each in entity.walk() if standard > 17 or condition.device_only else ():
        each.declaration = replace(
            each.declaration,
            standard=max(each.declaration.standard, standard),
            device_only=each.declaration.device_only or condition.device_only,
        )


def give_c_linkage(entity: Entity) -> None:
    declaration = entity.declaration
    if declaration.kind is Kind.FUNCTION:
        qualifiers = (*declaration.qualifiers, Qualifier.C_LINKAGE)
        entity.declaration = replace(declaration, qualifiers=qualifiers)


def class_or_enum(texts: list[str], members: list[Entity] | None) -> Entity:
    """`texts` start at `class`, `struct`, `union` or `enum`. With no body there are no members."""
    key, scoped = texts[0], texts[0] == "enum" and texts[1:2] in (["class"], ["struct"])
    title = before_bases(texts)
    bases = texts[len(title) + 1 :]
    name, qualifier, arguments = type_name([t for t in title[1 + scoped :] if t != "final"])
    name = "" if name == UNSPECIFIED else name
    flags = {
        Qualifier.SCOPED: scoped,
        Qualifier.STRUCT: key in {"struct", "union"},
        Qualifier.FINAL: "final" in title,
        Qualifier.INCOMPLETE: members is None,
    }
    qualifiers = tuple(flag for flag, holds in flags.items() if holds)
    if key == "enum":
        declaration = blank(name, Kind.ENUM, type=spell(bases) or None, qualifiers=qualifiers)
    else:
        spelt = tuple(
            spell(token for token in base if token not in {"public", "virtual"})
            for base in (bases[part] for part in split_at_commas(bases))
            if not {"private", "protected"} & set(base) and base[-1:] != [UNSPECIFIED]
        )
        declaration = blank(
            name, Kind.CLASS, bases=spelt, specialization=arguments, qualifiers=qualifiers
        )
    _drop_hidden_initialisers(members or ())
    _delete_private_copying(name, members or ())
    return Entity(declaration=declaration, qualifier=qualifier, members=members or [])


def with_declarator(defined: Entity, words: Sequence[str], in_class: bool) -> list[Entity]:
    """A class or enum, and what the `words` around it declare: `inline struct t {} tag`."""
    name = defined.declaration.name
    if not words or words[-1] in {*BEFORE_A_TYPE, name}:
        return [defined]
    # Outside a class, a spec that writes `enum {...} mode;` has left out a `typedef`.
    if not name and ("typedef" in words or not (in_class or words[1:])):
        defined.declaration = replace(defined.declaration, name=words[-1], qualified_name=words[-1])
        return [defined]
    declared = parse_statement((*words[:-1], name or UNSPECIFIED, words[-1]))
    return [defined] * bool(name) + [Entity(declaration=each.declaration) for each in declared]


def _drop_hidden_initialisers(members: Sequence[Entity]) -> None:
    """What a constructor does to private members is no part of the interface."""
    hidden = {each.declaration.name for each in members if each.hidden}
    for each in members:
        is_constructor = each.declaration.kind is Kind.CONSTRUCTOR
        if is_constructor and hidden.intersection(identifiers(each.declaration.value or "")):
            each.declaration = replace(each.declaration, value=None)


def hoisted(anonymous: Entity) -> list[Entity]:
    """The members of an unnamed union or enum, which belong to the scope around it."""
    following = "0"
    for member in anonymous.members:
        member.namespace = anonymous.namespace
        declaration = member.declaration
        if declaration.kind is Kind.ENUMERATOR:
            member.declaration = replace(
                declaration,
                kind=Kind.VARIABLE,
                type="auto",
                value=declaration.value or following,
                qualifiers=(Qualifier.STATIC, Qualifier.CONSTEXPR),
            )
            following = f"{declaration.name} + 1"
    return anonymous.members


def _delete_private_copying(name: str, members: Sequence[Entity]) -> None:
    """A private copy constructor or assignment is the older way to write `= delete`."""
    for member in members:
        declaration = member.declaration
        operands = [parse_type(each.type) for each in declaration.parameters]
        if (
            member.hidden
            and declaration.name in {name, "operator="}
            and [each and (each.form, each.referred.name) for each in operands]
            == [(Form.LVALUE, name)]
            and Qualifier.DEFAULTED not in declaration.qualifiers
        ):
            qualifiers = tuple(dict.fromkeys((*declaration.qualifiers, Qualifier.DELETED)))
            member.declaration, member.hidden = replace(declaration, qualifiers=qualifiers), False
