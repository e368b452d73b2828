"""Overloads that C++ tells apart and Python does not, or only just."""

from syclspec.generate.python.plan import Module, Overload
from syclspec.render.python_types import FLOATS, INTEGERS, integer_range

# Python accepts each of these as the next, and a type checker takes the first overload that fits.
_GENERALITY = {"bool": -1, "float": 1, "float | np.generic": 2, "object": 3}


def distinct(overloads: list[Overload]) -> list[Overload]:
    """The overloads that take different values, the preferred one first.

    Of `f(float)` and `f(double)` that is the wider. The other is there for NumPy's scalars.
    """

    def preference(overload: Overload) -> tuple[int, list[int]]:
        passed = [argument for argument in overload.arguments if not argument.keyword_only]
        generality = sum(_GENERALITY.get(argument.annotation, 0) for argument in passed)
        return generality, sorted(-_width(argument.cpp) for argument in passed)

    kept: dict[tuple[str, ...], Overload] = {}
    for overload in overloads:
        kept.setdefault(tuple(argument.cpp for argument in overload.arguments), overload)
    shapes = [_shape(overload) for overload in kept.values()]
    return sorted(
        kept.values(), key=lambda o: (preference(o)[0], shapes.index(_shape(o)), preference(o)[1])
    )


def tolerated_errors(module: Module) -> list[str]:
    """The mypy errors that a faithful stub of this module may have."""
    codes = []
    if any(len(function.stub_overloads) > 1 for function in module.callables):
        codes += ["overload-cannot-match", "overload-overlap"]
    for owner in module.classes:
        names = {method.name for method in owner.methods}
        # mypy wants `+=` and a reflected `+` to agree with `+`.
        if any(f"__{kind}{name[2:]}" in names for name in names for kind in "ir"):
            return [*codes, "misc"]
    return codes


def _width(cpp: str) -> int:
    if cpp in FLOATS:
        return -list(FLOATS).index(cpp)
    return integer_range(cpp).stop if cpp in INTEGERS else 0


def _shape(overload: Overload) -> tuple[str, ...]:
    return tuple(argument.annotation for argument in overload.arguments)
