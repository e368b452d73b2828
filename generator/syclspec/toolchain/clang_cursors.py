"""Questions about libclang's cursors and types. For code that runs in libclang's process."""

import re
from collections.abc import Iterator
from ctypes import c_double, c_int, c_longlong, c_uint, c_void_p
from functools import cache
from typing import Any

from syclspec.toolchain.libclang import cindex

Place = tuple[str, int]  # a file and a line

_TERSE_OUTPUT = 17  # CXPrintingPolicy_TerseOutput
_INTEGER, _FLOATING = 1, 2  # CXEval_Int and CXEval_Float
_CONTINUE = 1  # CXChildVisit_Continue
_MAX_BASES = 8
_CONSTEXPR = re.compile(r'"(?:[^"\\]|\\.)*"|\b(const(?:expr|eval))\b')


@cache
def library() -> Any:
    """libclang, with the functions that its Python binding lacks."""
    clang = cindex()
    for name, arguments, result in (
        ("clang_getCursorPrintingPolicy", [clang.Cursor], c_void_p),
        ("clang_PrintingPolicy_setProperty", [c_void_p, c_int, c_uint], None),
        ("clang_PrintingPolicy_dispose", [c_void_p], None),
        ("clang_getCursorPrettyPrinted", [clang.Cursor, c_void_p], clang._CXString),
        ("clang_Cursor_isFunctionInlined", [clang.Cursor], c_uint),
        ("clang_Cursor_Evaluate", [clang.Cursor], c_void_p),
        ("clang_EvalResult_getKind", [c_void_p], c_int),
        ("clang_EvalResult_getAsLongLong", [c_void_p], c_longlong),
        ("clang_EvalResult_getAsDouble", [c_void_p], c_double),
        ("clang_EvalResult_dispose", [c_void_p], None),
    ):
        function = getattr(clang.conf.lib, name)
        function.argtypes, function.restype = arguments, result
    return clang.conf.lib


@cache
def _collector() -> Any:
    def collect(child: Any, _: Any, found: list[Any]) -> int:
        found.append(child)
        return _CONTINUE

    return cindex().callbacks["cursor_visit"](collect)


def children(cursor: Any) -> list[Any]:
    """As `get_children`, which spends most of its time making a callback."""
    found: list[Any] = []
    library().clang_visitChildren(cursor, _collector(), found)
    for child in found:
        child._tu = cursor._tu
    return found


_KINDS: dict[tuple[type, int], str] = {}


def kind(cursor_or_type: Any) -> str:
    key = type(cursor_or_type), cursor_or_type._kind_id
    if key not in _KINDS:
        _KINDS[key] = str(cursor_or_type.kind.name)
    return _KINDS[key]


def descendants(cursor: Any) -> Iterator[Any]:
    for child in children(cursor):
        yield child
        yield from descendants(child)


def is_constexpr(function: Any) -> bool:
    if function.is_default_method():
        return True  # it is wherever it can be, though the printer does not say so
    return any(_CONSTEXPR.findall(_printed(function)))


def has_strong_definition(function: Any) -> bool:
    """Whether two source files that both see its definition would fail to link."""
    definition = function.get_definition()
    if not definition or library().clang_Cursor_isFunctionInlined(definition):
        return False
    return definition.linkage.name == "EXTERNAL" and "weak" not in _printed(definition)


def _printed(cursor: Any) -> str:
    """A declaration without its body."""
    policy = library().clang_getCursorPrintingPolicy(cursor)
    library().clang_PrintingPolicy_setProperty(policy, _TERSE_OUTPUT, 1)
    printed = library().clang_getCursorPrettyPrinted(cursor, policy)
    library().clang_PrintingPolicy_dispose(policy)
    return str(cindex()._CXString.from_result(printed))


def number(cursor: Any) -> float | None:
    """The value of a variable's initialiser or a parameter's default, if it is a number."""
    if not (result := library().clang_Cursor_Evaluate(cursor)):
        return None
    getters = {
        _INTEGER: library().clang_EvalResult_getAsLongLong,
        _FLOATING: library().clang_EvalResult_getAsDouble,
    }
    get = getters.get(library().clang_EvalResult_getKind(result))
    value: float | None = get(result) if get else None
    library().clang_EvalResult_dispose(result)
    return value


def aliased(alias: Any) -> Any:
    return alias.underlying_typedef_type.get_canonical()


def place(cursor: Any) -> Place | None:
    location = cursor.location
    return (location.file.name, location.line) if location.file else None


def pattern(cursor: Any) -> Any:
    """The template that something was instantiated from; else the thing itself."""
    return library().clang_getSpecializedCursorTemplate(cursor) or cursor


def members(owner: Any, depth: int = 0) -> Iterator[Any]:
    """What a class, with its bases, or an enum declares."""
    found = children(owner)
    if all(kind(child).endswith("_REF") for child in found):
        found = children(pattern(owner))
    for child in found:
        if kind(child) != "CXX_BASE_SPECIFIER":
            yield child
        elif depth < _MAX_BASES:
            yield from members(child.type.get_canonical().get_declaration(), depth + 1)


def variables(unit: Any) -> dict[str, float | None]:
    """A `read` that gives each global variable of the source, with its value if it is a number."""
    return {
        each.spelling: number(each) for each in children(unit.cursor) if kind(each) == "VAR_DECL"
    }
