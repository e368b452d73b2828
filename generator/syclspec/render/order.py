"""Declarations as a tree, in an order that compiles and is as near the spec's as can be."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from syclspec.cpp import CLASSES, FUNCTIONS, tokenize
from syclspec.cpp.tokens import match_brackets
from syclspec.model import Declaration, Kind
from syclspec.render.repair import texts

_NOT_NAMES = frozenset({Kind.CONSTRUCTOR, Kind.DEDUCTION_GUIDE, Kind.METHOD, Kind.FIELD})


@dataclass(frozen=True, slots=True)
class DeclarationNode:
    declaration: Declaration
    members: tuple["DeclarationNode", ...] = ()
    forward: bool = False  # only announces a class that is defined further on

    def walk(self) -> Iterator[Declaration]:
        yield self.declaration
        for member in self.members:
            if not member.forward:
                yield from member.walk()


def as_tree(declarations: Sequence[Declaration]) -> list[DeclarationNode]:
    """Those that have no parent among the declarations, each with its members in order."""
    ids = {each.id for each in declarations}
    children: dict[str | None, list[Declaration]] = {}
    for each in declarations:
        children.setdefault(each.parent if each.parent in ids else None, []).append(each)

    def node(declaration: Declaration) -> DeclarationNode:
        members = [node(member) for member in children.pop(declaration.id, ())]
        is_enum = declaration.kind is Kind.ENUM
        return DeclarationNode(declaration, tuple(members if is_enum else in_order(members)))

    return [node(each) for each in children.get(None, ())]


def in_order(nodes: Sequence[DeclarationNode]) -> list[DeclarationNode]:
    """Each node after what it needs, with a class announced where its name is enough."""
    definers = _definers(nodes)
    needs = [list(_needs(node, index, definers, nodes)) for index, node in enumerate(nodes)]
    ordered: list[DeclarationNode] = []
    seen: set[tuple[int, bool]] = set()
    known: set[int] = set()  # announced or defined
    # A step is a node's index, whether its definition is wanted, and whether its needs are met.
    steps = [(index, True, False) for index in reversed(range(len(nodes)))]
    while steps:
        index, complete, ready = steps.pop()
        node = nodes[index]
        if ready and complete:
            ordered.append(_without_defaults(node) if index in known else node)
            known.add(index)
        elif ready and index not in known:
            ordered.append(DeclarationNode(node.declaration, forward=True))
            known.add(index)
        elif not ready and (index, complete) not in seen and (complete or index not in known):
            seen.add((index, complete))
            wanted = needs[index] if complete else _needs(_head(node), index, definers, nodes)
            steps.append((index, complete, True))
            steps += [(*need, False) for need in reversed(list(wanted))]
    return ordered


def with_hoisted(nodes: Sequence[DeclarationNode], ids: Container[str]) -> list[DeclarationNode]:
    """These members leave their classes and stand before them, where the classes are announced."""

    def without(node: DeclarationNode) -> DeclarationNode:
        kept = (without(each) for each in node.members if each.declaration.id not in ids)
        return replace(node, members=tuple(kept))

    announced = {node.declaration.id for node in nodes if node.forward}
    ordered: list[DeclarationNode] = []
    for node in nodes:
        top = node.declaration
        hoisted = [
            DeclarationNode(replace(each, parent=None)) for each in node.walk() if each.id in ids
        ]
        if hoisted and top.id not in announced and top.specialization is None:
            ordered.append(DeclarationNode(top, forward=True))
            node = _without_defaults(node)
        ordered += [*hoisted, without(node)]
    return ordered


def _definers(nodes: Sequence[DeclarationNode]) -> dict[str, list[int]]:
    definers: dict[str, list[int]] = {}
    for index, node in enumerate(nodes):
        declaration = node.declaration
        if declaration.specialization is None and declaration.kind not in _NOT_NAMES:
            enumerators = node.members if declaration.kind is Kind.ENUM else ()
            for each in (node, *enumerators):
                definers.setdefault(each.declaration.name, []).append(index)
    return definers


def _needs(
    node: DeclarationNode,
    own_index: int,
    definers: dict[str, list[int]],
    nodes: Sequence[DeclarationNode],
) -> Iterator[tuple[int, bool]]:
    """The nodes that this one names, and whether it needs their definitions."""
    top = node.declaration
    mentions = [mention for each in node.walk() for mention in _mentions(each, each is top)]
    if top.specialization is not None or top.kind is Kind.DEDUCTION_GUIDE:
        mentions.insert(0, (top.name, True, True))
    for name, complete, called in dict.fromkeys(mentions):
        for index in definers.get(name, ()):
            kind = nodes[index].declaration.kind
            if index != own_index and (called or kind not in FUNCTIONS):
                yield index, complete or kind not in CLASSES


def _mentions(declaration: Declaration, is_top: bool) -> Iterable[tuple[str, bool, bool]]:
    """Each word, whether it must be a complete type there, and whether it is called."""
    # A free function could do with less, but reads better after the classes that it uses.
    holds_values = declaration.kind in {Kind.FIELD, Kind.VARIABLE} or (
        is_top and declaration.kind is Kind.FUNCTION and declaration.parent is None
    )
    with_defaults = (each for each in declaration.parameters if each.default)
    by_value = {
        *declaration.bases,
        *(text for each in with_defaults for text in (each.type, each.default)),
    }
    for text in texts(declaration):
        tokens = tokenize(text)
        closers = match_brackets(tokens)
        complete = text in by_value or (holds_values and tokens[-1:] != ["*"])
        is_body = "\n" in text  # it calls only what stands just before its function
        for index, token in enumerate(tokens):
            has_arguments = tokens[index + 1 : index + 2] == ["<"]
            after = (closers.get(index + 1, index) if has_arguments else index) + 1
            following = tokens[after : after + 1]
            if tokens[max(index - 2, 0) : index] != ["std", "::"]:
                is_called = following == ["("] and not is_body
                yield token, complete or following == ["::"], is_called


def _head(node: DeclarationNode) -> DeclarationNode:
    """As much of a class as its announcement shows."""
    return DeclarationNode(replace(node.declaration, bases=(), type=None))


def _without_defaults(node: DeclarationNode) -> DeclarationNode:
    """C++ allows a template's defaults only once, and the announcement has them."""
    parameters = node.declaration.template_parameters
    plain = parameters and tuple(replace(each, default=None) for each in parameters)
    return replace(node, declaration=replace(node.declaration, template_parameters=plain))
