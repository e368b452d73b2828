"""How libclang, which is no SYCL compiler, reads DPC++'s headers as device code."""

import platform
import re
from collections.abc import Iterable

MACROS = (
    "-D__SYCL_DEVICE_ONLY__",
    "-D__SPIRV_BUILTIN_DECLARATIONS__",
    "-D__SYCL_UNNAMED_LAMBDA__",
    "-D__SPIR__",
    "-DSYCL_EXTERNAL=",
)
FLAGS = (
    "--target=spir64-unknown-unknown",
    *("-Xclang", "-fsycl-is-device"),
    *("-Xclang", "-aux-triple", "-Xclang", f"{platform.machine()}-unknown-linux-gnu"),
    "-Wno-non-pod-varargs",
    *MACROS,
)

_FUNCTION = re.compile(r"__spirv_(?!BuiltIn)\w+(?=\s*[(<])")
_CLASS = re.compile(r"(?:struct|class|define) (__spirv_\w+)")
_OPAQUE_TYPE = re.compile(r"__ocl_(?!vec_t)\w+_t\b")

_COMMON = """\
namespace syclspec_shim {
struct any { template <class T> operator T() const; };
template <class T, int N> using vector = T __attribute__((ext_vector_type(N)));
template <class T, class... More> T first(T, More...);
template <class T> auto element(T v, int) -> decltype(first(v[0]));
template <class T> T element(T, long);
template <class T> using element_of = decltype(element(T(), 0));
// As many elements as T has, of type E.
template <class E, class T> struct like { using type = E; };
template <class E, class T, int N> struct like<E, vector<T, N>> { using type = vector<E, N>; };
}
#define __builtin_num_fields(T) 0
#define __builtin_num_bases(T) 0
#define __builtin_field_type(T, index) (index)
#define __builtin_base_type(T, index) (index)
#define __builtin_intel_sycl_ptr_annotation(...) ::syclspec_shim::first(__VA_ARGS__)
#define __builtin_sycl_unique_stable_id(object) ""
#define builtin_alias(name) annotate(#name)
"""

# A macro, since a libclang that was built from intel/llvm declares the name itself.
_OPAQUE = "using syclspec{name} = struct syclspec{name}_*;\n#define {name} syclspec{name}\n"
# An ellipsis loses to any declaration that the headers have themselves.
_ANY_CALL = """\
template <class R = syclspec_shim::any, class...> R {name}(...);
template <class, int> syclspec_shim::any {name}(...);
"""
_FROM_FIRST = "template <class T, class... More> {result} {{name}}(T, More...);\n"
_FROM_SECOND = "template <class S, class T, class... More> T {name}(S, T, More...);\n"
_RELATION = """\
template <class T, int N, class... More>
syclspec_shim::vector<signed char, N> {name}(syclspec_shim::vector<T, N>, More...);
bool {name}(...);
"""
# The headers go on to use the types of some results. The first pattern that matches applies.
_TYPED_CALLS = {
    r"GroupNonUniformBallot": "syclspec_shim::vector<unsigned, 4> {name}(...);\n",
    r"GroupNonUniformShuffle.*": _FROM_SECOND,
    r"Is(Finite|Inf|Nan|Normal)|F(Uno|O)rd.*|(Uno|O)rdered|SignBitSet|LessOrGreater": _RELATION,
    r"ocl_(fast_)?(length|distance)|Dot": _FROM_FIRST.format(result="syclspec_shim::element_of<T>"),
    r"ocl_ilogb": _FROM_FIRST.format(result="typename syclspec_shim::like<int, T>::type"),
    r"ocl_(printf|prefetch|nan|[su]_upsample|v(load|store).*)": _ANY_CALL,
    r"ocl_.*": _FROM_FIRST.format(result="T") + _ANY_CALL,
}


def shim(texts: Iterable[str]) -> str:
    """Declarations of what these headers use and their device compiler would have declared."""
    functions: set[str] = set()
    classes: set[str] = set()
    types: set[str] = set()
    for text in texts:
        functions.update(_FUNCTION.findall(text))
        classes.update(_CLASS.findall(text) if "__spirv_" in text else ())
        types.update(_OPAQUE_TYPE.findall(text))
    opaque = (_OPAQUE.format(name=name) for name in sorted(types))
    return "".join((_COMMON, *opaque, *map(_declaration, sorted(functions - classes))))


def _declaration(name: str) -> str:
    short = name.removeprefix("__spirv_")
    forms = (form for pattern, form in _TYPED_CALLS.items() if re.fullmatch(pattern, short))
    return next(forms, _ANY_CALL).format(name=name)
