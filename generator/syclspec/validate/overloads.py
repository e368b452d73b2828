"""Whether the function that a call reaches is the one that the spec declares."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any

from syclspec.checks.calls import is_operator
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.validate.cursors import Callee, Type, aliased, number

_PRIVATE_TYPE = re.compile(r"(?:[^<]*::)?(?:detail|details|impl|internal|__\w+)(?:::|<|$)")
# Copies of these refer to one object, so that taking one by value loses nothing.
_HANDLE = re.compile(
    r"sycl::(?:\w+::)*(?:queue|context|device|platform|event|kernel|buffer|\w+_(?:graph|bundle))\b"
)


@dataclass(frozen=True, slots=True)
class Match:
    complaint: str = ""  # empty if it is the specified overload
    is_loose: bool = False  # it takes by const what the spec takes as mutable
    loses_output: bool = False


def match(
    declaration: Declaration, probe: Mapping[str, Any], call: str, spec_words: frozenset[str]
) -> Match:
    """`probe` has the cursors of a probe's aliases, by name, and `call` names one of them."""
    callee = Callee.of(probe[call])
    is_infix = is_operator(declaration.name)
    if callee is None:
        return Match("exists only as a built-in operator, after a conversion" if is_infix else "")
    if callee.takes_anything:
        main = Callee.of(probe["call"])
        is_fallback = main is not None and not main.takes_anything
        return Match("leaves a call that the spec allows to a catch-all overload" * is_fallback)
    names = takewhile(probe.__contains__, (f"Parameter{n}" for n in count(1)))
    wanted: list[Type | None] = [Type.of(aliased(probe[name])) for name in names]
    if call[-1].isdigit():
        del wanted[int(call.rpartition("_")[2]) :]
    taken: list[Type | None] = list(callee.parameters)
    if is_infix:  # a member on one side may be a non-member on the other
        if declaration.kind is Kind.METHOD:
            wanted.insert(0, Type.of(aliased(probe["Owner"])))
        if callee.is_method:
            taken.insert(0, None)
    if len(taken) < len(wanted):
        return Match("takes `...` in place of a parameter")
    is_loose = False
    for position, (want, take) in enumerate(zip(wanted, taken, strict=False)):
        if want is None or take is None:
            continue
        if want.bare == take.bare:
            if _loses_writes(want, take) and not is_infix:
                return Match(f"takes `{take}` by value, not `{want}`", loses_output=True)
            is_loose |= _is_mutable(want) and take.reference == "&" and take.is_const
        elif want.pointee is not None and want.pointee == take.pointee:
            is_loose = True
        elif not _is_internal(take, callee, position, spec_words):
            return Match(f"takes `{take}`, not `{want}`, so a call needs an implicit conversion")
    return Match("", is_loose and Qualifier.DEFAULTED not in declaration.qualifiers)


def wrong_default(probe: Mapping[str, Any], callee: Callee) -> str:
    """A complaint about a default argument that is another number or enumerator."""
    if not any(name.startswith("default") for name in probe):
        return ""
    for position, parameter in enumerate(callee.function.get_arguments(), 1):
        if (stated := probe.get(f"default{position}")) is not None:
            wanted, actual = number(stated), number(parameter)
            if wanted is not None and actual is not None and wanted != actual:
                return f"has another default for argument {position}: {actual}, not {wanted}"
    return ""


def _is_mutable(type_: Type) -> bool:
    return bool(type_.reference) and not type_.is_const


def _loses_writes(want: Type, take: Type) -> bool:
    is_output = want.reference == "&" and not want.is_const
    return is_output and not take.reference and not _HANDLE.match(want.bare)


def _is_internal(take: Type, callee: Callee, position: int, spec_words: frozenset[str]) -> bool:
    """An adapter or a base class that is the implementation's own business."""
    if _PRIVATE_TYPE.match(take.bare):
        return True
    name = take.bare.partition("<")[0].rpartition("::")[2]
    is_class = "::" in take.bare and take.pointee is None and bool(take.reference)
    return is_class and name not in spec_words and callee.binds_directly(position)
