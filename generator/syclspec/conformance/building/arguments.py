"""Python values to a snippet's parameters, and its results back."""

import operator
from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import Any

import numpy as np

from syclspec.conformance.building.parameters import SnippetParameter
from syclspec.conformance.running.wire import WireValue, integers, text


class Float32(float):
    """A C++ `float`. It is Python's float, and tells `expect` how large its last place is."""

    dtype = np.dtype(np.float32)


def numpy_type(name: str | None) -> Any:
    """ml_dtypes takes longer to import than NumPy and pytest together, so it waits for a use."""
    return import_module("ml_dtypes").bfloat16 if name == "bfloat16" else name


def is_bfloat16(array: Any) -> bool:
    return bool(array.dtype.type.__name__ == "bfloat16")


def encode(parameter: SnippetParameter, argument: Any, *, exact: bool) -> WireValue:
    """A kernel needs each number in its `exact` width; host code converts them itself."""
    match parameter.form:
        case "text":
            return text(argument)
        case "local":
            return _local_memory(parameter, argument)
        case "array":
            return WireValue("U", 1, _laid_out(parameter, _array(parameter, argument)))
    dtype, count = parameter.element.dtype, parameter.element.count
    if count:
        return WireValue("r", 1, _laid_out(parameter, _elements(parameter, argument)))
    if "int" in (dtype or "") and not isinstance(argument, np.bool_):
        argument = operator.index(argument)  # so that one that does not fit is refused
    value = np.asarray(argument, numpy_type(dtype))
    is_number = not value.ndim and (value.dtype.kind in "biuf" or is_bfloat16(value))
    if is_number and not exact:
        kind = {"u": "u", "b": "i", "i": "i"}.get(value.dtype.kind, "f")
        return WireValue(kind, 8, value.astype(f"{kind}8").tobytes())
    if not (is_number if dtype else isinstance(argument, np.generic | np.ndarray)):
        raise TypeError(f"`{parameter.name}` takes a number of its own type, not {argument!r}.")
    return WireValue("r", 1, value.tobytes())


def write_back(parameter: SnippetParameter, array: Any, value: WireValue) -> None:
    flat = np.frombuffer(value.data, array.dtype)
    if _needs_padding(parameter, array):
        flat = flat.reshape(-1, 4)[:, :3]
    array[...] = flat.reshape(array.shape)


def decode_result(values: Sequence[WireValue]) -> Any:
    if values and values[0].kind == "t":
        return tuple(_decoded(iter(values[1:])))
    return next(_decoded(iter(values)), None)


def _decoded(values: Iterator[WireValue]) -> Iterator[Any]:
    for value in values:
        if value.kind == "s":
            yield value.text
        elif value.kind == "x":
            columns = np.frombuffer(value.data, np.int64).item()
            yield _numbers(next(values)).reshape(-1 if columns else 0, columns)
        elif value.kind.isupper():
            yield _numbers(value)
        elif value.kind in "fg" and value.width < 8:
            number = _numbers(value)[0]
            yield Float32(number) if value.width == 4 else number
        else:
            yield _numbers(value).item()


def _numbers(value: WireValue) -> Any:
    kind = value.kind.lower()
    dtype = numpy_type("bfloat16" if kind == "g" else f"{kind}{value.width}")
    return np.frombuffer(value.data, dtype).copy()


def _array(parameter: SnippetParameter, argument: Any) -> Any:
    dtype = parameter.element.dtype
    if not isinstance(argument, np.ndarray):
        if parameter.written or not dtype:
            raise TypeError(f"`{parameter.name}` takes a NumPy array, not {type(argument)}.")
        return np.asarray(argument, numpy_type(dtype))
    if dtype and argument.dtype != numpy_type(dtype):
        raise TypeError(f"`{parameter.name}` takes an array of {dtype}, not of {argument.dtype}.")
    return argument


def _elements(parameter: SnippetParameter, argument: Any) -> Any:
    """Of one vec or marray."""
    dtype, count = parameter.element.dtype, parameter.element.count
    if np.shape(argument) != (count,):
        raise TypeError(f"`{parameter.name}` takes {count} numbers, not {argument!r}.")
    is_integral = "int" in (dtype or "")
    return np.asarray(
        [*map(operator.index, argument)] if is_integral else argument, numpy_type(dtype)
    )


def _laid_out(parameter: SnippetParameter, array: Any) -> bytes:
    if _needs_padding(parameter, array):
        array = np.pad(array.reshape(-1, 3), [(0, 0), (0, 1)])
    count = 4 if parameter.element.padded else parameter.element.count
    if count and array.size % count:
        rows = f"rows of {parameter.element.count}"
        raise TypeError(f"`{parameter.name}` takes {rows}, not the shape {array.shape}.")
    laid_out: bytes = array.tobytes()
    return laid_out


def _needs_padding(parameter: SnippetParameter, array: Any) -> bool:
    return parameter.element.padded and array.shape[-1:] == (3,)


def _local_memory(parameter: SnippetParameter, argument: Any) -> WireValue:
    element, extents = parameter.element, np.atleast_1d(argument).tolist()
    if not element.dtype:
        raise TypeError(f"`{parameter.name}` must hold numbers, or vecs or marrays of them.")
    if len(extents) != parameter.dimensions or not all(type(n) is int and n > 0 for n in extents):
        wanted = f"its range, as {parameter.dimensions} positive whole numbers"
        raise TypeError(f"`{parameter.name}` takes {wanted}, not {argument!r}.")
    size = np.dtype(numpy_type(element.dtype)).itemsize * (
        4 if element.padded else element.count or 1
    )
    return integers(size, *extents)._replace(kind="l")
