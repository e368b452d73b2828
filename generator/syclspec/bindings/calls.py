"""The terms in which a generated module describes itself."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, Signature
from typing import NoReturn

from syclspec.generate.python.cpp_types import CppType, parse_type

_CONSTANT = "constexpr "


@dataclass(frozen=True, eq=False)
class Call:
    """One overload: a C++ expression, with `$name` for each parameter, and its C++ types.

    A parameter whose type begins with `constexpr` is a template argument.
    """

    expression: str
    parameters: Mapping[str, str]
    returns: str = "void"
    defaults: Mapping[str, object] = field(default_factory=dict)

    @cached_property
    def variables(self) -> dict[str, CppType]:
        return {n: parse_type(t) for n, t in self.parameters.items() if not t.startswith(_CONSTANT)}

    @cached_property
    def constants(self) -> dict[str, CppType]:
        return {
            name: parse_type(text.removeprefix(_CONSTANT))
            for name, text in self.parameters.items()
            if text.startswith(_CONSTANT)
        }

    @cached_property
    def result(self) -> CppType:
        return parse_type(self.returns)

    @cached_property
    def signature(self) -> Signature:
        kind = Parameter.POSITIONAL_OR_KEYWORD
        return Signature(
            [
                Parameter(n, kind, default=self.defaults.get(n, Parameter.empty))
                for n in self.parameters
            ]
        )


class Object:
    """The base of an extension's classes. Each instance owns one C++ object."""

    _address: int
    _owners: tuple[object, ...]  # what the C++ object may refer to, so must not outlive

    # Python would iterate through __getitem__, and C++ does not check an index.
    __iter__ = None

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} has no constructor that Python can call.")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"A {type(self).__name__} is a C++ object: it cannot be pickled or copied.")


@dataclass(frozen=True)
class Types:
    """An extension's own enums and classes, by their C++ names."""

    classes: Mapping[str, type]
    renamed: Mapping[str, str]  # "Mode.None_": "None"

    def members(self, cpp_name: str) -> dict[enum.Enum, str] | None:
        """The members of an enum, with their C++ names; None for any other type."""
        known = self.classes.get(cpp_name)
        if known is None or not issubclass(known, enum.Enum):
            return None
        return {m: self.renamed.get(f"{known.__name__}.{m.name}", m.name) for m in known}
