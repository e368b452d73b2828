"""How values cross between Python and C++; converters.hpp is the other side."""

import ctypes
import enum
import io
import numbers
import struct
import weakref
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from syclspec.bindings import dpctl_objects
from syclspec.bindings.calls import Object
from syclspec.bindings.exceptions import MisfitError
from syclspec.bindings.memory import CPP_NAMES, DTYPES, Memory, memory_of
from syclspec.render.python_types import DPCTL_CLASSES, FLOATS, INTEGERS, PLATFORM, integer_range

# A format for `struct`, and what gives the number to pack, or None for a value that does not fit.
Word = tuple[str, Callable[[Any], Any] | None]

WORD = struct.Struct("=Q")
_DELETER = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
_BY_DTYPE_NAME = {dtype.name: cpp for dtype, cpp in CPP_NAMES.items()}
_REALS = (float, int, numbers.Real, *(DTYPES[name].type for name in FLOATS))


class CallRequest(bytearray):
    """Arguments on their way to C++."""

    borrowed: tuple[object, ...] = ()  # the memory and the objects that it points to
    temporaries: tuple[object, ...] = ()


class CallReply(io.BytesIO):
    """A result on its way from C++."""

    borrowed: tuple[object, ...] = ()  # by the request

    def word(self) -> int:
        return int.from_bytes(self.read(8), "little")


class Converter:
    tag: str  # its counterpart in namespace syclspec_wire

    def write(self, value: Any, request: CallRequest) -> None:
        """Raises `TypeError` or `OverflowError` if the value does not fit."""
        raise NotImplementedError

    def read(self, reply: CallReply) -> Any:
        raise NotImplementedError

    def cost(self, value: Any) -> int:
        """Of a value that fits: 0 if it needs no conversion. The cheapest overload is called."""
        return 0

    def as_word(self) -> Word | None:
        """If a value of a type that was accepted before crosses as eight bytes: how."""
        return None


def refusal(expected: str, value: object) -> TypeError:
    return TypeError(f"expected {expected}, not {type(value).__name__}")


class Number(Converter):
    def __init__(self, name: str, *, as_numpy: bool = False) -> None:
        self.tag = f"Number<{name}>"
        self.name, self.dtype = name, DTYPES[name]
        self._range = integer_range(name) if name in INTEGERS else None
        signed = self._range is not None and self._range.start
        self._format = struct.Struct("=d" if name in FLOATS else "=q" if signed else "=Q")
        self._is_narrow = name in FLOATS and self.dtype.itemsize == 2
        self._python = bool if name == "bool" else float if name in FLOATS else int
        is_numpy = self._is_narrow or (as_numpy and name != "bool")
        self._result = self.dtype.type if is_numpy else self._python

    def write(self, value: Any, request: CallRequest) -> None:
        if self._range is not None:
            if not isinstance(value, int | np.integer | numbers.Integral):
                raise refusal("int", value)
            if int(value) not in self._range:
                raise OverflowError(f"{value} does not fit in {self.name}")
        elif self._python is bool:
            if not isinstance(value, bool | np.bool_):
                raise refusal("bool", value)
        elif not isinstance(value, _REALS) and getattr(value, "_type", None) != self.name:
            raise refusal("float", value)
        elif self._is_narrow:
            value = self.dtype.type(float(value))  # C++ would round twice
        request += self._format.pack(self._python(value))

    def read(self, reply: CallReply) -> Any:
        return self._result(self._format.unpack(reply.read(8))[0])

    def as_word(self) -> Word | None:
        if self._range is None:
            return None if self._is_narrow else ("?7x" if self._python is bool else "d", None)
        size = self.dtype.itemsize
        code = {1: "b", 2: "h", 4: "i", 8: "q"}[size]
        return f"{code if self._range.start else code.upper()}{8 - size}x", None

    def unpacking(self) -> tuple[Callable[[Any], tuple[Any, ...]], Callable[[Any], Any]]:
        """`read`, in two steps that need no `CallReply`."""
        return self._format.unpack_from, self._result

    def cost(self, value: Any) -> int:
        if isinstance(value, np.generic):
            return 0 if value.dtype == self.dtype else 1 + self._is_narrow
        return 0 if type(value) is self._python and not self._is_narrow else 1 + self._is_narrow


class String(Converter):
    tag = "Text"

    def write(self, value: Any, request: CallRequest) -> None:
        if not isinstance(value, str):
            raise refusal("str", value)
        encoded = value.encode()
        request += WORD.pack(len(encoded)) + encoded

    def read(self, reply: CallReply) -> str:
        return reply.read(reply.word()).decode(errors="replace")


class EnumValue(Converter):
    """`values` gives the implementation's, and `missing` the error for a mismatch with the spec."""

    def __init__(
        self,
        name: str,
        members: type[enum.Enum],
        values: Callable[[], Mapping[enum.Enum, int]],
        missing: Callable[[str], Exception],
    ) -> None:
        self.tag = f"Number<{name}>"
        self._members, self._ask, self._missing = members, values, missing

    @cached_property
    def _values(self) -> Mapping[enum.Enum, int]:
        return self._ask()

    def write(self, value: Any, request: CallRequest) -> None:
        if not isinstance(value, self._members):
            raise refusal(self._members.__name__, value)
        if (number := self._values.get(value)) is None:
            raise self._missing(f"it has no enumerator {value.name}")
        request += WORD.pack(number)

    def as_word(self) -> Word | None:
        return "Q", self._values.get

    def read(self, reply: CallReply) -> enum.Enum:
        number = reply.word()
        for member, value in self._values.items():
            if value == number:
                return member
        raise self._missing(f"it gave the enumerator {number}, which the spec does not list")


class DpctlObject(Converter):
    def __init__(self, name: str) -> None:
        self.tag = "Platform" if name == PLATFORM else f"Owned<{name}>"
        self.name, self._class = name, dpctl_objects.CLASSES[name]

    def write(self, value: Any, request: CallRequest) -> None:
        if not isinstance(value, self._class):
            raise refusal(DPCTL_CLASSES[self.name], value)
        given: Any = value
        if self.name == PLATFORM:
            if not (devices := given.get_devices()):
                raise ValueError(f"The platform {given.name} has no device to pass to C++.")
            given = devices[0]
            request.temporaries += (given,)
        request += WORD.pack(given.addressof_ref())

    def as_word(self) -> Word | None:
        python: Any = self._class
        return None if self.name == PLATFORM else ("Q", python.addressof_ref)

    def read(self, reply: CallReply) -> object:
        address, delete = reply.word(), _DELETER(reply.word())
        try:
            return dpctl_objects.from_address(self.name, address)
        finally:
            delete(address)


class Instance(Converter):
    """An object of an extension's class. Any module's will do, if its C++ type is this one."""

    def __init__(self, cpp: str, python: type[Object]) -> None:
        self.tag = f"Owned<{cpp}>"
        self.cpp, self._class = cpp, python

    def write(self, value: Any, request: CallRequest) -> None:
        if not isinstance(value, Object):
            raise refusal(self.cpp if self._class is Object else self._class.__name__, value)
        if value._type != self.cpp:
            raise TypeError(f"expected {self.cpp}, not {value._type}")
        request.borrowed += (value,)
        request += WORD.pack(value._address)

    def as_word(self) -> Word | None:
        cpp = self.cpp
        return "Q", lambda value: None if value._owners or value._type != cpp else value._address

    def read(self, reply: CallReply) -> Object:
        return self.adopt(object.__new__(self._class), reply)

    def adopt(self, instance: Object, reply: CallReply) -> Object:
        """Make `instance` the owner of the C++ object that comes next."""
        owners: dict[int, object] = {}
        for each in reply.borrowed:
            # A copy or a sum refers to what its operands do, but not to them.
            is_alike = isinstance(each, Object) and each._type == self.cpp
            for owner in each._owners if isinstance(each, Object) and is_alike else (each,):
                owners[id(owner)] = owner
        instance._type, instance._address = self.cpp, reply.word()
        instance._owners = tuple(owners.values())
        # At exit the SYCL runtime may be gone before the object.
        weakref.finalize(instance, _DELETER(reply.word()), instance._address).atexit = False
        return instance


class Pointer(Converter):
    """`dtype` is None if any will do. `usm_only` is for the arguments of a kernel."""

    def __init__(
        self, cpp: str, dtype: np.dtype[Any] | None, *, writes: bool, usm_only: bool = False
    ) -> None:
        self.tag = f"Pointer<{cpp}>"
        self._dtype, self._writes, self._usm_only = dtype, writes, usm_only
        self._is_bytes = cpp.removeprefix("const ") in ("char*", "std::byte*")

    def write(self, value: Any, request: CallRequest) -> None:
        if value is None or (isinstance(value, int | np.integer) and not isinstance(value, bool)):
            if not 0 <= (value or 0) < 2**64:
                raise OverflowError(f"{value} is not an address")
            request += WORD.pack(value or 0)
            request.borrowed += () if value else (Memory(value, 0, 0, None, writable=True),)
            return
        if self._is_bytes and isinstance(value, str) and not self._writes:
            value = value.encode()  # bytes end in a zero
        memory = memory_of(value)
        if memory is None:
            raise refusal("an array, a buffer, USM memory or an address", value)
        self._check(memory)
        request.borrowed += (memory,)
        request += WORD.pack(memory.address)

    def _check(self, memory: Memory) -> None:
        if self._writes and not memory.writable:
            raise MisfitError("the memory is read-only")
        if self._usm_only and memory.context is None:
            raise MisfitError("a kernel needs USM memory")
        if self._dtype is None:
            return
        if memory.dtype is not None and memory.dtype != self._dtype:
            if not (self._is_bytes and memory.dtype.itemsize == 1):
                raise MisfitError(f"expected memory of {self._dtype}, not of {memory.dtype}")
        elif memory.address % self._dtype.itemsize:
            raise MisfitError(f"the memory is not aligned for {self._dtype}")

    def read(self, reply: CallReply) -> int:
        return reply.word()

    def cost(self, value: Any) -> int:
        return 2 if isinstance(value, int) else self._dtype is None


class Written(Converter):
    """A reference through which the callee writes `count` numbers."""

    def __init__(self, cpp: str, dtype: np.dtype[Any], count: int) -> None:
        self.tag = f"Written<{cpp}>"
        self._pointer = Pointer(f"{cpp}*", dtype, writes=True)
        self._dtype, self._count = dtype, count

    def write(self, value: Any, request: CallRequest) -> None:
        memory = memory_of(value)
        if memory is None or memory.context is not None:
            raise refusal("a NumPy array to write to", value)
        if memory.size != self._count * self._dtype.itemsize:
            raise MisfitError(f"expected an array of {self._count} of {self._dtype}")
        self._pointer.write(value, request)


class Described(Converter):
    """A result whose type only the compiler knows."""

    tag = "Described"

    def read(self, reply: CallReply) -> Any:
        number = Number(_BY_DTYPE_NAME[String().read(reply)], as_numpy=True)
        if length := reply.word():
            return np.array([number.read(reply) for _ in range(length)], number.dtype)
        return number.read(reply)


class Chosen(Converter):
    """A template argument. It is part of the compiled code, so nothing crosses."""

    def __init__(self, value: object) -> None:
        self.value = value

    def write(self, value: Any, request: CallRequest) -> None:
        if value != self.value:
            raise MisfitError("it was compiled for another value")
