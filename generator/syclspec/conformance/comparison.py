"""Comparing what SYCL code gave with what it should, exactly or within bounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from syclspec.conformance.building.arguments import Float32, is_bfloat16
from syclspec.conformance.verdicts import Mismatch


@dataclass(frozen=True)
class Bounds:
    """Numbers or arrays. A value holds if it is within any one of them."""

    ulp: Any = None
    rtol: Any = None
    atol: Any = None


def compare(actual: Any, expected: Any, bounds: Bounds, inputs: Mapping[str, Any]) -> None:
    """Raises `Mismatch`. `expected` is broadcast to `actual`."""
    __tracebackhide__ = True
    actual, expected = _as_array(actual), np.asarray(expected)
    try:
        if expected.size and not actual.size:
            raise ValueError  # broadcasting would let an empty result match any one value
        expected = np.broadcast_to(expected, actual.shape)
    except ValueError:
        message = f"Got {show(actual)} of shape {actual.shape}, but expected {show(expected)}."
        raise Mismatch(message, describe(inputs)) from None
    given = {name: bound for name, bound in vars(bounds).items() if bound is not None}
    with np.errstate(all="ignore"):
        errors = {name: _error(name, actual, expected) for name in given}
        excess = _excess(errors, given) if given else _differs(actual, expected)
    if not (count := np.count_nonzero(excess)):
        return
    place = tuple(int(n) for n in np.unravel_index(excess.argmax(), excess.shape))
    message = f"Got {show(actual[place])}, but expected {show(expected[place])}"
    message += f", at {list(place)}" if place else ""
    for name, bound in given.items():
        kind = {"ulp": "the error in ULP", "rtol": "the relative error", "atol": "the error"}[name]
        allowed = _at(bound, actual.shape, place)
        message += f"; {kind} is {float(errors[name][place]):.4g}, over {float(allowed):.4g}"
    if place and given:
        message += f". This is the worst of {count:,} values out of bounds, among {actual.size:,}"
    elif place:
        message += f"; {count:,} of {actual.size:,} values differ"
    there = {name: _at(value, actual.shape, place) for name, value in inputs.items()}
    raise Mismatch(f"{message}.", describe(there))


def describe(inputs: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={show(value)}" for name, value in inputs.items())


def show(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return " ".join(np.array2string(value, threshold=12, separator=", ").split())
    if isinstance(value, np.unsignedinteger) and value > 255:
        return f"{value} ({int(value):#x})"
    return repr(value.item() if isinstance(value, np.generic | np.ndarray) else value)


def _as_array(actual: Any) -> Any:
    items = actual if isinstance(actual, list | tuple) and actual else [actual]
    return np.asarray(actual, np.float32 if all(type(each) is Float32 for each in items) else None)


def _is_float(array: Any) -> bool:
    return bool(array.dtype.kind == "f" or is_bfloat16(array))


def _widened(array: Any, dtype: type) -> Any:
    return (array.astype(np.float32) if is_bfloat16(array) else array).astype(dtype)


def _differs(actual: Any, expected: Any) -> Any:
    if not (_is_float(actual) or _is_float(expected)):
        return np.asarray(actual != expected)
    both_are_floats = _is_float(actual) and _is_float(expected)
    actual, expected = (_widened(a, np.float64) if _is_float(a) else a for a in (actual, expected))
    wrong = actual != expected
    if both_are_floats:
        wrong |= np.signbit(actual) != np.signbit(expected)
        wrong &= ~(np.isnan(actual) & np.isnan(expected))
    return np.asarray(wrong)


def _error(kind: str, actual: Any, expected: Any) -> Any:
    """In the unit of that kind of bound. It is infinite where only one is a NaN or infinite."""
    got, wanted = _widened(actual, np.longdouble), _widened(expected, np.longdouble)
    agree = (got == wanted) | (np.isnan(got) & np.isnan(wanted))
    unit = np.abs(wanted) if kind == "rtol" else 1
    if _is_float(actual):
        # A result too large for its type rounds to infinity.
        agree |= np.isinf(got) & (_widened(wanted, np.float64).astype(actual.dtype) == actual)
    if kind == "ulp":
        if not _is_float(actual):
            raise TypeError(f"`ulp` is for floating-point results, and these are {actual.dtype}.")
        type = (import_module("ml_dtypes") if is_bfloat16(actual) else np).finfo(actual.dtype)
        exponent = np.where(wanted == 0, type.minexp, np.frexp(wanted)[1] - 1)
        last_place = np.clip(exponent, type.minexp, type.maxexp - 1) - type.nmant
        unit = np.ldexp(np.longdouble(1), last_place)
    error = np.abs(got - wanted) / unit
    return np.where(agree, 0, np.where(np.isnan(error), np.inf, error))


def _excess(errors: Mapping[str, Any], bounds: Mapping[str, Any]) -> Any:
    """0 where a value holds, and else how many times it exceeds the nearest bound."""
    ratios = []
    for name, error in errors.items():
        bound = np.broadcast_to(_widened(np.asarray(bounds[name]), np.longdouble), error.shape)
        # A bound that follows from the expected value is a NaN where that is one.
        if np.any(bound < 0):
            raise ValueError(f"`{name}` cannot be negative.")
        holds = (error == 0) | ((error <= bound) & np.isfinite(error))
        ratios.append(np.where(holds, 0, np.fmax(error / np.fmax(bound, 2.0**-1000), 1)))
    return np.asarray(np.min(ratios, axis=0))


def _at(value: Any, shape: tuple[int, ...], place: tuple[int, ...]) -> Any:
    try:
        return np.broadcast_to(value, shape)[place] if np.ndim(value) else value
    except ValueError:
        return value
