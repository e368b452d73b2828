"""What a generated Python module holds. The stub and the module are two views of this."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from syclspec.generate.python.cpp_types import CppType
from syclspec.generate.python_text import bracketed, docstring, string

_TAKE_ANY_OBJECT = ("__eq__", "__ne__")


@dataclass(frozen=True, kw_only=True)
class Argument:
    name: str
    type: CppType
    annotation: str
    default: str | None = None  # Python source
    constant: bool = False  # a template argument, so each value is compiled


@dataclass(frozen=True, kw_only=True)
class Overload:
    expression: str  # C++, with `$name` for each argument
    arguments: tuple[Argument, ...]
    returns: CppType
    annotation: str
    paragraphs: tuple[str, ...]

    def call(self) -> str:
        """Its entry in the module's table of calls."""
        types = (
            f"{string(a.name)}: {string('constexpr ' * a.constant + str(a.type))}"
            for a in self.arguments
        )
        defaults = [f"{string(a.name)}: {a.default}" for a in self.arguments if a.default]
        items = [string(self.expression), _nested("{", types, "}")]
        items.append(f"returns={string(str(self.returns))}")
        items += [_nested("defaults={", defaults, "}")] if defaults else []
        return bracketed("_bindings.Call(", items, "),", 12)


def _nested(head: str, items: Iterable[str], tail: str) -> str:
    return textwrap.dedent(bracketed(head, items, tail, 17))


@dataclass(kw_only=True)
class Function:
    name: str
    owner: str = ""  # the Python class, for a member
    decorator: str = ""  # "staticmethod" or "property"
    overloads: list[Overload] = field(default_factory=list)

    @property
    def key(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def indent(self) -> int:
        return 4 if self.owner else 0

    @property
    def stub_overloads(self) -> list[Overload]:
        return self.overloads[:1] if self.name in _TAKE_ANY_OBJECT else self.overloads

    def stub_head(self, overload: Overload) -> str:
        parameters = [
            f"{a.name}: {a.annotation}" + (f" = {a.default}" if a.default else "")
            for a in overload.arguments
            if a.name != "self"
        ]
        if self.name in _TAKE_ANY_OBJECT:
            parameters = [f"{overload.arguments[-1].name}: object"]
        returns = "None" if self.name == "__init__" else overload.annotation
        if self._is_operator and returns == "None":
            returns = self.owner  # it works in place
        return self._head(parameters, f") -> {returns}:")

    def stub_docstring(self, overload: Overload) -> str:
        return docstring(overload.paragraphs, self.indent + 4)

    def module_head(self) -> str:
        if len(self.overloads) > 1:
            return self._head(["*args"] if self._is_operator else ["*args", "**kwargs"], "):")
        arguments = (a for a in self.overloads[0].arguments if a.name != "self")
        return self._head(
            [a.name + (f"={a.default}" if a.default else "") for a in arguments], "):"
        )

    def module_docstring(self) -> str:
        paragraphs = (text for overload in self.overloads for text in overload.paragraphs)
        return docstring(paragraphs, self.indent + 4)

    def module_body(self) -> str:
        passed = [a.name for a in self.overloads[0].arguments]
        if len(self.overloads) > 1:
            passed = (
                ["self"] * ("self" in passed) + ["*args"] + ["**kwargs"] * (not self._is_operator)
            )
        head = "return _library.call("
        if self.name == "__init__":
            head, passed = "_library.construct(", ["self", *passed]
        elif self._is_operator and self.name not in ("__getitem__", "__call__"):
            head = "return _library.operate("
        return bracketed(head, [string(self.key), *passed], ")", self.indent + 4)

    @property
    def _is_operator(self) -> bool:
        return self.name.startswith("__") and self.name not in ("__init__", "__call__")

    def _head(self, parameters: list[str], tail: str) -> str:
        own = ["self"] if self.owner and self.decorator != "staticmethod" else []
        return bracketed(f"def {self.name}(", own + parameters, tail, self.indent)


@dataclass(frozen=True, kw_only=True)
class Enumerator:
    name: str
    cpp_name: str
    value: str  # Python source
    docstring: str


@dataclass(kw_only=True)
class Class:
    """A class or, if it has enumerators, an enum."""

    name: str
    cpp_name: str
    docstring: str
    enumerators: list[Enumerator] = field(default_factory=list)
    methods: list[Function] = field(default_factory=list)

    @cached_property
    def python_names(self) -> dict[str, str]:
        """Of the enumerators, by their C++ names."""
        return {each.cpp_name: f"{self.name}.{each.name}" for each in self.enumerators}


@dataclass(frozen=True, kw_only=True)
class Module:
    enums: list[Class]
    classes: list[Class]
    functions: list[Function]
    left_out: list[tuple[str, str]]  # a declaration, and the reason

    @property
    def callables(self) -> list[Function]:
        return [*(method for owner in self.classes for method in owner.methods), *self.functions]
