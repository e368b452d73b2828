"""One declaration that stands for several: `operatorOP`, or `T` for each class of a kind."""

import re
from dataclasses import replace

from syclspec.core import REFERENCE_CLASSES
from syclspec.cpp import identifiers, with_names_replaced
from syclspec.cpp.entities import Entity

_PLACEHOLDER = re.compile(r"operator ?([A-Z][A-Z_]+)(=?)\Z")
_SYMBOL = re.compile(r"<<=?|>>=?|\+\+|--|&&|\|\||[-+*/%^&|!=<>]=?|~")
_EACH_CLASS = re.compile(r"\b([A-Z]\w*)`? is [^.]{0,60}common reference semantics")


def is_operator_family(entity: Entity) -> bool:
    return _PLACEHOLDER.match(entity.declaration.name) is not None


def expand_operators(entities: list[Entity], description: list[str]) -> list[Entity]:
    """A comment's list of operators holds until the next; else the description gives it."""
    result = []
    comment = ""
    for entity in entities:
        entity.members = expand_operators(entity.members, description)
        match = _PLACEHOLDER.match(entity.declaration.name)
        if match and _symbols(match[1], entity.comment):
            comment, entity.comment = entity.comment, ""
        symbols = match and (
            _symbols(match[1], comment) or _symbols(match[1], " ".join(description))
        )
        if match and symbols:
            result += [_for_operator(entity, match[1], each, match[2]) for each in symbols]
        else:
            result.append(entity)
    return result


def _for_operator(entity: Entity, placeholder: str, symbol: str, suffix: str) -> Entity:
    declaration = with_names_replaced(entity.declaration, {placeholder: symbol})
    return replace(entity, declaration=replace(declaration, name=f"operator{symbol}{suffix}"))


def _symbols(placeholder: str, text: str) -> list[str]:
    listed = re.search(
        rf"\b{placeholder}`? ?(?:is|are|can be|may be|in|:|= )(?: one of| any of)?:?"
        r"((?:[-+*/%^&|!=<>~`,{} ]|\b(?:and|or|prefix|postfix|unary|binary)\b)+)",
        text,
    )
    words = re.split(r"[`,{} ]+", listed[1]) if listed else []
    return list(dict.fromkeys(word for word in words if _SYMBOL.fullmatch(word)))


def class_placeholders(entities: list[Entity]) -> set[str]:
    """`T`, if a comment says "where T is a type with common reference semantics"."""
    return {match[1] for entity in entities if (match := _EACH_CLASS.search(entity.comment))}


def expand_classes(entities: list[Entity], placeholders: set[str]) -> list[Entity]:
    result = []
    for entity in entities:
        name = next((name for name in sorted(placeholders) if _uses(entity, name)), None)
        if name is None:
            result.append(entity)
        else:
            result += [_for_class(entity, name, each) for each in REFERENCE_CLASSES]
    return result


def _uses(entity: Entity, name: str) -> bool:
    declaration = entity.declaration
    if any(parameter.name == name for parameter in declaration.template_parameters or ()):
        return False
    types = [*(declaration.specialization or ()), *(each.type for each in declaration.parameters)]
    return declaration.name == name or any(name in identifiers(each) for each in types)


def _for_class(entity: Entity, placeholder: str, name: str) -> Entity:
    declaration = with_names_replaced(entity.declaration, {placeholder: f"sycl::{name}"})
    if declaration.name == placeholder:
        declaration = replace(declaration, name=name)
    return replace(
        entity,
        declaration=declaration,
        members=[_for_class(member, placeholder, name) for member in entity.members],
        comment="" if _EACH_CLASS.search(entity.comment) else entity.comment,
    )
