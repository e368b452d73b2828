"""The calls of one generated module."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from syclspec.bindings.calls import Call, Object
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA

if TYPE_CHECKING:
    from syclspec.bindings.compiled_module import CompiledModule
    from syclspec.bindings.short_calls import ShortCall


class Library:
    """`calls` has the overloads of each function or `Class.method`, the preferred one first.

    `types` has the module's enums and classes by their C++ names, `enumerators` the C++ names that
    Python cannot spell, and `reference` the path of one of syclspec's reference headers.
    `properties` has the call that makes each property that can be given as a keyword.
    """

    def __init__(
        self,
        extension: str,
        *,
        calls: Mapping[str, Sequence[Call]] = {},
        types: Mapping[str, type] = {},
        enumerators: Mapping[str, str] = {},
        properties: Mapping[str, Call] = {},
        reference: str | None = None,
    ) -> None:
        self.extension, self.reference = extension, reference
        self.types, self.enumerators, self.properties = types, enumerators, properties
        self.calls = {**calls, **{f"{name}=": [call] for name, call in properties.items()}}
        self.short_calls: dict[Hashable, list[ShortCall]] = {}
        for cpp_name, python in types.items():
            python._cpp_name = cpp_name  # type: ignore[attr-defined]

    def call(self, name: str, /, *args: object, **kwargs: object) -> Any:
        if not kwargs:
            for short_call in self.short_calls.get((name, *map(type, args)), ()):
                if (result := short_call(args)) is not NotImplemented:
                    return result
        function = self.compiled.functions[name]
        if kwargs and self.properties:
            kwargs = self._with_properties(name, kwargs)
        return function.run(function.prepare(args, kwargs))

    def construct(self, name: str, target: Object, /, *args: object, **kwargs: object) -> None:
        function = self.compiled.functions[name]
        function.run(function.prepare(args, self._with_properties(name, kwargs)), target)

    def operate(self, name: str, /, *operands: object) -> Any:
        """Like `call`, under Python's rules for operators. One with no result works in place."""
        function = self.compiled.functions[name]
        try:
            prepared = function.prepare(operands, {})
        except TypeError:
            return NotImplemented
        result = function.run(prepared)
        return operands[0] if result is None else result

    def macro_value(self, macro: str) -> int:
        return self.compiled.macro_value(macro)

    def _with_properties(self, name: str, kwargs: dict[str, Any]) -> dict[str, object]:
        """The keywords, with those that name properties moved into the list `properties`."""
        own = {parameter for call in self.calls[name] for parameter in call.parameters}
        if "properties" not in own:
            return kwargs
        made = []
        for keyword in [each for each in kwargs if each in self.properties and each not in own]:
            value, count = kwargs.pop(keyword), len(self.properties[keyword].parameters)
            if count == 0 and not isinstance(value, bool):
                raise TypeError(f"{name}(): argument {keyword!r}: expected bool")
            if value is not None and (count or value):
                arguments = (value,) * count if count < 2 else value
                made.append(self.call(f"{keyword}=", *arguments))
        return kwargs | {"properties": [*kwargs.get("properties", ()), *made]} if made else kwargs

    @cached_property
    def compiled(self) -> CompiledModule:
        """It is made at the first call, so that importing a module needs no dpctl and no NumPy."""
        try:
            from syclspec.bindings.compiled_module import CompiledModule
        except ImportError as error:
            raise SyclspecError(f"Cannot call C++: {error}.", INSTALL_DEVICE_EXTRA) from None
        return CompiledModule(self)
