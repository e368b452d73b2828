"""What is known of a sample type without asking a compiler."""

import re
from dataclasses import replace
from functools import lru_cache

from syclspec.core import core_type
from syclspec.cpp import Form, TypeNode, parse_type
from syclspec.model.facts import Category as C

OURS = "syclspec_probe::"
PROPERTIES = "sycl::ext::oneapi::experimental::"
EMPTY_PROPERTIES = f"{PROPERTIES}empty_properties_t"
SWIZZLE = f"{OURS}swizzle_of"
REDUCTION = f"decltype(sycl::reduction({OURS}make<int*>(), sycl::plus<int>()))"

_COPYING = {C.COPY_CONSTRUCTIBLE, C.COPY_ASSIGNABLE}
_BITWISE = {C.TRIVIAL, C.TRIVIALLY_COPYABLE, C.DEVICE_COPYABLE}
_DEFAULT = {C.TRIVIAL, C.DEFAULT_CONSTRUCTIBLE, C.TRIVIALLY_CONSTRUCTIBLE}
_TRIVIAL = {
    *(_COPYING | _BITWISE | _DEFAULT),
    *(C.MOVE_CONSTRUCTIBLE, C.MOVE_ASSIGNABLE, C.TRIVIALLY_DESTRUCTIBLE, C.STANDARD_LAYOUT),
}
_NUMBER = _TRIVIAL | {C.ARITHMETIC, C.FUNDAMENTAL, C.SCALAR}
_STRUCT = _TRIVIAL | {C.CLASS}
# These convert to and from `int`.
NUMBER_LIKE = {
    f"{OURS}copied_by_code": _STRUCT - _BITWISE,
    f"{OURS}without_default": _STRUCT - _DEFAULT,
    f"{OURS}constructed_by_code": _STRUCT - {C.TRIVIAL, C.TRIVIALLY_CONSTRUCTIBLE},
    f"{OURS}destroyed_by_code": _STRUCT
    - _BITWISE
    - {C.TRIVIALLY_DESTRUCTIBLE, C.TRIVIALLY_CONSTRUCTIBLE},
    f"{OURS}move_only": _STRUCT - _COPYING,
    f"{OURS}mixed_access": _STRUCT - {C.STANDARD_LAYOUT},
}
ITERATORS = {
    f"{OURS}forward_iterator": _STRUCT,
    f"{OURS}random_access_iterator": {C.CLASS, C.RANDOM_ACCESS_ITERATOR},
}
_CALLABLES = {f"{OURS}{name}" for name in ("callable", "predicate", "unary_operation")}
_FULLY_KNOWN = {
    "void": {C.VOID, C.FUNDAMENTAL},
    f"{OURS}enumeration": _TRIVIAL | {C.ENUM, C.SCALAR},
    **dict.fromkeys((f"{OURS}plain", f"{OURS}large", *_CALLABLES), _STRUCT),
    **NUMBER_LIKE,
    f"{OURS}forward_iterator": _STRUCT,
}
# As on the 64-bit Linux targets that syclspec runs on.
_ALIASES = {
    "size_t": "unsigned long",
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    **{
        f"{prefix}int{bits}_t": f"{sign}{name}"
        for bits, name in ((16, "short"), (32, "int"), (64, "long"))
        for prefix, sign in (("", ""), ("u", "unsigned "))
    },
}
_SIZES = {"char": 1, "short": 2, "int": 4, "float": 4, "long long": 8, "double": 8}
_INTEGER = re.compile(r"bool|(?:(?:un)?signed )?(?:char|short|int|long|long long)")
_FLOATS = ("float", "double", "long double")
_FUNCTION_OBJECTS = re.compile(r"sycl::(?:plus|multiplies|m..imum|(?:bit|logical)_\w+)")
# Whether SYCL's own numbers are "floating-point" or "scalar" is for a spec to say.
_NUMERIC = {C.FLOATING_POINT, C.ARITHMETIC, C.FUNDAMENTAL, C.SCALAR, C.SIGNED, C.CLASS}


@lru_cache(maxsize=4096)
def type_node(text: str) -> TypeNode | None:
    """The type, with the standard aliases and transformations applied."""
    node = parse_type(text)
    return node and _simplified(node)


def _simplified(node: TypeNode) -> TypeNode:
    arguments = node.arguments and tuple(map(_simplified, node.arguments))
    node = replace(node, arguments=arguments, inner=node.inner and _simplified(node.inner))
    name = node.name.removeprefix("std::")
    if node.form is Form.NAME and not node.inner and name in _ALIASES:
        return replace(node, name=_ALIASES[name])
    if not arguments or arguments[1:] or node.inner:
        return node
    operand = arguments[0]
    if name in {"decay_t", "remove_cvref_t"} and operand.referred.form is not Form.ARRAY:
        return replace(operand.referred, const=False, volatile=False)
    if name in {"remove_cv_t", "remove_const_t"}:
        return replace(operand, const=False, volatile=operand.volatile and "cv" not in name)
    return operand.referred if name == "remove_reference_t" else node


def is_number(node: TypeNode) -> bool:
    return node.form is Form.NAME and bool(_INTEGER.fullmatch(node.name) or node.name in _FLOATS)


def size(node: TypeNode) -> int | None:
    if node.form is Form.NAME and node.name in NUMBER_LIKE:
        return 8 if node.name == f"{OURS}mixed_access" else 4
    name = node.name.removeprefix("unsigned ").removeprefix("signed ")
    return _SIZES.get(name) if is_number(node) else None


def extent(node: TypeNode) -> int | None:
    if node.form is not Form.ARRAY:
        return 0 if is_own_name(node) else None
    return int(node.name or 0) if re.fullmatch(r"\d{,18}", node.name) else None


def is_vector(node: TypeNode) -> bool:
    return node.name in {"sycl::vec", "sycl::marray"} and len(node.arguments or ()) == 2


def is_own_name(node: TypeNode) -> bool:
    """Whether the type's name is surely no alias of another type."""
    if node.form is not Form.NAME:
        return node.form is not Form.VALUE
    name = node.name.rpartition("::")[2]
    if is_number(node) or name == "void" or node.name.startswith(OURS):
        return not node.inner and name != "first_argument"
    is_alias = re.search(r"_(?:t|type|ptr)$|^(?:m?[a-z]+(?:[2348]|(?<!bfloat)16)|[A-Z]\w*)$", name)
    return not (node.inner or is_alias or node.name.startswith("decltype"))


def in_category(node: TypeNode, category: C) -> bool | None:
    if category in {C.CONST, C.VOLATILE}:
        if node.form is Form.ARRAY or (not is_own_name(node) and not node.const):
            return None
        return node.const if category is C.CONST else node.volatile
    if node.const and category in {C.COPY_ASSIGNABLE, C.MOVE_ASSIGNABLE}:
        return None
    if category is C.DEVICE_SELECTOR and node.name in _CALLABLES:
        return None
    holds, doubtful = _categories(node)
    return True if category in holds else None if category in doubtful else False


def _categories(node: TypeNode) -> tuple[set[C], set[C]]:
    """Those that hold, and those that may."""
    name = node.name
    if node.form is Form.POINTER:
        is_object = node.inner and node.inner.name != "void" and node.inner.form != Form.FUNCTION
        iterator = {C.RANDOM_ACCESS_ITERATOR} if is_object else set()
        return _TRIVIAL | {C.POINTER, C.SCALAR} | iterator, set()
    if node.form is Form.ARRAY:
        return {C.ARRAY}, _TRIVIAL
    if node.form in {Form.LVALUE, Form.RVALUE}:
        return {C.REFERENCE}, _TRIVIAL
    if name in _FLOATS:
        return _NUMBER | {C.FLOATING_POINT, C.SIGNED}, set()
    if is_number(node):
        sign = {C.UNSIGNED if name.startswith("unsigned") else C.SIGNED}
        if name in {"bool", "char"}:
            return _NUMBER | {C.INTEGRAL}, {C.SIGNED, C.UNSIGNED}
        return _NUMBER | {C.INTEGRAL} | sign, set()
    if name in _FULLY_KNOWN:
        return _FULLY_KNOWN[name], set()
    return _of_class(node)


def _of_class(node: TypeNode) -> tuple[set[C], set[C]]:
    name = node.name
    if name in ITERATORS:
        return ITERATORS[name], _TRIVIAL
    if name == SWIZZLE:
        return {C.CLASS, C.SWIZZLE}, _TRIVIAL
    if name == EMPTY_PROPERTIES or name.startswith(f"decltype({PROPERTIES}properties"):
        return {C.CLASS, C.PROPERTY_LIST}, _TRIVIAL
    if name.startswith("decltype(sycl::reduction("):
        return {C.CLASS, C.REDUCTION}, _TRIVIAL
    if name in {"sycl::group", "sycl::sub_group"}:
        return {C.CLASS, C.GROUP}, _TRIVIAL
    if _FUNCTION_OBJECTS.fullmatch(name):
        return {C.CLASS, C.FUNCTION_OBJECT}, _TRIVIAL
    if name == "sycl::half":
        return set(), _TRIVIAL | _NUMERIC
    if core_type(name.removeprefix("sycl::")) == name and not node.inner:
        doubtful = {C.CLASS, C.ENUM, C.RANDOM_ACCESS_ITERATOR, C.DEVICE_SELECTOR}
        return set(), _TRIVIAL | doubtful | ({C.PROPERTY} if "::property::" in name else set())
    if is_own_name(node):  # an extension's class or enum
        return set(), set(C) - {C.POINTER, C.REFERENCE, C.ARRAY, C.VOID, C.INTEGRAL, C.SWIZZLE}
    return set(), set(C)


def converts(source: TypeNode, target: TypeNode) -> bool | None:
    source, target = (replace(each, const=False, volatile=False) for each in (source, target))
    is_ours = [str(each) in _FULLY_KNOWN for each in (source, target)]
    if not all(
        ours or is_number(each) for ours, each in zip(is_ours, (source, target), strict=True)
    ):
        is_pointer = source.form is Form.POINTER and is_number(target)
        return target.name == "bool" if is_pointer else None
    if source == target:
        return True
    is_numeric = all(is_number(each) or each.name in NUMBER_LIKE for each in (source, target))
    return is_numeric and not all(is_ours)
