"""The mistakes in a call or a `return` that can be seen without a compiler."""

from collections.abc import Sequence

from syclspec.core import REFERENCE_CLASSES
from syclspec.cpp import Form, match_brackets, parse_type, split_at_commas
from syclspec.model import Declaration, Qualifier
from syclspec.render.python_types import FLOATS, INTEGERS

_NUMBER, _POINTER = "number", "pointer"
# Nothing converts to these, and they convert to nothing.
_HANDLES = frozenset({*REFERENCE_CLASSES, "handler"})
# Those whose members, other than queries, are not `const`.
_MUTABLE = frozenset({"queue", "handler", "event"})


def call_arguments(tokens: Sequence[str], index: int) -> list[Sequence[str]] | None:
    """Of the call whose name ends before the index, if there is one and it has no pack."""
    closers = match_brackets(tokens)
    if tokens[index : index + 1] == ["<"] and index in closers:
        index = closers[index] + 1
    if tokens[index : index + 1] != ["("]:
        return None
    inside = tokens[index + 1 : closers[index]]
    return None if "..." in inside else [inside[part] for part in split_at_commas(inside)]


def may_take(callee: Declaration, arguments: Sequence[Sequence[str]], caller: Declaration) -> bool:
    fixed = [each for each in callee.parameters if not each.pack and each.type != "..."]
    is_variadic = len(fixed) < len(callee.parameters)
    least = sum(each.default is None for each in fixed)
    if len(arguments) < least or (len(arguments) > len(fixed) and not is_variadic):
        return False
    pairs = zip(arguments, fixed, strict=False)
    return all(_may_convert(argument, parameter.type, caller) for argument, parameter in pairs)


def may_return(tokens: Sequence[str], function: Declaration) -> bool:
    """Only the last statement is looked at, since another `return` may be a lambda's."""
    is_plain = len(tokens) > 2 and tokens[-3] == "return" and tokens[-1] == ";"
    return not is_plain or _may_convert(tokens[-2:-1], function.type or "", function)


def needs_mutable_object(owner: str, name: str, declared: Sequence[Declaration]) -> bool:
    """`declared` are the extension's members of that name; else it is one of core SYCL's."""
    if declared:
        return all({Qualifier.CONST, Qualifier.STATIC}.isdisjoint(d.qualifiers) for d in declared)
    is_query = name.startswith(("get_", "has_", "is_"))
    return owner.removeprefix("sycl::") in _MUTABLE and not is_query


def _may_convert(expression: Sequence[str], type_: str, user: Declaration) -> bool:
    if len(expression) != 1 or expression[0] == "0":
        return True
    written = next((each.type for each in user.parameters if each.name == expression[0]), "")
    literal = _NUMBER if expression[0][0].isdigit() else _POINTER * expression[0].endswith('"')
    given, wanted = _sort(written) or literal, _sort(type_)
    return not given or not wanted or given == wanted


def _sort(type_: str) -> str:
    """Types of different sorts do not convert to each other. Most types have none."""
    node = parse_type(type_) if type_ else None
    if node is None or node.referred.form is Form.POINTER:
        return _POINTER if node else ""
    name = node.referred.name.removeprefix("std::").removeprefix("sycl::")
    return _NUMBER if name in INTEGERS or name in FLOATS else name * (name in _HANDLES)
