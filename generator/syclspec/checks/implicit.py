"""Spelling out what C++ leaves implicit in a declaration."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from syclspec.checks.text import is_open
from syclspec.core import REFERENCE_CLASSES
from syclspec.cpp import FUNCTIONS, identifiers, name_paths, spell, tokenize
from syclspec.model import Declaration, Kind, TemplateParameter


def spelt_out(declarations: Sequence[Declaration]) -> Iterator[Declaration]:
    """With a template parameter for each `auto`, and the values of enumerators that count on."""
    counted: dict[str, tuple[str, int]] = {}  # by enum: the last stated value, and the steps since
    descriptors = {each.id for each in declarations if each.kind is Kind.INFO_DESCRIPTOR}
    for each in declarations:
        if each.kind is Kind.ENUMERATOR and each.parent and not each.extends_core:
            yield _counted_on(each, counted)
        elif each.kind in FUNCTIONS and any("auto" in p.type for p in each.parameters):
            yield _with_invented_parameters(each)
        elif each.type and (each.id in descriptors or each.parent in descriptors):
            yield _with_core_classes(each)
        else:
            yield each


def _with_core_classes(declaration: Declaration) -> Declaration:
    """A query gives a `sycl::device`, though a descriptor or a namespace may have that name too."""
    tokens = list(tokenize(declaration.type or ""))
    bare = [at for at, path in name_paths(tokens) if not path[1:] and path[0] in REFERENCE_CLASSES]
    for at in reversed(bare):
        tokens[at:at] = "sycl", "::"
    return replace(declaration, type=spell(tokens)) if bare else declaration


def _counted_on(enumerator: Declaration, counted: dict[str, tuple[str, int]]) -> Declaration:
    enum, value = enumerator.scope, enumerator.value
    if value is None and enum in counted:
        start, steps = counted[enum]
        counted[enum] = start, steps + 1
        value = str(int(start) + steps + 1) if start.isdecimal() else f"({start}) + {steps + 1}"
        return replace(enumerator, value=value)
    counted.pop(enum, None)
    # One that names another is a synonym, which says nothing of where it stands.
    if value and not is_open(value) and not any(name.isidentifier() for name in identifiers(value)):
        counted[enum] = value if value[0] != "0" or value == "0" else f"+{value}", 0
    return enumerator


def _with_invented_parameters(function: Declaration) -> Declaration:
    invented = list(function.template_parameters or ())
    parameters = []
    for number, parameter in enumerate(function.parameters, 1):
        tokens = tokenize(parameter.type)
        if "auto" in tokens:
            at, name = tokens.index("auto"), f"Auto{number}"
            start = int(tokens[0] == "const")
            constraint = spell(tokens[start:at]) or None
            invented.append(
                TemplateParameter(name=name, pack=parameter.pack, constraint=constraint)
            )
            parameter = replace(parameter, type=spell([*tokens[:start], name, *tokens[at + 1 :]]))
        parameters.append(parameter)
    if parameters == list(function.parameters):
        return function
    return replace(function, template_parameters=tuple(invented), parameters=tuple(parameters))
