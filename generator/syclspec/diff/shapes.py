"""A declaration with its spelling taken away: what is left is what its users depend on."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from syclspec.cpp import normalize_parameter, normalize_type, template_renames
from syclspec.model import Declaration, Extension, Kind, Parameter, TemplateParameter

_ONE_IN_BRACES = re.compile(r"\A\{([-\w.:]+)\}\Z")
_ARRAY = re.compile(r"\A([^()\[]+)\[\w*\]\Z")
_INTEGER = re.compile(r"([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|[1-9]\d*|0)[uUlLzZ]*")


@dataclass(frozen=True)
class Slot:
    """A parameter or a template parameter."""

    type: str
    default: str | None
    pack: bool


@dataclass(frozen=True)
class Shape:
    declaration: Declaration = field(compare=False)
    family: tuple[str, tuple[str, ...] | None]  # overloads share it
    parameters: tuple[Slot, ...]
    template_parameters: tuple[Slot, ...]
    type: str | None
    value: str | None
    bases: frozenset[str]
    renames: dict[str, str] = field(compare=False)  # each parameter's name to its position


def shapes(extension: Extension) -> Iterator[Shape]:
    by_id = {declaration.id: declaration for declaration in extension.declarations}
    implied = _implied_values(extension)
    for declaration in extension.declarations:
        parent = by_id.get(declaration.parent or "")
        yield _shape(declaration, parent, declaration.value or implied.get(declaration.id))


def _shape(declaration: Declaration, parent: Declaration | None, value: str | None) -> Shape:
    types = template_renames(declaration, parent)
    renames = types | {p.name: f"P{i}" for i, p in enumerate(declaration.parameters, 1) if p.name}

    def normal(text: str | None) -> str | None:
        return text and _plain_number(_ONE_IN_BRACES.sub(r"\1", normalize_type(text, renames)))

    def slot(parameter: Parameter | TemplateParameter) -> Slot:
        decayed = _ARRAY.sub(r"\1*", parameter.type)
        return Slot(normalize_parameter(decayed, types), normal(parameter.default), parameter.pack)

    arguments = declaration.specialization or (parent and parent.specialization)
    return Shape(
        declaration=declaration,
        family=(
            declaration.qualified_name,
            tuple(normalize_type(argument, renames) for argument in arguments)
            if arguments
            else None,
        ),
        parameters=tuple(map(slot, declaration.parameters)),
        template_parameters=tuple(map(slot, declaration.template_parameters or ())),
        type=normal(declaration.type),
        value=normal(value),
        bases=frozenset(normalize_type(base, renames) for base in declaration.bases),
        renames=renames,
    )


def _plain_number(text: str) -> str:
    number = _INTEGER.fullmatch(text) if len(text) < 80 else None
    return str(int(number[1] + number[2], 0)) if number else text


def _implied_values(extension: Extension) -> dict[str, str]:
    """Enumerators that count on from a stated value. An enum that states none promises none."""
    members: dict[str, list[Declaration]] = defaultdict(list)
    for declaration in extension.declarations:
        if declaration.kind is Kind.ENUMERATOR and declaration.parent:
            members[declaration.parent].append(declaration)
    implied = {}
    for enumerators in members.values():
        following: int | None = 0 if any(each.value for each in enumerators) else None
        for enumerator in enumerators:
            if enumerator.value:
                stated = _plain_number(enumerator.value)
                following = int(stated) if re.fullmatch(r"-?\d{1,30}", stated) else None
            if following is not None:
                implied[enumerator.id] = str(following)
                following += 1
    return implied
