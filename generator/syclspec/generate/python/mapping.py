"""From the types and values that a spec writes to their Python forms."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from syclspec.generate.python.cpp_types import (
    DPCTL_CLASSES,
    FLOATS,
    INDEX_SPACES,
    INTEGERS,
    MAX_NESTING,
    POINTERS,
    CppType,
    UnmappedError,
    parse_type,
)
from syclspec.generate.python.plan import Class
from syclspec.model import Declaration, Extension, Kind
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render import Names

_SIMPLE = {"void": "None", "bool": "bool", "std::string": "str"}
_SIMPLE |= dict.fromkeys(INTEGERS, "int") | dict.fromkeys(FLOATS, "float")
_SIMPLE |= {cpp: f"dpctl.{python}" for cpp, python in DPCTL_CLASSES.items()}
_ARGUMENT_COUNTS = {"std::vector": 1, "std::optional": 1, "std::array": 2}
_ARGUMENT_COUNTS |= dict.fromkeys(INDEX_SPACES, 1)
_INTEGER_LITERAL = re.compile(r"([+-]?)(0x[0-9a-f]{1,16}|0b[01]{1,64}|[0-9]{1,22})[ulz]*")
_FLOAT_LITERAL = re.compile(r"([+-]?(?:\d+\.\d*|\.\d+|\d+)(?:e[+-]?\d\d?)?)f?")


class TypeMap:
    """The types of one extension. `classes` are those of its own that Python has."""

    def __init__(self, extension: Extension, classes: Mapping[str, Class]) -> None:
        self.classes = classes
        self._names = Names(extension)
        kinds = (Kind.ALIAS, Kind.CLASS, Kind.ENUM, Kind.PROPERTY)
        self._declared = {d.qualified_name: d for d in extension.declarations if d.kind in kinds}
        self._aliases: dict[str, CppType | None] = {}

    def resolve(self, text: str, user: Declaration, constants: Mapping[str, str] = {}) -> CppType:
        """A type as `user` writes it. `constants` has the stand-ins of template parameters."""
        resolved = self._resolve_text(text, user, constants, 0)
        if resolved is None and UNSPECIFIED in text:
            raise UnmappedError("the spec leaves one of its types open")
        if resolved is None:
            raise UnmappedError(f"`{text}` has no Python type")
        return resolved

    def _resolve_text(
        self, text: str, user: Declaration, constants: Mapping[str, str], depth: int
    ) -> CppType | None:
        scope = user.qualified_name if user.kind is Kind.INFO_DESCRIPTOR else user.scope
        try:
            written = parse_type(self._names.qualify(text, user))
            return self._resolve(written, scope, constants, depth)
        except UnmappedError:
            return None

    def _resolve(
        self, written: CppType, scope: str, constants: Mapping[str, str], depth: int
    ) -> CppType | None:
        for name in _candidates(written.name, scope):
            declared = self._declared.get(name)
            if declared and declared.kind is Kind.ALIAS and not written.arguments:
                aliased = self._follow(declared, depth)
                return aliased and replace(aliased, writable=written.writable or aliased.writable)
            if name in _SIMPLE or name in POINTERS or name in self.classes:
                return None if written.arguments else replace(written, name=name)
            if name in _ARGUMENT_COUNTS:
                return self._instantiate(replace(written, name=name), scope, constants, depth)
            if declared:
                break
        return None

    def _follow(self, alias: Declaration, depth: int) -> CppType | None:
        name = alias.qualified_name
        if name not in self._aliases and depth < MAX_NESTING:
            self._aliases[name] = None  # what an alias of itself comes to
            self._aliases[name] = self._resolve_text(alias.type or "", alias, {}, depth + 1)
        return self._aliases.get(name)

    def _instantiate(
        self, written: CppType, scope: str, constants: Mapping[str, str], depth: int
    ) -> CppType | None:
        arguments = list(written.arguments)
        if written.name in INDEX_SPACES and not arguments:
            arguments = [CppType("1")]
        if len(arguments) != _ARGUMENT_COUNTS[written.name]:
            return None
        if written.name == "std::array" or written.name in INDEX_SPACES:
            count = arguments[-1].name
            if count not in constants and integer_value(count) is None:
                return None
            arguments[-1] = CppType(constants.get(count) or str(integer_value(count)))
        if written.name not in INDEX_SPACES:
            element = self._resolve(arguments[0], scope, constants, depth + 1)
            if element is None or element.name == "void" or depth > MAX_NESTING:
                return None
            arguments[0] = element
        return replace(written, arguments=tuple(arguments))

    def annotation(self, cpp: CppType, *, parameter: bool) -> str:
        if cpp.name in self.classes:
            return self.classes[cpp.name].name
        if cpp.name in POINTERS:
            return "int | _UsmMemory" if parameter else "int"
        if cpp.name in _SIMPLE:
            return _SIMPLE[cpp.name]
        if cpp.name in INDEX_SPACES:
            count = cpp.arguments[0].name
            if count == "1":
                return "int"
            elements = ["int"] * int(count) if count in ("2", "3") else ["int", "..."]
            return f"tuple[{', '.join(elements)}]"
        element = self.annotation(cpp.arguments[0], parameter=parameter)
        if cpp.name == "std::optional":
            return f"{element} | None"
        return f"Sequence[{element}]" if parameter else f"list[{element}]"

    def default(self, text: str, cpp: CppType) -> str | None:
        """A default argument as Python source, if it is a plain value."""
        text = text.strip()
        if cpp.name in self.classes:
            return self.classes[cpp.name].python_names.get(text.rpartition("::")[2])
        if cpp.name in FLOATS:
            literal = _FLOAT_LITERAL.fullmatch(text.lower()[:64])
            return literal and repr(float(literal[1]))
        if cpp.name in INTEGERS or (cpp.name in INDEX_SPACES and cpp.arguments[0].name == "1"):
            value = integer_value(text)
            in_range = value is not None and value in INTEGERS.get(cpp.name, INTEGERS["size_t"])
            return str(value) if in_range else None
        return {
            ("bool", "true"): "True",
            ("bool", "false"): "False",
            ("void*", "nullptr"): "0",
            ("const void*", "nullptr"): "0",
            ("std::vector", "{}"): "()",
            ("std::optional", "{}"): "None",
            ("std::optional", "std::nullopt"): "None",
        }.get((cpp.name, text))


def integer_value(text: str) -> int | None:
    """The value of a C++ integer literal."""
    literal = _INTEGER_LITERAL.fullmatch(re.sub(r"[\s']", "", text.lower()))
    if not literal:
        return None
    sign, digits = literal.groups()
    if re.fullmatch(r"0\d+", digits):
        return None if set(digits) & {"8", "9"} else int(sign + digits, 8)
    return int(sign + digits, 0)


def _candidates(name: str, scope: str) -> Iterator[str]:
    """What `name` can mean in `scope`, innermost first."""
    name = name.removeprefix("::")
    parts = scope.split("::") if scope else []
    for length in range(len(parts), 0, -1):
        yield "::".join([*parts[:length], name])
    yield from (name, f"std::{name}", name.removeprefix("std::"))
