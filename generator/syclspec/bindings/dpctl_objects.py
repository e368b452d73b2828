"""dpctl's objects to and from the addresses of their SYCL objects."""

import ctypes
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from syclspec.errors import SyclspecError
from syclspec.generate.python.cpp_types import DPCTL_CLASSES
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA

_PLATFORM = "sycl::platform"  # crosses as one of its devices


def dpctl_class(cpp_name: str) -> type:
    try:
        found: type = getattr(import_module("dpctl"), DPCTL_CLASSES[cpp_name])
    except ImportError as error:
        raise SyclspecError(f"Cannot import dpctl: {error}.", INSTALL_DEVICE_EXTRA) from None
    return found


def to_address(cpp_name: str, value: Any, borrowed: list[object]) -> int:
    """`borrowed` gains whatever must stay alive while the address is in use."""
    if cpp_name == _PLATFORM:
        if not (devices := value.get_devices()):
            raise ValueError(f"The platform {value.name} has no device, so C++ cannot be given it.")
        value = devices[0]
    borrowed.append(value)
    return int(value.addressof_ref())


def from_address(cpp_name: str, address: int) -> object:
    """A dpctl object with its own copy of the SYCL object."""
    if cpp_name == _PLATFORM:
        return _maker("sycl::device")(address).sycl_platform
    return _maker(cpp_name)(address)


@cache
def _maker(cpp_name: str) -> Callable[[int], Any]:
    """`SyclDevice_Make` or its like, from dpctl's C API."""
    made = dpctl_class(cpp_name)
    capsule = import_module(made.__module__).__pyx_capi__[f"{made.__name__}_Make"]
    get_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    name = get_name(("PyCapsule_GetName", ctypes.pythonapi))(capsule)
    pointer = get_pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name)
    return ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p)(pointer)
