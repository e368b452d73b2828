"""Which of the core specification's declarations are deprecated, optional or a backend's."""

import re
from dataclasses import replace

from syclspec.cpp import tokenize
from syclspec.cpp.entities import Entity
from syclspec.extract.core_spec.chapters import backend_of
from syclspec.extract.draft import Draft
from syclspec.extract.items import Item, NameRow, Prose, Snippet
from syclspec.extract.registry import Record
from syclspec.model.declarations import Declaration
from syclspec.model.facts import Fact, FactKind

_DEPRECATED = re.compile(
    r"(^|[.:] )\W*Deprecated\b|^This [\w -]{0,30}?(is|has been) deprecated|\. This is deprecated"
    r"|\(\) is a deprecated"
)
_DEPRECATED_HEADING = re.compile(r"^Deprecated\b|\(deprecated\)")
# The optional kernel features that a type is enough to need.
_ASPECTS_BY_TYPE = {"half": "fp16", "double": "fp64"}


def mark(draft: Draft) -> None:
    deprecations: dict[Record, str] = {}
    for item, mentions in draft.registry.mentions.items():
        words = _deprecation_below(draft, item)
        for mention in mentions:
            if _DEPRECATED.search(mention.comment):
                deprecations[mention.record] = mention.comment
            elif words and not mention.depth:
                deprecations.setdefault(mention.record, words)
    for record in draft.registry.records:
        declaration, place = record.declaration, record.item.place
        headings = (each.heading for each in place.outwards())
        words = deprecations.get(record) or next(filter(_DEPRECATED_HEADING.search, headings), "")
        if words and declaration.span:
            fact = Fact(
                kind=FactKind.DEPRECATED, declaration="", span=declaration.span, words=words
            )
            record.facts.append(fact)
        if backend := backend_of(place):
            record.declaration = replace(declaration, availability="backend", condition=backend)
        elif aspect := _aspect_needed(record):
            record.declaration = replace(declaration, availability="optional", condition=aspect)


def make_optional(entity: Entity) -> None:
    """A class that has a section of its own and is shown for exposition may go by another name."""
    entity.hidden = False
    for each in entity.walk():
        each.declaration = replace(each.declaration, availability="optional")


def _deprecation_below(draft: Draft, item: Item) -> str:
    if isinstance(item, Snippet | NameRow) and _DEPRECATED_HEADING.search(item.title):
        return item.title
    below = draft.items[item.position + 1 : item.position + 2]
    texts = (each.text for each in below if isinstance(each, Prose))
    is_described = isinstance(item, NameRow) or (isinstance(item, Snippet) and item.marked)
    return next(filter(_DEPRECATED.search, texts), "") if is_described else ""


def _aspect_needed(record: Record) -> str:
    if record.parent and record.parent.declaration.availability == "optional":
        return record.parent.declaration.condition
    names = _type_names(record.declaration)
    if any("sampled_image" in name for name in names):
        return "image"
    return next((aspect for name, aspect in _ASPECTS_BY_TYPE.items() if name in names), "")


def _type_names(declaration: Declaration) -> set[str]:
    types = [declaration.type or "", *(declaration.specialization or ())]
    types += (each.type for each in declaration.parameters)
    return {declaration.name, *tokenize(" ".join(types))}
