"""The converter for each C++ type that a module names."""

import enum
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from syclspec.bindings import converters
from syclspec.bindings.calls import Object
from syclspec.bindings.containers import Array, Braced, Index, Optional, Vector
from syclspec.bindings.converters import Converter, Number
from syclspec.bindings.exceptions import MisfitError
from syclspec.cpp import Form, TypeNode
from syclspec.render.python_types import (
    ARRAYS,
    DPCTL_CLASSES,
    INDEX_SPACES,
    ND_RANGE,
    NUMBERS,
    PROPERTIES,
    PROPERTY_LIST,
)

MAX_ELEMENTS = 1024  # of an array that is passed by value


@dataclass(frozen=True)
class ModuleTypes:
    classes: Mapping[str, type]  # the module's enums and classes, by their C++ names
    renamed: Mapping[str, str]  # "Mode.None_": "None"
    enumerator_values: Callable[[str], Mapping[enum.Enum, int]]
    not_available: Callable[[str, str], Exception]  # for a name, and a cause

    def members(self, cpp_name: str) -> dict[enum.Enum, str]:
        """The members of an enum, with their C++ names. Any other type has none."""
        known = self.classes.get(cpp_name)
        if known is None or not issubclass(known, enum.Enum):
            return {}
        return {m: self.renamed.get(f"{known.__name__}.{m.name}", m.name) for m in known}

    def converter(self, node: TypeNode, *, is_generic: bool = False) -> Converter:
        """The result of a template `is_generic`: a number is NumPy's, and an index a tuple."""
        cpp, name = str(node), node.name
        if node.inner and node.form is Form.POINTER:
            return self._pointer(cpp, node.inner)
        if node.inner and node.form is Form.LVALUE:
            return self._reference(node.inner)
        if known := self.classes.get(name):
            if issubclass(known, Object):
                return converters.Instance(cpp, known)
            values = partial(self.enumerator_values, name)
            return converters.EnumValue(
                name, cast(type[enum.Enum], known), values, partial(self.not_available, name)
            )
        if name in NUMBERS:
            return Number(name, as_numpy=is_generic)
        if name in DPCTL_CLASSES:
            return converters.DpctlObject(name)
        if name == "std::string":
            return converters.String()
        if name == "auto":
            return converters.Described()
        if name in INDEX_SPACES and node.arguments:
            return Index(cpp, _count(node.arguments[0], 3), as_tuple=is_generic)
        return self._container(cpp, name, node.arguments or ()) or converters.Instance(cpp, Object)

    def _container(self, cpp: str, name: str, arguments: tuple[TypeNode, ...]) -> Converter | None:
        if name == ND_RANGE:
            dimensions = _count(arguments[0], 3)
            return Braced(cpp, [Index(f"sycl::range<{dimensions}>", dimensions)] * 2)
        if name in ARRAYS:
            return Array(cpp, _number(arguments[0]), _count(arguments[1], MAX_ELEMENTS))
        if name == "std::array":
            return Braced(cpp, [self.converter(arguments[0])] * _count(arguments[1], MAX_ELEMENTS))
        if name == "std::vector":
            return Vector(self.converter(arguments[0]))
        if name == "std::optional":
            return Optional(self.converter(arguments[0]))
        if name in (PROPERTIES, PROPERTY_LIST):
            return Braced(cpp, [converters.Instance(str(each), Object) for each in arguments])
        return None

    def _pointer(self, cpp: str, target: TypeNode) -> Converter:
        element = target.arguments[0] if target.arguments and target.name in ARRAYS else target
        dtype = None if target.name == "void" else _number(element).dtype
        return converters.Pointer(cpp, dtype, writes=not target.const)

    def _reference(self, target: TypeNode) -> Converter:
        plain = self.converter(target)
        if isinstance(plain, Number | Array):
            count = plain.count if isinstance(plain, Array) else 1
            return converters.Written(str(target), plain.dtype, count)
        return plain


def element_size(node: TypeNode) -> int:
    """In bytes. It is 1, which is the least, for a type that NumPy does not have."""
    if node.arguments and node.name in ARRAYS:
        return element_size(node.arguments[0]) * int(node.arguments[1].name)
    return Number(node.name).dtype.itemsize if node.name in NUMBERS else 1


def _number(node: TypeNode) -> Number:
    if node.name not in NUMBERS:
        raise TypeError(f"NumPy has no dtype for {replace(node, const=False)}")
    return Number(node.name)


def _count(node: TypeNode, limit: int) -> int:
    if not 1 <= int(node.name) <= limit:
        raise MisfitError(f"expected from 1 to {limit} values, not {node.name}")
    return int(node.name)
