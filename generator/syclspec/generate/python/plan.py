"""What a generated Python module holds. The stub and the module are two views of this."""

import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from syclspec.generate.python_text import bracketed, docstring, string

_TAKE_ANY_OBJECT = ("__eq__", "__ne__")


class UnmappedError(Exception):
    """Why a declaration has no form in Python."""


@dataclass(frozen=True, kw_only=True)
class Argument:
    name: str
    cpp: str  # its type as `bindings.Call` takes it; empty for a keyword that names a property
    annotation: str
    default: str | None = None  # Python source
    keyword_only: bool = False

    @property
    def is_pack(self) -> bool:
        return self.cpp == "..."


@dataclass(frozen=True, kw_only=True)
class Overload:
    expression: str  # C++, with `$name` for each argument
    arguments: tuple[Argument, ...]
    returns: str
    annotation: str
    paragraphs: tuple[str, ...] = ()
    extents: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    declaration: str = ""  # its id

    def call(self, indent: int = 12, prefix: str = "") -> str:
        """Its entry in the module's table of calls."""
        passed = [argument for argument in self.arguments if argument.cpp]
        types = (f"{string(a.name)}: {string(a.cpp)}" for a in passed)
        defaults = [f"{string(a.name)}: {a.default}" for a in passed if a.default]
        extents = [
            f"{string(name)}: ({', '.join(map(string, sizes))})"
            for name, sizes in self.extents.items()
        ]
        items = [string(self.expression), _nested("{", types, "}")]
        items.append(f"returns={string(self.returns)}")
        items += [_nested("defaults={", defaults, "}")] if defaults else []
        items += [_nested("extents={", extents, "}")] if extents else []
        return bracketed(f"{prefix}_bindings.Call(", items, "),", indent)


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

    @cached_property
    def stub_overloads(self) -> list[tuple[str, str]]:
        """The head and the docstring of each. Overloads that look alike in Python are one."""
        alike: dict[tuple[str, ...], list[Overload]] = {}
        for overload in self.overloads:
            parameters = _parameters(overload.arguments, annotated=True)
            if self.name in _TAKE_ANY_OBJECT:
                parameters = [f"{self.overloads[0].arguments[-1].name}: object"]
            alike.setdefault(tuple(parameters), []).append(overload)
        return [
            (self._head(list(parameters), f") -> {self._result(group)}:"), self._docstring(group))
            for parameters, group in alike.items()
        ]

    def module_head(self) -> str:
        if len(self.overloads) > 1:
            return self._head(["*args"] if self._is_operator else ["*args", "**kwargs"], "):")
        return self._head(_parameters(self.overloads[0].arguments, annotated=False), "):")

    def module_docstring(self) -> str:
        return self._docstring(self.overloads)

    def module_body(self) -> str:
        passed = [
            f"{a.name}={a.name}" if a.keyword_only else "*" * a.is_pack + a.name
            for a in self.overloads[0].arguments
        ]
        if len(self.overloads) > 1:
            passed = (
                ["self"] * ("self" in passed) + ["*args"] + ["**kwargs"] * (not self._is_operator)
            )
        head = "return _library.call("
        if self.name == "__init__":
            head, passed = "_library.construct(", ["self", *passed]
        elif self._is_operator and self.name != "__getitem__":
            head = "return _library.operate("
        return bracketed(head, [string(self.key), *passed], ")", self.indent + 4)

    @property
    def _is_operator(self) -> bool:
        return self.name.startswith("__") and self.name not in ("__init__", "__call__")

    def _result(self, overloads: Iterable[Overload]) -> str:
        results = dict.fromkeys(overload.annotation for overload in overloads)
        if self._is_operator and "None" in results:
            return self.owner  # it works in place
        return "None" if self.name == "__init__" else " | ".join(results)

    def _docstring(self, overloads: Iterable[Overload]) -> str:
        distinct = dict.fromkeys(overload.paragraphs for overload in overloads)
        return docstring((text for each in distinct for text in each), self.indent + 4)

    def _head(self, parameters: list[str], tail: str) -> str:
        own = ["self"] if self.owner and self.decorator != "staticmethod" else []
        return bracketed(f"def {self.name}(", own + parameters, tail, self.indent)


def _parameters(arguments: Iterable[Argument], *, annotated: bool) -> list[str]:
    parameters: list[str] = []
    for argument in (each for each in arguments if each.name != "self"):
        if argument.keyword_only and not any(each.startswith("*") for each in parameters):
            parameters.append("*")
        text = "*" * argument.is_pack + argument.name + f": {argument.annotation}" * annotated
        equals = " = " if annotated else "="
        parameters.append(text + equals + argument.default if argument.default else text)
    return parameters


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
class LeftOut:
    declaration: str  # its id
    label: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Module:
    enums: list[Class]
    classes: list[Class]
    functions: list[Function]
    properties: dict[str, Overload]  # the call that makes each, by its keyword
    left_out: list[LeftOut]

    @property
    def callables(self) -> list[Function]:
        return [*(method for owner in self.classes for method in owner.methods), *self.functions]
