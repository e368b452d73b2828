"""Template arguments on both sides of a condition's boundaries."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from syclspec.checks.derived.sample_types import (
    EMPTY_PROPERTIES,
    OURS,
    PROPERTIES,
    REDUCTION,
    SWIZZLE,
    is_number,
    type_node,
)
from syclspec.core import (
    CORE_DECLARATIONS,
    CORE_TEMPLATE_PARAMETERS,
    core_members,
    core_type,
    queried_class,
)
from syclspec.cpp import identifiers, split_arguments, split_template, substitute
from syclspec.model.facts import Category, Condition, Facet, Predicate, Term
from syclspec.render.conditions import WILDCARDS, has_wildcards

PLAIN = f"{OURS}plain"
_NUMBERS = (
    "int",
    "unsigned",
    "float",
    "double",
    "bool",
    "char",
    "unsigned long long",
    "long",
    "short",
)
_ENUM = f"{OURS}enumeration"
_COPIED, _DESTROYED = f"{OURS}copied_by_code", f"{OURS}destroyed_by_code"
# Some that are in the category, then those that are nearest to it.
_BY_CATEGORY: dict[Category, tuple[str, ...]] = {
    Category.INTEGRAL: ("int", "unsigned", "unsigned long long", "char", "float", _ENUM, "int*"),
    Category.SIGNED: ("int", "long long", "unsigned"),
    Category.UNSIGNED: ("unsigned", "unsigned long long", "unsigned char", "int"),
    Category.FLOATING_POINT: ("float", "double", "int"),
    Category.ARITHMETIC: (*_NUMBERS, "int*", _ENUM),
    Category.FUNDAMENTAL: ("int", "float", "unsigned long long", "int*"),
    Category.SCALAR: ("int", "float"),
    Category.ENUM: (_ENUM, "int"),
    Category.CLASS: (PLAIN, "int"),
    Category.POINTER: ("int*", "float*", f"{OURS}random_access_iterator", "int"),
    Category.REFERENCE: ("int&", "int"),
    Category.ARRAY: ("int[4]", "int[]", "int"),
    Category.VOID: ("void", "int"),
    Category.CONST: ("const int", "int"),
    Category.VOLATILE: ("volatile int", "int"),
    Category.STANDARD_LAYOUT: ("int", PLAIN, f"{OURS}mixed_access"),
    Category.TRIVIALLY_COPYABLE: ("int", "float", PLAIN, _COPIED),
    Category.TRIVIAL: ("int", PLAIN, f"{OURS}constructed_by_code", _COPIED),
    Category.DEVICE_COPYABLE: ("int", "float", PLAIN, _COPIED),
    Category.TRIVIALLY_CONSTRUCTIBLE: ("int", PLAIN, f"{OURS}constructed_by_code"),
    Category.TRIVIALLY_DESTRUCTIBLE: ("int", PLAIN, _DESTROYED),
    Category.DEFAULT_CONSTRUCTIBLE: ("int", PLAIN, f"{OURS}without_default"),
    Category.COPY_CONSTRUCTIBLE: ("int", PLAIN, f"{OURS}move_only"),
    Category.COPY_ASSIGNABLE: ("int", PLAIN, f"{OURS}move_only"),
    Category.MOVE_CONSTRUCTIBLE: ("int", PLAIN),
    Category.MOVE_ASSIGNABLE: ("int", PLAIN),
    Category.RANDOM_ACCESS_ITERATOR: (
        "int*",
        f"{OURS}random_access_iterator",
        f"{OURS}forward_iterator",
    ),
    Category.GROUP: ("sycl::sub_group", "sycl::group<1>", "sycl::group<3>", "sycl::nd_item<1>"),
    Category.PROPERTY_LIST: (EMPTY_PROPERTIES, "sycl::property_list"),
    Category.PROPERTY: (PLAIN, "int"),
    Category.SWIZZLE: (f"{SWIZZLE}<sycl::vec<typename, auto>>",),
    Category.REDUCTION: (REDUCTION, "int"),
    Category.FUNCTION_OBJECT: ("sycl::plus<>", f"{OURS}callable"),
}
# For a type that is named, those that are most like it.
_NEIGHBOURS = {
    "sycl::sub_group": ("sycl::group<1>",),
    "sycl::group": ("sycl::sub_group", "sycl::nd_item<1>"),
    "sycl::range": ("sycl::id<1>",),
    "sycl::nd_range": ("sycl::range<1>",),
    "sycl::half": ("float", "double", "int"),
    "float": ("double", "sycl::half", "int"),
    "double": ("float", "int"),
}
_VECTORS = ("sycl::marray", "sycl::vec")


def suggestions(condition: Condition, name: str, qualify: Callable[[str], str] = str) -> list[str]:
    """Arguments to try for one template parameter, likeliest first. `satisfies` sorts them."""
    leaves = [leaf for leaf in condition.leaves() if _is_about(leaf, name)]
    whole = [leaf for leaf in leaves if not _facet_of(leaf, name)]
    elements = list(_of_facet(leaves, name, Facet.ELEMENT_TYPE, qualify))
    counts = [each for each in _of_facet(leaves, name, Facet.ELEMENT_COUNT, qualify) if each != "0"]
    found = [each for leaf in whole for each in _for_leaf(leaf, name, qualify)]
    if elements and not counts:
        counts = (
            ["4", "2"]
            if any(_facet_of(each, name) is Facet.ELEMENT_COUNT for each in leaves)
            else []
        )
    if (elements or counts) and not found:
        found = [f"{template}<typename, auto>" for template in _VECTORS]
    patterns = dict.fromkeys(found)
    filled = [argument for each in patterns for argument in _filled(each, elements, counts)]
    pointers = (f"{each}*" for each in _of_facet(leaves, name, Facet.VALUE_TYPE, qualify))
    is_type = any(leaf.predicate not in _OF_VALUES or leaf.subject.facet for leaf in leaves)
    # The most distant come last: they tell least about where the boundary lies.
    return list(dict.fromkeys([*filled, *pointers, *[PLAIN] * is_type]))


_OF_VALUES = frozenset({Predicate.COMPARISON, Predicate.MULTIPLE_OF, Predicate.EXPRESSION})


def _is_about(leaf: Condition, name: str) -> bool:
    return any(name in identifiers(term.code) for term in (leaf.subject, *leaf.values))


def _facet_of(leaf: Condition, name: str) -> Facet:
    return next(
        term.facet for term in (leaf.subject, *leaf.values) if name in identifiers(term.code)
    )


def _of_facet(
    leaves: list[Condition], name: str, facet: Facet, qualify: Callable[[str], str]
) -> Iterator[str]:
    found = (_for_leaf(leaf, name, qualify) for leaf in leaves if _facet_of(leaf, name) is facet)
    return iter(dict.fromkeys(argument for each in found for argument in each))


def _for_leaf(leaf: Condition, name: str, qualify: Callable[[str], str]) -> Iterator[str]:
    others = [term for term in leaf.values if not re.search(r"\b[A-Z]", term.code)]
    match leaf.predicate:
        case Predicate.CATEGORY if leaf.category:
            yield from _BY_CATEGORY.get(leaf.category, ())
        case Predicate.ONE_OF:
            types = [qualify(term.code) for term in others]
            yield from types
            yield from (neighbour for each in types for neighbour in _neighbours(each))
        case Predicate.CONVERTIBLE:
            yield from (qualify(term.code) for term in others)
            yield from ("int", "float", PLAIN)
        case Predicate.COMPARISON if any(
            f"sizeof({name})" == t.code for t in (leaf.subject, *leaf.values)
        ):
            yield from ("int", "char", "short", "double")
        case Predicate.COMPARISON | Predicate.MULTIPLE_OF:
            yield from _around(leaf, name)
        case Predicate.DESCRIPTOR:
            yield from _descriptors(leaf.values[0].code)
        case Predicate.HAS_PROPERTY:
            value = qualify(leaf.values[0].code)
            value = value if "::" in value else f"{PROPERTIES}{value}"
            # A property's value may or may not take a number.
            for each in (f"{value}<16>", value):
                yield f"decltype({PROPERTIES}properties{{{each}}})"
            yield EMPTY_PROPERTIES


def _neighbours(type_: str) -> Iterator[str]:
    template, arguments = split_template(type_)
    if template in _VECTORS and arguments:
        if arguments[0] != "typename":
            yield from (
                f"{template}<{each}, {arguments[-1]}>" for each in _neighbours(arguments[0])
            )
        if arguments[-1] != "auto":
            yield from (f"{template}<{arguments[0]}, {count}>" for count in (2, 8))
        yield f"{_VECTORS[template == _VECTORS[0]]}<{', '.join(arguments)}>"
    elif template in _NEIGHBOURS:
        yield from _NEIGHBOURS[template]
    elif arguments is None:
        node = type_node(type_)
        yield from _NUMBERS if node and is_number(node) else ("float", "int")


def _filled(pattern: str, elements: list[str], counts: list[str]) -> Iterator[str]:
    """The types that a pattern such as `marray<typename, auto>` may stand for."""
    if not has_wildcards(pattern):
        yield pattern
        return
    name, arguments = split_template(pattern)
    if name in _VECTORS or name == SWIZZLE:
        numbers, types = counts or ["4"], elements or ["float", "int"]
    else:
        numbers, types = ["1", "3"], ["int"]
        pattern = f"{name}<{', '.join(_core_arguments(name, arguments or ()))}>"
    choices = [(each, numbers[0]) for each in types] + [(types[0], each) for each in numbers[1:]]
    for type_, number in choices:
        yield _instance(pattern, type_, number)


@lru_cache(maxsize=4096)
def _instance(pattern: str, type_: str, number: str) -> str:
    return substitute(pattern.replace("...", ""), {"typename": type_, "auto": number})


def _core_arguments(template: str, arguments: Sequence[str]) -> Sequence[str]:
    """Of a core template's arguments, an enum's is no number. Later ones have defaults."""
    declared = split_arguments(CORE_TEMPLATE_PARAMETERS.get(template.removeprefix("sycl::"), ""))
    for index, (argument, parameter) in enumerate(zip(arguments, declared, strict=False)):
        enum = core_type(parameter.rpartition(" ")[0])
        if argument in WILDCARDS and index > 1:
            return arguments[:index]
        if argument == "auto" and enum and core_members(enum):
            arguments = [
                *arguments[:index],
                f"{enum}::{min(core_members(enum))}",
                *arguments[index + 1 :],
            ]
    return arguments


def _around(leaf: Condition, name: str) -> Iterator[str]:
    other = leaf.values[0] if leaf.subject.code == name else Term()
    if re.fullmatch(r"-?\d{1,18}", other.code):
        number = int(other.code)
        is_multiple = leaf.predicate is Predicate.MULTIPLE_OF
        near = (
            (number, 2 * number, number // 2, number + 1)
            if is_multiple
            else (number, number + 1, number - 1)
        )
        yield from (str(each) for each in near if each >= min(number, 0))
    elif other.code in {"true", "false"}:
        yield from ("true", "false")
    elif "::" in other.code and "(" not in other.code and "<" not in other.code:
        yield other.code
    elif leaf.subject.facet is Facet.ELEMENT_COUNT:
        yield from ("4", "2")


def _descriptors(queried: str) -> Iterator[str]:
    """The first of each namespace of the class's descriptors, then some of other classes."""
    first: dict[str, str] = {}
    for each in CORE_DECLARATIONS:
        if each.kind == "info-descriptor" and not each.template_parameters:
            first.setdefault(each.scope, each.qualified_name)
    yield from (name for scope, name in first.items() if queried_class(scope) == queried)
    yield from ("sycl::info::platform::name", "sycl::info::device::name")
