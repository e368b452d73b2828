"""Python values to a snippet's parameters, and its results back."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from syclspec.conformance.plugin.coverage import split_list
from syclspec.conformance.running.process import Value, text

_DTYPES = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{"signed char": "int8", "short": "int16", "int": "int32"},
    **dict.fromkeys(("long", "long long", "ptrdiff_t"), "int64"),
    **{"unsigned char": "uint8", "unsigned short": "uint16"},
    **dict.fromkeys(("unsigned", "unsigned int"), "uint32"),
    **dict.fromkeys(("unsigned long", "unsigned long long", "size_t"), "uint64"),
    **{"bool": "bool", "half": "float16", "float": "float32", "double": "float64"},
}
_NOISE = re.compile(r"\b(?:const\b|std::|sycl::)|&")
_ARRAY = re.compile(r"(?:span|vector) ?<(.+)>|(.+)\*")


@dataclass(frozen=True)
class Parameter:
    name: str
    form: Literal["number", "array", "text", "kernel"]
    dtype: str | None = None  # None for a type that only the compiler knows
    written: bool = False


def parse_parameters(source: str) -> tuple[Parameter, ...]:
    return tuple(map(_parameter, split_list(source)))


def encode(parameter: Parameter, argument: Any, *, exact: bool) -> Value:
    """A kernel needs each number in its `exact` width; host code converts them itself."""
    if parameter.form == "text":
        return text(argument)
    if parameter.form == "array":
        array = _array(parameter, argument)
        return Value("U", 1, array.tobytes())
    if "int" in (parameter.dtype or "") and not isinstance(argument, np.bool_):
        argument = operator.index(argument)  # so that one that does not fit is refused
    number = np.asarray(argument, parameter.dtype)
    typed = parameter.dtype or isinstance(argument, np.generic)
    if number.ndim or number.dtype.kind not in "biuf" or (exact and not typed):
        raise TypeError(f"`{parameter.name}` takes a number of its own type, not {argument!r}.")
    if not exact:
        number = number.astype({"f": "f8", "u": "u8"}.get(number.dtype.kind, "i8"))
    return Value(number.dtype.kind, number.itemsize, number.tobytes())


def write_back(arrays: Sequence[Any], values: Sequence[Value]) -> None:
    for array, value in zip(arrays, values, strict=True):
        array[...] = np.frombuffer(value.data, array.dtype).reshape(array.shape)


def decode_result(values: Sequence[Value]) -> Any:
    if values and values[0].kind == "t":
        return tuple(map(_decode, values[1:]))
    return _decode(values[0]) if values else None


def _decode(value: Value) -> Any:
    if value.kind == "s":
        return value.data.decode(errors="replace")
    array = np.frombuffer(value.data, f"{value.kind.lower()}{value.width}")
    return array.copy() if value.kind.isupper() else array.item()


def _parameter(source: str) -> Parameter:
    name = re.split(r"\W", source)[-1]
    declared = source.removesuffix(name)
    plain = " ".join(_NOISE.sub("", declared).split())
    if not (name and plain):
        raise ValueError(f"Give the parameter `{source}` both a type and a name.")
    if plain in ("string", "kernel"):
        return Parameter(name, "text" if plain == "string" else "kernel")
    if array := _ARRAY.fullmatch(plain):
        written = not (plain.startswith("vector") or re.search(r"\bconst\b[^<]*[*>]", declared))
        return Parameter(name, "array", _DTYPES.get((array[1] or array[2]).strip()), written)
    return Parameter(name, "number", _DTYPES.get(plain))


def _array(parameter: Parameter, argument: Any) -> Any:
    if not isinstance(argument, np.ndarray):
        if parameter.written or not parameter.dtype:
            raise TypeError(f"`{parameter.name}` takes a NumPy array, not {type(argument)}.")
        return np.asarray(argument, parameter.dtype)
    if parameter.dtype and argument.dtype != parameter.dtype:
        raise TypeError(
            f"`{parameter.name}` takes an array of {parameter.dtype}, not of {argument.dtype}."
        )
    return argument
