"""Names in the core specification's synopses that stand for several declarations."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from syclspec.cpp import identifiers, with_names_replaced
from syclspec.cpp.entities import Entity
from syclspec.extract.items import Prose
from syclspec.model.declarations import Kind

_NAME_PLACEHOLDER = re.compile(r"[A-Z]+(_[A-Z]+)+")
_SEPARATOR = re.compile(r"--.*?--")  # `/* -- common interface members -- */`
_CODE = re.compile(r"`([^`]+)`")
_TYPES_BY_WORD = {
    "Integral": re.compile(r"(unsigned )?(char|short|int|long|long long)"),
    "Floating": re.compile(r"half|float|double"),
}


def share_comments(entities: Sequence[Entity]) -> None:
    """A comment above a run of declarations, or above a family's first, is about all of them."""
    previous = None
    for entity in entities:
        share_comments(entity.members)
        had_comment = any(map(str.isalpha, entity.comment))
        entity.comment = _SEPARATOR.sub("", entity.comment).strip()
        is_above = previous and previous.comment_line < previous.start[0]
        if previous and is_above and not had_comment and not previous.members:
            name = entity.declaration.name
            is_family = name == previous.declaration.name and name[-2:].isupper()
            is_adjacent = entity.start[0] == previous.end[0] + 1
            if is_family or (is_adjacent and entity.declaration.kind is not Kind.ENUMERATOR):
                entity.comment, entity.comment_line = previous.comment, previous.comment_line
        previous = entity


def expand_names(entities: list[Entity], lists: dict[str, str]) -> list[Entity]:
    """`XY_ACCESS()`, where "XY_ACCESS is: x, y". `lists` keeps them for the descriptions."""
    result = []
    for entity in entities:
        entity.members = expand_names(entity.members, lists)
        name = entity.declaration.name
        if entity.declaration.kind is Kind.MACRO or not _NAME_PLACEHOLDER.fullmatch(name):
            result.append(entity)
            continue
        if listed := re.search(rf"{name} is: ([\w, ]+)\.?", entity.comment):
            lists[name] = listed[1]
            entity.comment = entity.comment.replace(listed[0], "").strip()
        names, _, count = lists.get(name, "").partition(", subject to ")
        for index, each in enumerate(re.findall(r"\w+", names)):
            limit = f" Available only when {count} > {index}." if count and index else ""
            declaration = replace(entity.declaration, name=each)
            comment = (entity.comment + limit).strip()
            result.append(replace(entity, declaration=declaration, comment=comment))
    return result


def constrain_constructors(owner: Entity) -> None:
    """In `template <class T, int N> class box`, `box<T, 1>(...)` is for `N == 1` alone."""
    names = [each.name for each in owner.declaration.template_parameters or ()]
    for member in owner.members:
        arguments = member.declaration.specialization
        if member.declaration.kind is Kind.CONSTRUCTOR and arguments:
            pairs = zip(names, arguments, strict=False)
            tests = " && ".join(f"{name} == {value}" for name, value in pairs if value.isdecimal())
            member.comment = f"Available only when: ({tests})" if tests else member.comment
            member.declaration = replace(member.declaration, specialization=None)


def expand_specializations(entities: list[Entity], text: Sequence[Prose]) -> Iterator[Entity]:
    """`class box<Integral>` for each type that its comment, or the section's text, names."""
    for entity in entities:
        declaration = entity.declaration
        own = tuple(each.name for each in declaration.template_parameters or ())
        arguments = identifiers(" ".join(declaration.specialization or ()))
        name = next((each for each in arguments if each[0].isupper() and each not in own), "")
        if declaration.specialization == own:  # not C++, but meant as the template
            entity.declaration = replace(declaration, specialization=None)
        if types := name and _types_for(name, entity.comment, text):
            yield from (substituted(entity, {name: each}) for each in types)
        else:
            yield entity


def _types_for(name: str, comment: str, text: Sequence[Prose]) -> list[str]:
    if listed := re.search(rf"{name} (?:can be|is) (?:either|one of) ([\w ,]+)", comment):
        return re.split(r",? or |, ", listed[1].strip())
    pattern = _TYPES_BY_WORD.get(name)
    listed_types = (each for prose in text for each in _CODE.findall(prose.text))
    return list(dict.fromkeys(filter(pattern.fullmatch, listed_types))) if pattern else []


def as_specialization(entity: Entity, heading: str) -> Entity:
    """A class template shown again under a heading like "... specialization with `mode::read`"."""
    match = re.search(r"specialization\b[^`]*`((\w+)::\w+)`", heading)
    parameters = entity.declaration.template_parameters or ()
    fixed = next((each for each in parameters if match and each.type == match[2]), None)
    if not (match and fixed and fixed.name) or entity.declaration.specialization is not None:
        return entity
    declaration = replace(
        entity.declaration,
        template_parameters=tuple(each for each in parameters if each is not fixed),
        specialization=tuple(each.name or "" for each in parameters),
    )
    return substituted(replace(entity, declaration=declaration), {fixed.name: match[1]})


def for_class(entity: Entity, placeholder: str, name: str) -> Entity:
    """A member of `class T` as one of a real class."""
    entity = substituted(entity, {placeholder: name})
    if entity.declaration.name.lstrip("~") == placeholder:
        new = entity.declaration.name.replace(placeholder, name)
        entity.declaration = replace(entity.declaration, name=new)
    return entity


def substituted(entity: Entity, replacements: Mapping[str, str]) -> Entity:
    return replace(
        entity,
        declaration=with_names_replaced(entity.declaration, replacements),
        members=[substituted(member, replacements) for member in entity.members],
    )
