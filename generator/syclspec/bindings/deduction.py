"""Template arguments, from the Python values of a call."""

import ctypes
import enum
from collections.abc import Iterator
from typing import Any

import numpy as np

from syclspec.bindings import dpctl_objects
from syclspec.bindings.calls import Object
from syclspec.bindings.converters import refusal
from syclspec.bindings.exceptions import MisfitError
from syclspec.bindings.memory import CPP_NAMES, memory_of
from syclspec.cpp import Form, TypeNode
from syclspec.render.python_types import ARRAYS, INDEX_SPACES, ND_RANGE, VARIABLE, parse_pattern

_PYTHON_TYPES = {bool: "bool", int: "int64_t", float: "double", str: "std::string"}


class Basis(enum.IntEnum):
    """Where a template argument comes from. The lowest decides, and the other values convert."""

    GIVEN = 0
    TYPED = 1
    NUMPY_SCALAR = 2
    PYTHON_SCALAR = 3
    UNTYPED_MEMORY = 4


def named_type(value: Any) -> str:
    """The C++ type for a keyword such as `dtype=`: a dtype, a class, or C++ as text."""
    for cpp, python in dpctl_objects.CLASSES.items():
        if value is python:
            return cpp
    if isinstance(value, type) and issubclass(value, Object):
        return value._cpp_name
    if isinstance(value, str) and ("::" in value or value == "void"):
        return str(parse_pattern(value))
    dtype = np.dtype(value)
    if dtype.subdtype and len(dtype.shape) == 1:
        return f"sycl::marray<{_element(dtype.base)}, {dtype.shape[0]}>"
    return _element(dtype)


def type_of(value: Any) -> tuple[Basis, str]:
    """The C++ type of a value that is passed for a bare template parameter."""
    if isinstance(value, np.generic):
        return Basis.NUMPY_SCALAR, _element(value.dtype)
    if type(value) in _PYTHON_TYPES:
        return Basis.PYTHON_SCALAR, _PYTHON_TYPES[type(value)]
    if isinstance(value, Object):
        return Basis.TYPED, value._type
    if isinstance(value, enum.Enum) and hasattr(value, "_cpp_name"):
        return Basis.TYPED, value._cpp_name
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return Basis.TYPED, f"sycl::marray<{_element(value.dtype)}, {len(value)}>"
    if isinstance(value, tuple) and value:
        is_nested = isinstance(value[0], tuple)
        name, sizes = (ND_RANGE, value[0]) if is_nested else ("sycl::range", value)
        return Basis.TYPED, f"{name}<{len(sizes)}>"
    for cpp, python in dpctl_objects.CLASSES.items():
        if isinstance(value, python):
            return Basis.TYPED, cpp
    raise MisfitError(f"no C++ type corresponds to this {type(value).__name__}")


def deductions(pattern: TypeNode, value: Any) -> Iterator[tuple[Basis, str, str]]:
    """What the value says of each variable in its parameter's type: basis, name and C++."""
    if not any(map(_variable, pattern.walk())):
        return
    arguments = pattern.arguments or ()
    if pattern.inner and pattern.form is Form.POINTER:
        if memory := memory_of(value):
            basis = Basis.UNTYPED_MEMORY if memory.dtype is None else Basis.TYPED
            element = "uint8_t" if memory.dtype is None else _element(memory.dtype)
            target = pattern.inner.arguments[0] if pattern.inner.arguments else pattern.inner
            yield from _matches(target, parse_pattern(element), basis)
    elif pattern.inner:
        is_scalar = isinstance(value, np.ndarray) and value.size == 1 and _variable(pattern.inner)
        yield from deductions(pattern.inner, value.flat[0] if is_scalar else value)
    elif name := _variable(pattern):
        basis, cpp = type_of(value)
        yield basis, name, cpp
    elif isinstance(value, Object):
        yield from _matches(pattern, parse_pattern(value._type), Basis.TYPED)
    elif pattern.name == "std::optional":
        yield from () if value is None else deductions(arguments[0], value)
    elif pattern.name in (*INDEX_SPACES, ND_RANGE):
        sizes = _items(value)[0] if pattern.name == ND_RANGE else value
        count = 1 if isinstance(sizes, int | np.integer) else len(_items(sizes))
        yield Basis.TYPED, _variable(arguments[0]), str(count)
    elif pattern.name in (*ARRAYS, "std::array", "std::vector"):
        yield from deductions(arguments[0], _items(value)[0]) if _is_filled(value) else ()
        if name := (arguments[1:] and _variable(arguments[1])) or "":
            yield Basis.TYPED, name, str(len(_items(value)))
    else:
        raise refusal(pattern.name, value)


def pack_element(value: Any, *, for_kernel: bool) -> str:
    """The C++ type of one argument in a parameter pack."""
    if hasattr(value, "__sycl_usm_array_interface__"):
        return "const void*" if for_kernel else "void*"
    is_typed = isinstance(value, np.generic | Object)
    if for_kernel and not is_typed:
        raise refusal("USM memory or a scalar of the kernel's type, such as np.int32(1)", value)
    return type_of(value)[1]


def plain_scalar(value: Any) -> Any:
    """dpctl gives scalars to kernels as ctypes values."""
    if isinstance(value, ctypes._SimpleCData):
        return np.dtype(type(value)).type(value.value)
    return value


def _matches(pattern: TypeNode, actual: TypeNode, basis: Basis) -> Iterator[tuple[Basis, str, str]]:
    if name := _variable(pattern):
        yield basis, name, str(actual)
    elif pattern.name != actual.name:
        raise TypeError(f"expected {pattern.name}, not {actual.name}")
    else:
        for pair in zip(pattern.arguments or (), actual.arguments or (), strict=False):
            yield from _matches(*pair, basis)


def _variable(node: TypeNode) -> str:
    return node.name.removeprefix(VARIABLE) if node.name.startswith(VARIABLE) else ""


def _is_filled(value: Any) -> bool:
    return not isinstance(value, list | tuple | np.ndarray) or len(value) > 0


def _items(value: Any) -> Any:
    if not isinstance(value, list | tuple | np.ndarray):
        raise refusal("a sequence", value)
    if getattr(value, "ndim", 1) != 1 or not len(value):
        raise MisfitError("expected a flat sequence that is not empty")
    return value


def _element(dtype: np.dtype[Any]) -> str:
    if dtype not in CPP_NAMES:
        raise MisfitError(f"no C++ type corresponds to the dtype {dtype}")
    return CPP_NAMES[dtype]
