"""The terms in which a generated module describes itself."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, Signature
from string import Template
from typing import ClassVar, NoReturn


class ParameterRole(enum.Enum):
    """What a parameter is. Its value is the word with which the parameter's type begins."""

    VALUE = ""
    CONSTANT = "constexpr"  # a template argument that is a value
    TYPE = "typename"  # a template argument that is a type
    PACK = "..."
    PROPERTIES = "properties"  # `properties $name` gives the list's type to `$name`
    PROPERTY_LIST = "property_list"


_ROLES = {role.value: role for role in ParameterRole}
_KINDS = {
    ParameterRole.PACK: Parameter.VAR_POSITIONAL,
    **dict.fromkeys(
        (ParameterRole.TYPE, ParameterRole.PROPERTIES, ParameterRole.PROPERTY_LIST),
        Parameter.KEYWORD_ONLY,
    ),
}


@dataclass(frozen=True, eq=False)
class Call:
    """One overload: a C++ expression, with `$name` for each parameter, and its C++ types.

    A `$name` in a type is a template argument. If it is no parameter, or is None, it is deduced.
    `extents` says how much of a pointer's memory is used: the type of an element, then the
    parameter that has their count, or those that have the pitch, the width and the height.
    """

    expression: str
    parameters: Mapping[str, str]
    returns: str = "void"
    defaults: Mapping[str, object] = field(default_factory=dict)
    extents: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def roles(self) -> dict[str, ParameterRole]:
        return {
            n: _ROLES.get(t.partition(" ")[0], ParameterRole.VALUE)
            for n, t in self.parameters.items()
        }

    @cached_property
    def types(self) -> dict[str, str]:
        """Of the parameters, without their roles."""
        return {n: t.removeprefix(self.roles[n].value).strip() for n, t in self.parameters.items()}

    @cached_property
    def variables(self) -> list[str]:
        """The names of the template arguments."""
        named = [
            n
            for n, role in self.roles.items()
            if role in (ParameterRole.CONSTANT, ParameterRole.TYPE)
        ]
        used = Template(" ".join([*self.types.values(), self.returns])).get_identifiers()
        return list(dict.fromkeys([*named, *used]))

    @cached_property
    def signature(self) -> Signature:
        parameters = []
        kind: enum.IntEnum = Parameter.POSITIONAL_OR_KEYWORD
        for name, role in self.roles.items():
            own = _KINDS.get(role, kind)
            default = self.defaults.get(name, Parameter.empty)
            parameters.append(Parameter(name, own, default=default))  # type: ignore[arg-type]
            kind = Parameter.KEYWORD_ONLY if role in _KINDS else kind
        return Signature(parameters)


class Object:
    """The base of an extension's classes. Each instance owns one C++ object."""

    _cpp_name: ClassVar[str] = ""
    _type: str  # in C++, with its template arguments
    _address: int
    _owners: tuple[object, ...]  # what the C++ object may refer to, so must not outlive

    # Python would iterate through __getitem__, and C++ does not check an index.
    __iter__ = None
    # NumPy's scalars leave `scalar + object` to the object.
    __array_ufunc__ = None

    def __init__(self) -> None:
        raise TypeError(f"{type(self).__name__} has no constructor that Python can call.")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"A {type(self).__name__} is a C++ object: it cannot be pickled or copied.")
