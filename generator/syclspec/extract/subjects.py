"""Which of several declarations some words are about."""

from syclspec.core import queried_class
from syclspec.cpp import CLASSES, FUNCTIONS
from syclspec.extract.registry import Appearance, Record
from syclspec.extract.sections import Place
from syclspec.model.declarations import Kind


def clause_subjects(mentions: list[Appearance]) -> list[Record]:
    """What a clause with no number is about: the functions, else the outermost declarations.

    An enum that is shown beside a class only serves it.
    """
    outer = [mention.record for mention in mentions if not mention.depth]
    functions = [record for record in outer if record.declaration.kind in FUNCTIONS]
    numbered = [mention.record for mention in mentions if mention.callouts]
    methods = [m.record for m in mentions if m.record.declaration.kind in FUNCTIONS]
    if len({record.declaration.name for record in methods}) > 1:
        methods = []
    values = [record for record in outer if record.declaration.kind is Kind.VARIABLE]
    types = outermost(mentions)
    classes = [record for record in types if record.declaration.kind is not Kind.ENUM]
    return numbered or functions or methods or values or classes or types


def is_callable(record: Record) -> bool:
    """Whether this is a function or a query."""
    return record.declaration.kind in FUNCTIONS or bool(queried_class(record.declaration.scope))


def principal(records: list[Record]) -> list[Record]:
    """Among things of one name, the class rather than its constructors or an enumerator."""
    return [record for record in records if record.declaration.kind in CLASSES][:1] or records


def outermost(mentions: list[Appearance]) -> list[Record]:
    """What a synopsis is there for, without keys and specialisations of traits."""
    outer = [m.record for m in mentions if not m.depth]
    return [
        record
        for record in outer
        if record.declaration.specialization is None
        and not record.declaration.name.endswith("_key")
    ] or outer


def meant_in(namesakes: list[Record], place: Place) -> list[Record]:
    """Those that a section declares itself; else the nearest, unless the document is a book."""
    own = [record for record in namesakes if place in record.item.place.outwards()]
    named = principal(own if own or place.number else namesakes)
    return [each for each in named if each.declaration.scope == named[0].declaration.scope]
