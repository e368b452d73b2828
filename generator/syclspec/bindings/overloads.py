"""Choosing the overload and the template arguments that suit a call's values."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from syclspec.bindings.calls import Call, Object, ParameterRole
from syclspec.bindings.converters import CallRequest, Chosen, Converter, Number, refusal
from syclspec.bindings.deduction import Basis, deductions, named_type, pack_element
from syclspec.bindings.exceptions import MisfitError
from syclspec.bindings.instantiation import LISTS, Instantiation, takes_kernel
from syclspec.bindings.types import ModuleTypes
from syclspec.render.python_types import parse_pattern

_GUESS = 3  # what a type costs that only a Python number suggests; more than any conversion


@dataclass(frozen=True)
class OverloadMatch:
    """How to pass values of these types. They are the arguments, the keywords, then `defaults`."""

    instantiation: Instantiation
    places: Mapping[str, int]  # of each parameter's value
    steps: Sequence[tuple[Converter, int]]
    defaults: tuple[object, ...]
    cost: int


def best_match(
    name: str,
    calls: Sequence[Call],
    types: ModuleTypes,
    args: Sequence[object],
    kwargs: Mapping[str, object],
) -> tuple[OverloadMatch, bool]:
    """The cheapest overload, or the first of equals; and whether the values' types decided that."""
    matches: list[OverloadMatch] = []
    refusals: list[TypeError | OverflowError] = []
    for call in calls:
        try:
            matches.append(_match(call, types, args, kwargs))
        except (TypeError, OverflowError) as error:
            refusals.append(error)
    if matches:
        by_type = not any(isinstance(each, MisfitError | OverflowError) for each in refusals)
        return min(matches, key=lambda match: match.cost), by_type
    for overflow in (each for each in refusals if isinstance(each, OverflowError)):
        raise OverflowError(f"{name}(): {overflow}")
    if len(refusals) == 1:
        raise TypeError(f"{name}(): {refusals[0]}")
    tried = "".join(
        f"\n  {name}({', '.join(call.parameters)}): {error}"
        for call, error in zip(calls, refusals, strict=True)
    )
    raise TypeError(f"No overload of {name} takes these arguments:{tried}")


def _match(
    call: Call, types: ModuleTypes, args: Sequence[object], kwargs: Mapping[str, object]
) -> OverloadMatch:
    numbers = itertools.count(len(args))
    places = call.signature.bind(*range(len(args)), **{n: next(numbers) for n in kwargs}).arguments
    defaults = {name: value for name, value in call.defaults.items() if name not in places}
    places |= {name: next(numbers) for name in defaults}
    values = (*args, *kwargs.values(), *defaults.values())
    pack = next((name for name, role in call.roles.items() if role is ParameterRole.PACK), "")
    packed = places.pop(pack, ())
    with _about(pack):
        elements = [pack_element(values[at], for_kernel=takes_kernel(call)) for at in packed]
    chosen, cost = _template_arguments(call, types, {n: values[at] for n, at in places.items()})
    instantiation = Instantiation(call, types, chosen, elements)
    used: list[tuple[str, Converter, int]] = [
        *((n, Chosen(values[at]), at) for n, at in places.items() if n in call.variables),
        *((n, converter, places[n]) for n, converter in instantiation.arguments.items()),
        *((pack, *pair) for pair in zip(instantiation.pack, packed, strict=True)),
    ]
    for name, converter, place in used:
        with _about(name):
            converter.write(values[place], CallRequest())
        cost += converter.cost(values[place])
    steps = [(converter, place) for _, converter, place in used]
    return OverloadMatch(instantiation, places, steps, tuple(defaults.values()), cost)


def _template_arguments(
    call: Call, types: ModuleTypes, values: Mapping[str, Any]
) -> tuple[dict[str, str], int]:
    """The C++ for each, and what it costs that some are guesses."""
    found: dict[str, list[tuple[Basis, str]]] = {name: [] for name in call.variables}
    for name, value in values.items():
        with _about(name):
            for basis, variable, cpp in _deductions(call, name, value, types):
                found[variable].append((basis, cpp))
    chosen, cost = {}, 0
    for name, candidates in found.items():
        kinds = {basis for basis, _ in candidates}
        # The size of an element must not hang on whether the caller wrote 0 or 0.0.
        if not kinds or kinds == {Basis.PYTHON_SCALAR, Basis.UNTYPED_MEMORY}:
            raise MisfitError(f"the arguments do not tell the template argument; give {name}=")
        basis, chosen[name] = min(candidates, key=lambda candidate: candidate[0])
        cost += _GUESS * (basis >= Basis.PYTHON_SCALAR)
    return chosen, cost


def _deductions(
    call: Call, name: str, value: Any, types: ModuleTypes
) -> Iterator[tuple[Basis, str, str]]:
    role, cpp = call.roles[name], call.types[name]
    if role is ParameterRole.VALUE:
        yield from deductions(parse_pattern(cpp), value)
    elif role in LISTS:
        if not isinstance(value, list | tuple) or not all(isinstance(v, Object) for v in value):
            raise refusal("a list of properties", value)
        listed = ", ".join(each._type for each in value)
        yield Basis.TYPED, cpp.removeprefix("$"), f"{LISTS[role]}<{listed}>"
    elif value is not None:
        text = named_type(value) if role is ParameterRole.TYPE else _literal(cpp, value, types)
        yield Basis.GIVEN, name, text


def _literal(cpp: str, value: Any, types: ModuleTypes) -> str:
    if members := types.members(cpp):
        if not isinstance(value, types.classes[cpp]):
            raise refusal(types.classes[cpp].__name__, value)
        return f"{cpp}::{members[value]}"  # type: ignore[index]
    Number(cpp).write(value, CallRequest())
    return str(value).lower() if cpp == "bool" else str(int(value))


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, OverflowError) as error:
        raise type(error)(f"argument {name!r}: {error}") from None
