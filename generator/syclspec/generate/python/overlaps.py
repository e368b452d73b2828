"""Overloads that C++ tells apart and Python does not, or only just."""

import re

from syclspec.generate.python.cpp_types import FLOATS, INTEGERS
from syclspec.generate.python.plan import Function, Module, Overload

_CLASS = re.compile(r"(dpctl\.)?[A-Z]\w*")


def distinct(overloads: list[Overload]) -> list[Overload]:
    """The overloads that Python can tell apart, in the order in which to try them.

    Of `f(float)` and `f(double)` the wider stays; `bool` is tried before `int`, and that
    before `float`, because Python accepts each as the next.
    """

    def width(overload: Overload) -> list[int]:
        names = (argument.type.name for argument in overload.arguments)
        return [INTEGERS[n].stop if n in INTEGERS else int(n == FLOATS[-1]) for n in names]

    def generality(overload: Overload) -> int:
        ranks = {"bool": -1, "float": 1}
        return sum(ranks.get(argument.annotation, 0) for argument in overload.arguments)

    kept: dict[tuple[str, ...], Overload] = {}
    for overload in overloads:
        shape = _shape(overload)
        if shape not in kept or width(overload) > width(kept[shape]):
            kept[shape] = overload
    return sorted(kept.values(), key=generality)


def tolerated_errors(module: Module) -> list[str]:
    """The mypy errors that a faithful stub of this module may have."""
    codes = []
    if any(map(_may_overlap, module.callables)):
        codes += ["overload-cannot-match", "overload-overlap"]
    for owner in module.classes:
        operands = {
            method.name: [_shape(overload)[1:] for overload in method.overloads]
            for method in owner.methods
        }
        # mypy wants `+=` to take whatever `+` takes.
        if any(operands.get(f"__i{name[2:]}", own) != own for name, own in operands.items()):
            return [*codes, "misc"]
    return codes


def _may_overlap(function: Function) -> bool:
    """Whether one call could suit two overloads. Only distinct classes rule that out."""
    seen: set[tuple[str, ...]] = set()
    for overload in function.stub_overloads:
        classes = tuple(name if _CLASS.fullmatch(name) else "" for name in _shape(overload))
        required = sum(not argument.default for argument in overload.arguments)
        calls = {classes[:count] for count in range(required, len(classes) + 1)}
        if calls & seen:
            return True
        seen |= calls
    return len(function.stub_overloads) > 1 and any(
        "| None" in name for overload in function.overloads for name in _shape(overload)
    )


def _shape(overload: Overload) -> tuple[str, ...]:
    return tuple(argument.annotation for argument in overload.arguments)
