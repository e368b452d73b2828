"""What a declaration takes from the rest of its statement, or from the code around it."""

from collections.abc import Sequence
from dataclasses import replace

from syclspec.cpp.boundaries import BEFORE_A_TYPE
from syclspec.cpp.entities import Entity
from syclspec.cpp.grammar import parse_statement
from syclspec.cpp.types import identifiers
from syclspec.model.declarations import UNSPECIFIED, Kind, Qualifier, TemplateParameter


def give_templates(entity: Entity, heads: Sequence[tuple[TemplateParameter, ...]]) -> None:
    """Outside its class, a member's first head is the class's: `template <class T> box<T>::f()`."""
    if not heads:
        return
    arguments = identifiers(" ".join(entity.class_arguments))
    if heads[0] and all(each.name in arguments for each in heads[0]):
        entity.declaration = replace(entity.declaration, scope_template_parameters=heads[0])
        heads = heads[1:]
    if heads:
        entity.declaration = replace(entity.declaration, template_parameters=heads[-1])


def give_c_linkage(entity: Entity) -> None:
    declaration = entity.declaration
    if declaration.kind is Kind.FUNCTION:
        qualifiers = (*declaration.qualifiers, Qualifier.C_LINKAGE)
        entity.declaration = replace(declaration, qualifiers=qualifiers)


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


def drop_hidden_initialisers(members: Sequence[Entity]) -> None:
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
