"""From the types and values that a spec writes to their Python forms."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from syclspec.core import core_type
from syclspec.cpp import Form, Resolver, TypeNode, parse_type
from syclspec.generate.python.plan import Class, UnmappedError
from syclspec.model import Declaration, Kind
from syclspec.model.declarations import UNSPECIFIED
from syclspec.render.python_types import (
    ARRAYS,
    BFLOAT16,
    DPCTL_CLASSES,
    FLOATS,
    HALF,
    INDEX_SPACES,
    INTEGERS,
    KERNEL,
    ND_RANGE,
    NUMBERS,
    integer_range,
)

MAX_NESTING = 32
_INTEGER_LITERAL = re.compile(r"([+-]?)(0x[0-9a-f]{1,16}|0b[01]{1,64}|[0-9]{1,22})[ulz]*")
_FLOAT_LITERAL = re.compile(r"([+-]?(?:\d+\.\d*|\.\d+|\d+)(?:e[+-]?\d\d?)?)f?")


@dataclass(frozen=True)
class PythonType:
    cpp: str  # as `bindings.Call` takes it, with `$name` for a template parameter
    accepts: str  # the annotation of a parameter
    gives: str  # that of a result

    @property
    def name(self) -> str:
        return self.cpp.partition("<")[0]


def _plain(cpp: str, annotation: str) -> PythonType:
    return PythonType(cpp, annotation, annotation)


VOID = _plain("void", "None")
DEDUCED = PythonType("auto", "object", "Any")
_SIMPLE = {
    **{cpp: _plain(cpp, "int") for cpp in INTEGERS},
    **{cpp: _plain(cpp, "float") for cpp in FLOATS},
    **{cpp: _plain(cpp, python) for cpp, python in DPCTL_CLASSES.items()},
    **dict.fromkeys(("std::string", "std::string_view"), _plain("std::string", "str")),
    "void": VOID,
    "bool": _plain("bool", "bool"),
    KERNEL: PythonType(KERNEL, "_Kernel", "Any"),
    HALF: PythonType(HALF, "float | np.generic", "np.float16"),
    BFLOAT16: PythonType(BFLOAT16, "float | np.generic", "np.generic"),
}
Variables = Mapping[str, str]  # what stands for each template parameter: {"T": "$dtype"}


class TypeMap:
    """The types of one extension. `classes` are those that Python has, by their C++ names.

    `core_enum` adds one of core SYCL's enums to them, if the name is one.
    """

    def __init__(
        self, resolver: Resolver, classes: Mapping[str, Class], core_enum: Callable[[str], None]
    ) -> None:
        self.resolver, self.classes, self._core_enum = resolver, classes, core_enum
        self._aliases: dict[object, PythonType | None] = {}

    def is_object(self, cpp_name: str) -> bool:
        return cpp_name in self.classes and not self.classes[cpp_name].enumerators

    def parsed(self, text: str, user: Declaration) -> TypeNode:
        """The type, with its names qualified and without an `enable_if` around it."""
        node = parse_type(self.resolver.qualify(text, user))
        if node is None:
            raise UnmappedError(f"`{text}` has no Python type")
        condition = node.inner if node.name == "type" and node.inner else node
        if condition.name in ("std::enable_if", "std::enable_if_t") and condition.arguments:
            return (*condition.arguments, TypeNode(Form.NAME, "void"))[1]
        return node

    def resolve(
        self, text: str, user: Declaration, variables: Variables | None = None
    ) -> PythonType:
        """A type as `user` writes it, without its reference."""
        resolved = self._resolve(self.parsed(text, user).referred, user, variables or {}, 0)
        if resolved is None and UNSPECIFIED in text:
            raise UnmappedError("the spec leaves one of its types open")
        if resolved is None:
            raise UnmappedError(f"`{text}` has no Python type")
        return resolved

    def result(self, text: str, user: Declaration, variables: Variables) -> PythonType:
        """Like `resolve`; but a type that is open, or that a trait computes, is left to C++."""
        try:
            return self.resolve(text, user, variables)
        except UnmappedError:
            node = self.parsed(text, user).referred
            is_computed = node.name.partition("::")[0] in variables or node.inner is not None
            is_computed |= node.name.endswith("_t") and node.arguments is not None
            is_open = node.name in (UNSPECIFIED, "auto") or node.name.startswith("decltype")
            if node.form is Form.NAME and (is_open or is_computed):
                return DEDUCED
            raise

    def own_class(self, owner: Declaration, variables: Variables) -> PythonType:
        """The class as its own members see it."""
        names = [each.name or "" for each in owner.template_parameters or ()]
        written = owner.specialization or names
        arguments = f"<{', '.join(written)}>" if written else ""
        return self.resolve(owner.qualified_name + arguments, owner, variables)

    def _resolve(
        self, node: TypeNode, user: Declaration, variables: Variables, depth: int
    ) -> PythonType | None:
        if depth > MAX_NESTING:
            return None
        if node.form is Form.POINTER and node.inner and not node.name:
            target = self._resolve(node.inner, user, variables, depth + 1)
            return target and self._pointer(target, node.inner.const)
        if node.form is not Form.NAME or node.inner:
            return None
        if node.name in variables and node.arguments is None:
            cpp = variables[node.name]
            return PythonType(cpp, "_Pointer" if cpp.endswith("*") else "object", "Any")
        if own := self._own(node.name, user):
            return self._declared(own, node, user, variables, depth)
        for name in (node.name, f"std::{node.name}", node.name.removeprefix("std::")):
            if name in _SIMPLE:
                return None if node.arguments else _SIMPLE[name]
            if found := self._container(name, node.arguments or (), user, variables, depth):
                return found
        self._core_enum(name := core_type(node.name.rpartition("::")[2]) or "")
        is_core_enum = name in self.classes and node.name.startswith("sycl::")
        return _plain(name, self.classes[name].name) if is_core_enum else None

    def _own(self, name: str, user: Declaration) -> Declaration | None:
        is_class = user.kind in (Kind.INFO_DESCRIPTOR, Kind.CLASS)
        path = name.split("::")
        found = self.resolver.find_own(path, user.qualified_name if is_class else user.scope)
        # What is found may be the class around a nested one.
        return found and self.resolver.own.get(
            "::".join([found[0].qualified_name, *path[found[1] :]])
        )

    def _declared(
        self, own: Declaration, node: TypeNode, user: Declaration, variables: Variables, depth: int
    ) -> PythonType | None:
        name = own.qualified_name
        if own.kind is Kind.ALIAS and not node.arguments:
            key = name, *variables.items()
            if key not in self._aliases:
                self._aliases[key] = None  # what an alias of itself comes to
                aliased = parse_type(self.resolver.qualify(own.type or "", own))
                if aliased:
                    self._aliases[key] = self._resolve(aliased, own, variables, depth + 1)
            return self._aliases[key]
        if name not in self.classes:
            return None
        parameters = own.template_parameters or ()
        given = node.arguments
        if given is None:  # inside a class template, its bare name has its parameters
            given = tuple(TypeNode(Form.NAME, each.name or "") for each in parameters)
        defaults = (parse_type(each.default or "") for each in parameters[len(given) :])
        arguments = [
            each and (_count(each, variables) or self._cpp(each, user, variables, depth))
            for each in (*given, *defaults)
        ]
        if not all(arguments):
            return None
        cpp = name + f"<{', '.join(map(str, arguments))}>" * bool(parameters)
        return _plain(cpp, self.classes[name].name)

    def _cpp(self, node: TypeNode, user: Declaration, variables: Variables, depth: int) -> str:
        """A template argument that is a type or an enumerator; empty if it has no Python form."""
        enum, _, enumerator = node.name.rpartition("::")
        if enum in self.classes and enumerator in self.classes[enum].python_names:
            return node.name
        resolved = self._resolve(node, user, variables, depth + 1)
        return resolved.cpp if resolved else ""

    def _pointer(self, target: PythonType, const: bool) -> PythonType | None:
        is_variable = target.cpp.startswith("$") and not target.cpp.endswith("*")
        if not (is_variable or target is VOID or target.name in (*NUMBERS, *ARRAYS)):
            return None
        accepts = "_Pointer | str" if const and target.cpp == "char" else "_Pointer"
        return PythonType(f"{'const ' * const}{target.cpp}*", accepts, "int")

    def _container(
        self,
        name: str,
        arguments: Sequence[TypeNode],
        user: Declaration,
        variables: Variables,
        depth: int,
    ) -> PythonType | None:
        if name in (*INDEX_SPACES, ND_RANGE) and len(arguments) < 2:
            count = _count(arguments[0], variables) if arguments else "1"
            return _index_space(name, count) if count else None
        has_count = name in (*ARRAYS, "std::array")
        if not (has_count or name in ("std::vector", "std::optional")):
            return None
        if len(arguments) != 1 + has_count:
            return None
        element = self._resolve(arguments[0], user, variables, depth + 1)
        count = _count(arguments[1], variables) if has_count else "-"
        if element is None or element is VOID or not count:
            return None
        cpp = f"{name}<{element.cpp}{f', {count}' * has_count}>"
        if name == "std::optional":
            return PythonType(cpp, f"{element.accepts} | None", f"{element.gives} | None")
        listed = PythonType(cpp, f"Sequence[{element.accepts}]", f"list[{element.gives}]")
        if name not in ARRAYS:
            return listed
        if element.cpp not in NUMBERS and not element.cpp.startswith("$"):
            return None
        dtype = NUMBERS.get(element.cpp, "")
        scalar = {"": "Any", "bool": "np.bool_", "bfloat16": "np.generic"}.get(dtype, f"np.{dtype}")
        array = f"NDArray[{scalar}]"
        return replace(listed, accepts=f"{array} | {listed.accepts}", gives=array)

    def default(self, text: str, python: PythonType) -> str | None:
        """A default argument as Python source, if it is a plain value."""
        text, name = text.strip(), python.name
        if name in self.classes:
            return self.classes[name].python_names.get(text.rpartition("::")[2])
        if name in FLOATS:
            literal = _FLOAT_LITERAL.fullmatch(text.lower()[:64])
            return literal and repr(float(literal[1]))
        if name in INTEGERS or (name in INDEX_SPACES and python.gives == "int"):
            value = integer_value(text)
            values = integer_range(name if name in INTEGERS else "size_t")
            return str(value) if value is not None and value in values else None
        if name.endswith("*"):
            return "None" if text == "nullptr" else None
        return {
            ("bool", "true"): "True",
            ("bool", "false"): "False",
            ("std::vector", "{}"): "()",
            ("std::optional", "{}"): "None",
            ("std::optional", "std::nullopt"): "None",
        }.get((name, text))


def _count(node: TypeNode, variables: Variables) -> str:
    """A template argument that is a number or a template parameter; else empty."""
    value = integer_value(node.name)
    return variables.get(node.name, "") if value is None else str(value)


def _index_space(name: str, count: str) -> PythonType:
    one = {"1": "int", "2": "tuple[int, int]", "3": "tuple[int, int, int]"}.get(count)
    accepts = one or "int | tuple[int, ...]"
    if name == ND_RANGE:
        return PythonType(f"{name}<{count}>", f"tuple[{accepts}, {accepts}]", "")
    return PythonType(f"{name}<{count}>", accepts, one or "tuple[int, ...]")


def integer_value(text: str) -> int | None:
    """The value of a C++ integer literal."""
    literal = _INTEGER_LITERAL.fullmatch(re.sub(r"[\s']", "", text.lower()))
    if not literal:
        return None
    sign, digits = literal.groups()
    if re.fullmatch(r"0\d+", digits):
        return None if set(digits) & {"8", "9"} else int(sign + digits, 8)
    return int(sign + digits, 0)
