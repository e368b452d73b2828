"""dpctl's objects to and from the addresses of their SYCL objects."""

import ctypes
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pkgutil import resolve_name
from typing import Any

from syclspec.render.python_types import DPCTL_CLASSES, KERNEL, PLATFORM

CLASSES: dict[str, type] = {cpp: resolve_name(python) for cpp, python in DPCTL_CLASSES.items()}


def from_address(cpp_name: str, address: int) -> object:
    """A dpctl object with its own copy of the SYCL object. A platform comes as a device."""
    if cpp_name == PLATFORM:
        return _maker("sycl::device")(address).sycl_platform
    if cpp_name == KERNEL:
        return _maker(cpp_name, ctypes.c_char_p)(address, b"")
    return _maker(cpp_name)(address)


@cache
def _maker(cpp_name: str, *further: type) -> Callable[..., Any]:
    """`SyclDevice_Make` or its like, from dpctl's C API."""
    made = CLASSES[cpp_name]
    capsule = import_module(made.__module__).__pyx_capi__[f"{made.__name__}_Make"]
    get_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    name = get_name(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    pointer = get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, *further)(pointer)
