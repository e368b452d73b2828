"""Names that specs use without declaring them: those of SYCL 2020 and of the C++ library."""

import re
from collections.abc import Iterable

PLAIN_CORE_CLASSES = frozenset(
    """
    context device device_event event exception exception_list handler image_sampler
    interop_handle kernel kernel_handler kernel_id platform property_list queue sampler stream
    sub_group
    """.split()  # noqa: SIM905
)
CORE_CLASSES = PLAIN_CORE_CLASSES | frozenset(
    """
    accessor atomic_ref buffer buffer_allocator device_image group h_item half host_accessor
    host_sampled_image_accessor host_unsampled_image_accessor id image item kernel_bundle
    local_accessor marray multi_ptr nd_item nd_range private_memory range reducer sampled_image
    sampled_image_accessor span specialization_id unsampled_image unsampled_image_accessor
    usm_allocator vec
    """.split()  # noqa: SIM905
)
_ACCESS = "typename DataT, int Dimensions, sycl::access_mode AccessMode"
# As SYCL 2020 names them, since a spec that adds a member uses them without showing them.
CORE_TEMPLATE_PARAMETERS = {
    **dict.fromkeys(("group", "h_item", "id", "nd_item", "nd_range", "range"), "int Dimensions"),
    **dict.fromkeys(("device_image", "kernel_bundle"), "sycl::bundle_state State"),
    "accessor": f"{_ACCESS}, sycl::target AccessTarget, sycl::access::placeholder isPlaceholder",
    "buffer": "typename T, int Dimensions, typename AllocatorT",
    "host_accessor": _ACCESS,
    "item": "int Dimensions, bool WithOffset",
    "local_accessor": "typename DataT, int Dimensions",
    "marray": "typename DataT, std::size_t NumElements",
    "multi_ptr": (
        "typename ElementType, sycl::access::address_space Space, "
        "sycl::access::decorated DecorateAddress"
    ),
    "vec": "typename DataT, int NumElements",
}
CORE_NAMESPACES = frozenset({"access", "info", "property", "usm"})
_CORE_OTHERS = frozenset(
    """
    access_mode addressing_mode aspect async_handler backend backend_input_t backend_return_t
    backend_traits bit_and bit_or bit_xor bundle_state constant_ptr coordinate_normalization_mode
    decorated_global_ptr decorated_local_ptr decorated_private_ptr dynamic_extent errc
    filtering_mode global_ptr has_known_identity has_known_identity_v image_channel_order
    image_channel_type image_format image_target is_device_copyable is_device_copyable_v is_group
    is_group_v is_property is_property_of is_property_of_v is_property_v known_identity
    known_identity_v local_ptr logical_and logical_or maximum memory_order memory_scope minimum
    multiplies plus private_ptr raw_global_ptr raw_local_ptr raw_private_ptr remove_decoration_t
    rounding_mode target
    """.split()  # noqa: SIM905
)
CORE_NAMES = CORE_CLASSES | _CORE_OTHERS
# Late revisions of SYCL 2020 have these short forms; every implementation has the long ones.
LONG_FORMS = {
    "addrspace": "sycl::access::address_space",
    **{
        f"addrspace_{space}": f"sycl::access::address_space::{space}_space"
        for space in ("global", "local", "private", "generic")
    },
}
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
# What C++17, the language of SYCL 2020, lacks: a header and the macro that says it is there.
LATER_LIBRARY = {
    **dict.fromkeys(("span", "dynamic_extent"), ("span", "__cpp_lib_span")),
    **dict.fromkeys(("mdspan", "extents", "dextents"), ("mdspan", "__cpp_lib_mdspan")),
    "expected": ("expected", "__cpp_lib_expected"),
    "source_location": ("source_location", "__cpp_lib_source_location"),
    "remove_cvref_t": ("type_traits", "__cpp_lib_remove_cvref"),
    "type_identity_t": ("type_traits", "__cpp_lib_type_identity"),
}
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


def standard_headers(names: Iterable[str]) -> list[str]:
    """The C++17 headers that declare these names of `std`."""
    wanted = set(names) - LATER_LIBRARY.keys()
    return [
        header
        for header, pattern in _STANDARD_HEADERS.items()
        if any(re.fullmatch(pattern, name) for name in wanted)
    ]
