"""How values cross between Python and C++; wire.hpp is the other side."""

import ctypes
import io
import numbers
import struct
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from syclspec.bindings import dpctl_objects
from syclspec.bindings.calls import Object, Types
from syclspec.generate.python.cpp_types import (
    DPCTL_CLASSES,
    FLOATS,
    INDEX_SPACES,
    INTEGERS,
    POINTERS,
    CppType,
)

SIZE = CppType("size_t")
STRING = CppType("std::string")
_DELETER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


def _number_format(name: str) -> str:
    return "=d" if name in FLOATS else "=q" if name in INTEGERS and INTEGERS[name].start else "=Q"


def _fixed_size(cpp: CppType, constants: Mapping[str, str]) -> tuple[CppType, int]:
    """The element type and the length of an array, a range or an id."""
    count = cpp.arguments[-1].name
    element = SIZE if cpp.name in INDEX_SPACES else cpp.arguments[0]
    return element, int(constants.get(count.removeprefix("$"), count))


def _is_one_index(cpp: CppType) -> bool:
    return cpp.name in INDEX_SPACES and cpp.arguments[0].name == "1"


def _expect(value: object, kind: type, description: str = "") -> None:
    if not isinstance(value, kind):
        raise TypeError(f"expected {description or kind.__name__}, not {type(value).__name__}")


class Request:
    """Arguments on their way to C++. One that does not fit its type raises."""

    def __init__(self, types: Types, constants: Mapping[str, str]) -> None:
        self._types = types
        self._constants = constants
        self.data = bytearray()
        self.borrowed: list[object] = []

    def write(self, cpp: CppType, value: Any) -> None:
        if cpp.name in self._types.classes:
            _expect(value, self._types.classes[cpp.name])
            members = self._types.members(cpp.name)
            self.borrowed.append(value)
            self.write(SIZE, list(members).index(value) if members else value._address)
        elif cpp.name in DPCTL_CLASSES:
            _expect(value, dpctl_objects.dpctl_class(cpp.name), f"dpctl.{DPCTL_CLASSES[cpp.name]}")
            self.write(SIZE, dpctl_objects.to_address(cpp.name, value, self.borrowed))
        elif cpp.name in POINTERS:
            self._write_pointer(value)
        elif _is_one_index(cpp):
            self.write(SIZE, value)
        elif cpp.name == STRING.name:
            _expect(value, str)
            self.write(SIZE, len(encoded := value.encode()))
            self.data += encoded
        elif cpp.name == "std::optional":
            self.write(SIZE, value is not None)
            if value is not None:
                self.write(cpp.arguments[0], value)
        elif cpp.arguments:
            self._write_sequence(cpp, value)
        else:
            self._write_number(cpp.name, value)

    def _write_number(self, name: str, value: Any) -> None:
        if name in FLOATS:
            _expect(value, numbers.Real, "float")
        elif name == "bool":
            _expect(value, bool)
        else:
            _expect(value, numbers.Integral, "int")
            if int(value) not in INTEGERS[name]:
                raise OverflowError(f"{value} does not fit in {name}")
        self.data += struct.pack(_number_format(name), value)

    def _write_pointer(self, value: Any) -> None:
        if usm := getattr(value, "__sycl_usm_array_interface__", None):
            value = usm["data"][0] + usm.get("offset", 0) * int(usm["typestr"][2:])
        _expect(value, numbers.Integral, "an address or USM memory")
        self.write(SIZE, value)

    def _write_sequence(self, cpp: CppType, values: Any) -> None:
        _expect(values, Sequence, "a sequence")
        if cpp.name == "std::vector":
            element = cpp.arguments[0]
            self.write(SIZE, len(values))
        else:
            element, length = _fixed_size(cpp, self._constants)
            if len(values) != length:
                raise TypeError(f"expected {length} values, not {len(values)}")
        for value in values:
            self.write(element, value)


class Reply:
    """A result on its way from C++. Objects in it keep `owners` alive."""

    def __init__(
        self, data: bytes, types: Types, constants: Mapping[str, str], owners: Sequence[object]
    ) -> None:
        self._data = io.BytesIO(data)
        self._types = types
        self._constants = constants
        self._owners = tuple(owners)

    def read(self, cpp: CppType) -> Any:
        if cpp.name == "void":
            return None
        if members := self._types.members(cpp.name):
            return list(members)[self.read(SIZE)]
        if cpp.name in self._types.classes:
            return self.adopt(object.__new__(self._types.classes[cpp.name]))
        if cpp.name in DPCTL_CLASSES:
            address, delete = self.read(SIZE), _DELETER(self.read(SIZE))
            try:
                return dpctl_objects.from_address(cpp.name, address)
            finally:
                delete(address)
        if cpp.name == STRING.name:
            return self._data.read(self.read(SIZE)).decode(errors="replace")
        if cpp.name == "std::optional":
            return self.read(cpp.arguments[0]) if self.read(SIZE) else None
        if cpp.name == "std::vector":
            return [self.read(cpp.arguments[0]) for _ in range(self.read(SIZE))]
        if cpp.arguments and not _is_one_index(cpp):
            element, length = _fixed_size(cpp, self._constants)
            values = [self.read(element) for _ in range(length)]
            return tuple(values) if cpp.name in INDEX_SPACES else values
        (number,) = struct.unpack(_number_format(cpp.name), self._data.read(8))
        return bool(number) if cpp.name == "bool" else number

    def adopt(self, instance: Object) -> Object:
        """Make `instance` the owner of the C++ object that comes next."""
        instance._address, instance._owners = self.read(SIZE), self._owners
        # At exit the SYCL runtime may be gone before the object.
        weakref.finalize(instance, _DELETER(self.read(SIZE)), instance._address).atexit = False
        return instance
