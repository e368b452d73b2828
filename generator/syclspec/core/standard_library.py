"""The names of the C++ library that specs use, and their headers."""

import re
from collections.abc import Iterable

C_TYPE = re.compile(r"(size|ptrdiff|u?int(_fast|_least)?(8|16|32|64|ptr|max))_t")

_STANDARD_HEADERS = {
    "any": "any",
    "array": "array",
    "atomic": "atomic|atomic_flag|memory_order",
    "bitset": "bitset",
    "chrono": "chrono",
    "complex": "complex",
    "cstddef": "size_t|ptrdiff_t|nullptr_t|byte|max_align_t",
    "cstdint": r"u?int\w+_t",
    "deque": "deque",
    "exception": "exception|exception_ptr",
    "filesystem": "filesystem",
    "functional": "function|hash|less|greater|equal_to|plus|multiplies|reference_wrapper",
    "future": "future|shared_future|promise",
    "initializer_list": "initializer_list",
    "iosfwd": "[io]stream",
    "iterator": r"iterator_traits|reverse_iterator|\w+_iterator_tag",
    "limits": "numeric_limits",
    "list": "list",
    "map": "map|multimap",
    "memory": "shared_ptr|unique_ptr|weak_ptr|allocator|allocator_traits",
    "mutex": "mutex",
    "optional": "optional|nullopt|nullopt_t",
    "set": "set|multiset",
    "string": "string",
    "string_view": "string_view",
    "system_error": "error_code|error_category|error_condition",
    "thread": "thread",
    "tuple": "tuple|tuple_size|tuple_element|tuple_size_v|tuple_element_t",
    "type_traits": (
        r"(is|add|remove|make)_\w+|(true|false)_type|(integral|bool)_constant|void_t"
        "|(enable_if|conditional|decay|common_type|invoke_result|underlying_type)(_t)?"
    ),
    "unordered_map": "unordered_map",
    "unordered_set": "unordered_set",
    "utility": "pair|declval|move|forward|index_sequence|integer_sequence",
    "variant": "variant|monostate",
    "vector": "vector",
}
# Functions that only compute, which a spec's code may call.
_FUNCTIONS = {
    "algorithm": "min|max|clamp|copy|copy_n|fill|fill_n|equal|find|for_each|transform",
    "cmath": "abs|fabs|ceil|floor|round|trunc|sqrt|pow|exp2?|log2?|fma|fmin|fmax|isnan|isinf",
    "cstring": "memcpy|memmove|memset|memcmp",
    "iterator": "begin|end|size|data|distance|next|prev",
    "memory": "addressof|make_shared|make_unique",
    "numeric": "accumulate|gcd|lcm",
    "tuple": "get|tie|make_tuple|apply",
    "utility": "swap|exchange|make_pair|as_const|in_place|in_place_t",
}
# What C++17, the language of SYCL 2020, lacks: a header and the macro that says it is there.
LATER_LIBRARY = {
    **dict.fromkeys(("span", "dynamic_extent"), ("span", "__cpp_lib_span")),
    **dict.fromkeys(("mdspan", "extents", "dextents"), ("mdspan", "__cpp_lib_mdspan")),
    **dict.fromkeys(
        ("strong_ordering", "weak_ordering", "partial_ordering"),
        ("compare", "__cpp_lib_three_way_comparison"),
    ),
    "expected": ("expected", "__cpp_lib_expected"),
    "source_location": ("source_location", "__cpp_lib_source_location"),
    "remove_cvref_t": ("type_traits", "__cpp_lib_remove_cvref"),
    "type_identity_t": ("type_traits", "__cpp_lib_type_identity"),
}
# The standard that brings each feature, by its test macro without `__cpp_` and `lib_`, or header.
FEATURE_STANDARDS = {
    **dict.fromkeys(
        """
        atomic_ref barrier bit bit_cast char8_t compare concepts conditional_explicit consteval
        constinit format impl_coroutine impl_three_way_comparison math_constants numbers ranges
        remove_cvref source_location span three_way_comparison type_identity
        """.split(),  # noqa: SIM905
        20,
    ),
    **dict.fromkeys(
        """
        expected explicit_this_parameter if_consteval mdspan move_only_function
        multidimensional_subscript print static_call_operator stdfloat
        """.split(),  # noqa: SIM905
        23,
    ),
}
_PROPERTIES = """
    abstract aggregate arithmetic array base_of bounded_array class compound const
    constant_evaluated corresponding_member empty enum final floating_point function fundamental
    implicit_lifetime integral layout_compatible literal_type lvalue_reference
    member_function_pointer member_object_pointer member_pointer null_pointer object pod pointer
    pointer_interconvertible_base_of pointer_interconvertible_with_class polymorphic reference
    rvalue_reference same scalar scoped_enum signed standard_layout trivial trivially_copyable
    unbounded_array union unsigned void volatile
"""
_MAY_THROW = "convertible invocable invocable_r swappable swappable_with"
_MAY_BE_TRIVIAL = """
    assignable constructible copy_assignable copy_constructible default_constructible destructible
    move_assignable move_constructible
"""
_OTHER_TRAITS = """
    add_const add_cv add_lvalue_reference add_pointer add_rvalue_reference add_volatile
    aligned_storage aligned_union alignment_of basic_common_reference bool_constant common_reference
    common_type conditional conjunction decay disjunction enable_if extent false_type
    has_unique_object_representations has_virtual_destructor integral_constant invoke_result
    make_signed make_unsigned negation rank reference_constructs_from_temporary
    reference_converts_from_temporary remove_all_extents remove_const remove_cv remove_cvref
    remove_extent remove_pointer remove_reference remove_volatile result_of true_type type_identity
    underlying_type unwrap_ref_decay unwrap_reference void
"""
# What <type_traits> declares up to C++23, without `_t` and `_v`.
STANDARD_TRAITS = frozenset(
    [f"is_{name}" for name in f"{_PROPERTIES} {_MAY_THROW} {_MAY_BE_TRIVIAL}".split()]
    + [f"is_nothrow_{name}" for name in f"{_MAY_THROW} {_MAY_BE_TRIVIAL}".split()]
    + [f"is_trivially_{name}" for name in _MAY_BE_TRIVIAL.split()]
    + _OTHER_TRAITS.split()
)
STANDARD_CONCEPTS = frozenset(
    """
    assignable_from bidirectional_iterator common_with constructible_from contiguous_iterator
    contiguous_range convertible_to copy_constructible copyable default_initializable derived_from
    destructible equality_comparable floating_point forward_iterator forward_range input_iterator
    input_range integral invocable movable move_constructible output_iterator predicate
    random_access_iterator random_access_range regular regular_invocable same_as semiregular
    signed_integral sized_range swappable three_way_comparable totally_ordered unsigned_integral
    """.split()  # noqa: SIM905
)
STANDARD_HEADERS = frozenset(_STANDARD_HEADERS)
COMMON_STANDARD_NAMES = tuple(
    name
    for names in _STANDARD_HEADERS.values()
    if "(" not in names
    for name in names.split("|")
    if name.isidentifier()
)


def standard_names(text: str) -> set[str]:
    """`{"vector"}` for `const std::vector<T>&`."""
    return set(re.findall(r"\bstd::(\w+)", text))


def function_headers(names: Iterable[str]) -> list[str]:
    """The headers that declare these functions of `std`."""
    wanted = set(names)
    return [
        header
        for header, pattern in _FUNCTIONS.items()
        if any(re.fullmatch(pattern, name) for name in wanted)
    ]


def standard_headers(names: Iterable[str]) -> list[str]:
    """The C++17 headers that declare these names of `std`."""
    wanted = set(names) - LATER_LIBRARY.keys()
    return [
        header
        for header, pattern in _STANDARD_HEADERS.items()
        if any(re.fullmatch(pattern, name) for name in wanted)
    ]
