"""Template heads: their parameters, and their `requires` clauses."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from syclspec.core import STANDARD_CONCEPTS
from syclspec.cpp.entities import Entity, UnreadableError
from syclspec.cpp.grammar import parse_parameter, requires_clause
from syclspec.cpp.tokens import match_brackets, spell, split_at_commas
from syclspec.cpp.type_tree import DeclaratorParser, Form, TypeNode, parse_type
from syclspec.cpp.types import KEYWORDS, identifiers
from syclspec.model.declarations import UNSPECIFIED, TemplateParameter


class TemplateHead(NamedTuple):
    parameters: tuple[TemplateParameter, ...]
    requires: str | None


def template_heads(texts: list[str]) -> tuple[list[TemplateHead], list[str]]:
    """The heads, outermost first, and what follows them."""
    parser = DeclaratorParser(texts)
    heads = []
    while parser.peek(1) == "<" and parser.take("template"):
        if parser.index not in parser.closers:
            raise UnreadableError("the template's parameter list is not closed")
        parameters = parse_template_parameters(tuple(parser.bracketed()))
        heads.append(TemplateHead(parameters, requires_clause(parser)))
    if not parser.peek():
        raise UnreadableError("nothing follows the template's parameters")
    return heads, texts[parser.index :]


@lru_cache(maxsize=2048)
def parse_template_parameters(tokens: tuple[str, ...]) -> tuple[TemplateParameter, ...]:
    """What stands between the brackets of `template <...>`."""
    return tuple(_template_parameter(list(tokens[part])) for part in split_at_commas(tokens))


def _template_parameter(tokens: list[str]) -> TemplateParameter:
    if tokens == [UNSPECIFIED]:
        return TemplateParameter(name=None, pack=True)
    closers = match_brackets(tokens)
    head = tokens[: closers[1] + 1] if tokens[:1] == ["template"] and 1 in closers else []
    rest = tokens[len(head) :]
    if not rest or rest[-1] == "=":
        raise UnreadableError("a template parameter is incomplete")
    end = rest.index("=") if "=" in rest else len(rest)
    words = [token for token in rest[:end] if token != "..."]
    if rest[0] in {"typename", "class"} and len(words) <= 2:
        return TemplateParameter(
            name=words[1] if len(words) == 2 else None,
            type=f"template <{spell(head[2:-1])}> class" if head else "typename",
            default=spell(rest[end + 1 :]) or None,
            pack="..." in rest[:end],
        )
    found = parse_parameter(rest)
    if found.type == "void":
        raise UnreadableError("a template parameter cannot be `void`")
    return TemplateParameter(
        name=found.name, type=found.type, default=found.default, pack=found.pack
    )


def give_templates(entity: Entity, heads: Sequence[TemplateHead], concepts: Container[str]) -> None:
    """Outside its class, a member's first head is the class's: `template <class T> box<T>::f()`."""
    arguments = identifiers(" ".join(entity.class_arguments))
    if heads and heads[0].parameters and all(p.name in arguments for p in heads[0].parameters):
        entity.declaration = replace(entity.declaration, scope_template_parameters=heads[0][0])
        heads = heads[1:]
    if heads:
        parameters = tuple(
            replace(each, type="typename", constraint=each.type)
            if _is_constrained(each, entity, concepts)
            else each
            for each in heads[-1].parameters
        )
        entity.declaration = replace(
            entity.declaration, template_parameters=parameters, requires=heads[-1].requires
        )


def _is_constrained(parameter: TemplateParameter, entity: Entity, concepts: Container[str]) -> bool:
    """`template <A B>` declares a type if `A` is a concept, as it must be if `B` is used as one."""
    type_ = parse_type(parameter.type) if parameter.type != "typename" else None
    if not type_ or type_.form is not Form.NAME or not KEYWORDS.isdisjoint(type_.name.split()):
        return False
    name = type_.name.rpartition("::")[2]
    if name in concepts or (type_.name.startswith("std::") and name in STANDARD_CONCEPTS):
        return True
    return any(each.name.partition("::")[0] == parameter.name for each in _used_types(entity))


def _used_types(entity: Entity) -> Iterator[TypeNode]:
    for declaration in (each.declaration for each in entity.walk()):
        for text in (declaration.type, *(each.type for each in declaration.parameters)):
            node = parse_type(text or "")
            while node and node.inner:
                node = node.inner
            yield from [node] if node else []
