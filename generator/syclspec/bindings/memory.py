"""The memory behind arrays, buffers and USM objects, and how long it is kept."""

import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np

from syclspec.bindings.exceptions import MisfitError
from syclspec.render.python_types import BFLOAT16, NUMBERS

DTYPES: dict[str, np.dtype[Any]] = {
    cpp: np.dtype(ml_dtypes.bfloat16 if cpp == BFLOAT16 else name) for cpp, name in NUMBERS.items()
}
CPP_NAMES = {dtype: cpp for cpp, dtype in reversed(DTYPES.items())}

# Its thread starts with the first command. The interpreter waits for it before it frees anything.
_KEEPER = ThreadPoolExecutor(1, "syclspec-memory")


class Memory(NamedTuple):
    owner: object
    address: int
    size: int  # in bytes
    dtype: np.dtype[Any] | None  # None for an allocation, which has no type
    writable: bool
    context: Any = None  # of USM
    export: object = None  # while this lives, the owner cannot be resized


def memory_of(value: Any) -> Memory | None:
    """None if the value is no memory. Memory with gaps is refused."""
    if isinstance(value, np.ndarray):
        return _host_memory(value, value)
    if usm := getattr(value, "__sycl_usm_array_interface__", None):
        return _usm_memory(value, usm)
    if isinstance(value, np.generic):
        return None
    try:
        view = memoryview(value)
    except TypeError:
        return None
    return _host_memory(value, np.asarray(view))


def _host_memory(owner: object, array: np.ndarray[Any, Any]) -> Memory:
    if array.dtype.hasobject:
        raise MisfitError("the array holds Python objects")
    if not array.flags.forc:
        raise MisfitError("the memory is not contiguous")
    address = array.__array_interface__["data"][0]
    return Memory(owner, address, array.nbytes, array.dtype, array.flags.writeable, export=array)


def _usm_memory(owner: object, interface: Mapping[str, Any]) -> Memory:
    dtype, shape = np.dtype(interface["typestr"]), interface["shape"]
    address, read_only = interface["data"]
    context = getattr(interface.get("syclobj"), "sycl_context", interface.get("syclobj"))
    count = math.prod(shape)
    # dpctl's allocations, unlike arrays, have no offset, and set the flag though they are writable.
    if dtype == np.uint8 and len(shape) == 1 and "offset" not in interface:
        return Memory(owner, address, count, None, True, context)
    if (strides := interface.get("strides")) and count:
        step = 1
        for stride, length in sorted(zip(strides, shape, strict=True)):
            if length > 1 and stride != step:
                raise MisfitError("the memory is not contiguous")
            step *= length
    address += interface.get("offset", 0) * dtype.itemsize
    return Memory(owner, address, count * dtype.itemsize, dtype, not read_only, context)


def keep_until(event: Any, objects: object) -> None:
    """Hold a reference to `objects` until the event's command has ended."""
    try:
        _KEEPER.submit(_wait, event, objects)
    except RuntimeError:  # the interpreter is shutting down
        event.wait()


def _wait(event: Any, _objects: object) -> None:
    event.wait()
