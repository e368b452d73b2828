"""The C++ types that cross into Python. The generator and its modules both go by these tables."""

from syclspec.cpp import TypeNode, parse_type

HALF = "sycl::half"
BFLOAT16 = "sycl::ext::oneapi::bfloat16"
KERNEL = "sycl::kernel"
PLATFORM = "sycl::platform"
QUEUE = "sycl::queue"
EVENT = "sycl::event"

# Each number type with NumPy's name for it, where dpctl runs. A dtype stands for its first type.
FLOATS = {"double": "float64", "float": "float32", HALF: "float16", BFLOAT16: "bfloat16"}
INTEGERS = {
    **{f"{name}{bits}_t": f"{name}{bits}" for name in ("int", "uint") for bits in (8, 16, 32, 64)},
    **dict.fromkeys(("char", "signed char"), "int8"),
    "short": "int16",
    "int": "int32",
    **dict.fromkeys(("long", "long long", "intptr_t", "ptrdiff_t"), "int64"),
    **dict.fromkeys(("unsigned char", "std::byte"), "uint8"),
    "unsigned short": "uint16",
    "unsigned int": "uint32",
    **dict.fromkeys(("unsigned long", "unsigned long long", "uintptr_t", "size_t"), "uint64"),
}
NUMBERS = {"bool": "bool"} | INTEGERS | FLOATS

DPCTL_CLASSES = {
    "sycl::context": "dpctl.SyclContext",
    "sycl::device": "dpctl.SyclDevice",
    EVENT: "dpctl.SyclEvent",
    KERNEL: "dpctl.program.SyclKernel",
    PLATFORM: "dpctl.SyclPlatform",
    QUEUE: "dpctl.SyclQueue",
}
INDEX_SPACES = ("sycl::range", "sycl::id")
ND_RANGE = "sycl::nd_range"
ARRAYS = ("sycl::marray", "sycl::vec")

# Declared in bindings/converters.hpp.
PROPERTIES = "syclspec_wire::Properties"
PROPERTY_LIST = "syclspec_wire::PropertyList"
CONSTANT = "syclspec_wire::Constant"
COPY = "syclspec_wire::copy"

# A module writes a template parameter as `$name`, which is no C++, so it is parsed under this name.
VARIABLE = "syclspec_variable_"


def parse_pattern(text: str) -> TypeNode:
    """A type as a module writes it."""
    parsed = parse_type(text.replace("$", VARIABLE))
    if parsed is None:
        raise TypeError(f"{text!r} is not a C++ type")
    return parsed


def integer_range(name: str) -> range:
    sign, _, bits = INTEGERS[name].partition("int")
    return range(2 ** int(bits)) if sign else range(-(2 ** (int(bits) - 1)), 2 ** (int(bits) - 1))
