"""What libclang's syntax tree says about a compiled probe."""

import re
from collections.abc import Iterator
from ctypes import c_double, c_int, c_longlong, c_uint, c_void_p
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from syclspec.toolchain.clang_setup import cindex

_TERSE_OUTPUT = 17  # CXPrintingPolicy_TerseOutput
_INTEGER, _FLOATING = 1, 2  # CXEval_Int and CXEval_Float
_WRAPPERS = {"UNEXPOSED_EXPR", "PAREN_EXPR", "CXX_FUNCTIONAL_CAST_EXPR"}
_FUNCTIONS = {"FUNCTION_DECL", "CXX_METHOD", "CONSTRUCTOR", "CONVERSION_FUNCTION"}


@cache
def _library() -> Any:
    """libclang, with the functions that its Python binding lacks."""
    clang = cindex()
    for name, arguments, result in (
        ("clang_getCursorPrintingPolicy", [clang.Cursor], c_void_p),
        ("clang_PrintingPolicy_setProperty", [c_void_p, c_int, c_uint], None),
        ("clang_PrintingPolicy_dispose", [c_void_p], None),
        ("clang_getCursorPrettyPrinted", [clang.Cursor, c_void_p], clang._CXString),
        ("clang_Cursor_Evaluate", [clang.Cursor], c_void_p),
        ("clang_EvalResult_getKind", [c_void_p], c_int),
        ("clang_EvalResult_getAsLongLong", [c_void_p], c_longlong),
        ("clang_EvalResult_getAsDouble", [c_void_p], c_double),
        ("clang_EvalResult_dispose", [c_void_p], None),
    ):
        function = getattr(clang.conf.lib, name)
        function.argtypes, function.restype = arguments, result
    return clang.conf.lib


def kind(cursor_or_type: Any) -> str:
    try:
        return str(cursor_or_type.kind.name)
    except ValueError:  # the binding does not know every kind
        return ""


def children_by_name(cursor: Any) -> dict[str, Any]:
    return {child.spelling: child for child in cursor.get_children()}


def printed(cursor: Any) -> str:
    """A declaration without its body."""
    library = _library()
    policy = library.clang_getCursorPrintingPolicy(cursor)
    library.clang_PrintingPolicy_setProperty(policy, _TERSE_OUTPUT, 1)
    text = cindex()._CXString.from_result(library.clang_getCursorPrettyPrinted(cursor, policy))
    library.clang_PrintingPolicy_dispose(policy)
    return str(text)


def number(cursor: Any) -> float | None:
    """The value of a variable's initialiser or a parameter's default, if it is a number."""
    library = _library()
    if not (result := library.clang_Cursor_Evaluate(cursor)):
        return None
    getters = {
        _INTEGER: library.clang_EvalResult_getAsLongLong,
        _FLOATING: library.clang_EvalResult_getAsDouble,
    }
    get = getters.get(library.clang_EvalResult_getKind(result))
    value: float | None = get(result) if get else None
    library.clang_EvalResult_dispose(result)
    return value


def integer(cursor: Any) -> int | None:
    value = number(cursor)
    return value if isinstance(value, int) else None


def aliased(cursor: Any) -> Any:
    return cursor.underlying_typedef_type.get_canonical()


def place(cursor: Any) -> tuple[str, int] | None:
    location = cursor.location if cursor is not None else None
    return (location.file.name, location.line) if location and location.file else None


def pattern(cursor: Any) -> Any:
    """The template that something was instantiated from; else the thing itself."""
    return cindex().conf.lib.clang_getSpecializedCursorTemplate(cursor) or cursor


def members(owner: Any, depth: int = 0) -> Iterator[Any]:
    """What a class, with its bases, or an enum declares."""
    children = list(owner.get_children())
    if all(kind(child).endswith("_REF") for child in children):
        children = list(pattern(owner).get_children())
    for child in children:
        if kind(child) != "CXX_BASE_SPECIFIER":
            yield child
        elif depth < 8:
            yield from members(child.type.get_canonical().get_declaration(), depth + 1)


def tidy(text: str) -> str:
    """A compiler's words without inline namespaces and the probes' own names."""
    text = re.sub(r"\b(?:_V\d+|__cxx11|__1|syclspec_probe|probe_\d+)::", "", text)
    text = re.sub(r"'(?:::)?(?:named|temporary|delayed)<[^']*' \(aka ('[^']*')\)", r"\1", text)
    return re.sub(
        r"'(?:const )?(?:Parameter\d+|Owner|Itself|value)[ &]*' \(aka ('[^']*')\)", r"\1", text
    )


@dataclass(frozen=True)
class Type:
    """A parameter's type, taken apart."""

    bare: str  # without its reference and its own const
    reference: str  # "", "&" or "&&"
    is_const: bool
    pointee: str | None  # without its const

    @classmethod
    def of(cls, type_: Any) -> "Type":
        type_ = type_.get_canonical()
        reference = {"LVALUEREFERENCE": "&", "RVALUEREFERENCE": "&&"}.get(kind(type_), "")
        if reference:
            type_ = type_.get_pointee()
        is_const = type_.is_const_qualified()
        target = None
        if kind(type_) == "POINTER":
            target = type_.get_pointee()
        elif not reference and kind(type_) in {"CONSTANTARRAY", "INCOMPLETEARRAY"}:
            element = type_.spelling.partition("[")[0].strip()
            return cls(f"{element} *", "", False, element.removeprefix("const "))
        elif not reference and kind(type_) == "FUNCTIONPROTO":
            return cls(type_.spelling.replace("(", "(*)(", 1), "", False, None)
        pointee = _without_const(target) if target is not None else None
        return cls(_without_const(type_), reference, is_const, pointee)

    def __str__(self) -> str:
        const = "const " if self.is_const and self.reference and self.pointee is None else ""
        return tidy(f"{const}{self.bare}{self.reference}".replace(" *", "*"))


def _without_const(type_: Any) -> str:
    spelling = str(type_.spelling)
    if not type_.is_const_qualified():
        return spelling.replace("*__restrict", "*")
    if kind(type_) == "POINTER":
        return re.sub(r"\*const( __restrict)?(?=[^*]*$)", "*", spelling)
    return spelling.removeprefix("const ")


@dataclass(frozen=True)
class Callee:
    """The function that overload resolution chose."""

    function: Any
    call: Any

    @classmethod
    def of(cls, alias: Any) -> "Callee | None":
        """Of `using call = decltype(...)`. None for a built-in operator or a function pointer."""
        node = alias
        while node is alias or kind(node) in _WRAPPERS:
            operands = [child for child in node.get_children() if not kind(child).endswith("_REF")]
            if not operands:
                return None
            node = operands[-1]
        function = node.referenced if kind(node) == "CALL_EXPR" else None
        return (
            cls(function, node) if function is not None and kind(function) in _FUNCTIONS else None
        )

    @cached_property
    def parameters(self) -> list[Type]:
        # The binding's `argument_types` forms a cycle, which keeps the whole unit alive.
        library, type_ = _library(), self.function.type.get_canonical()
        count = library.clang_getNumArgTypes(type_)
        return [Type.of(library.clang_getArgType(type_, at)) for at in range(count)]

    @property
    def is_method(self) -> bool:
        return kind(self.function) == "CXX_METHOD" and not self.function.is_static_method()

    @property
    def is_hidden_friend(self) -> bool:
        homes = (self.function.lexical_parent, pattern(self.function).lexical_parent)
        return any(
            home is not None and kind(home) != "NAMESPACE" and home.location.file for home in homes
        )

    @property
    def is_noexcept(self) -> bool:
        return str(self.function.type.get_canonical().spelling).endswith("noexcept")

    @property
    def is_constexpr(self) -> bool:
        # The printer leaves `constexpr` off a defaulted function, which has it wherever it can.
        head = printed(self.function).partition("(")[0]
        return bool(self.function.is_default_method() or re.search(r"\bconst(expr|eval)\b", head))

    @property
    def takes_anything(self) -> bool:
        """Whether it is declared as `f(Args...)` or `f(...)`."""
        if pattern(self.function) == self.function and self.parameters:
            return False
        declared = [c for c in pattern(self.function).get_children() if kind(c) == "PARM_DECL"]
        if not declared:
            return bool(self.function.type.get_canonical().is_function_variadic())
        return len(declared) == 1 and declared[0].type.spelling.endswith("...")

    def binds_directly(self, position: int) -> bool:
        """Whether an argument, counted from the first operand, reaches it with no call between."""
        arguments = list(self.call.get_arguments())
        if position >= len(arguments):
            return False
        calls = [node for node in arguments[position].walk_preorder() if kind(node) == "CALL_EXPR"]
        return len(calls) == 1
