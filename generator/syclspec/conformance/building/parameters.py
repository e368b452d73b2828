"""A snippet's parameters, as far as Python must know them to pass values."""

from dataclasses import dataclass
from typing import Literal

from syclspec.cpp import Form, TypeNode, is_word, parse_type, spell, split_at_commas, tokenize

_DTYPES = {
    **{f"{sign}int{bits}_t": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)},
    **{"signed char": "int8", "short": "int16", "int": "int32"},
    **dict.fromkeys(("long", "long long", "ptrdiff_t"), "int64"),
    **{"unsigned char": "uint8", "unsigned short": "uint16", "unsigned int": "uint32"},
    **dict.fromkeys(("unsigned long", "unsigned long long", "size_t"), "uint64"),
    **{"bool": "bool", "half": "float16", "bfloat16": "bfloat16"},
    **{"float": "float32", "double": "float64"},
}
# SYCL's aliases, such as `float4` and `muint3`.
_ALIASED = {
    **{name: _DTYPES[name] for name in ("short", "int", "long", "half", "float", "double")},
    **{"char": "int8", "uchar": "uint8", "ushort": "uint16", "uint": "uint32", "ulong": "uint64"},
}
_IGNORED = ("__restrict", "__restrict__")


@dataclass(frozen=True)
class Element:
    """A number, or a `vec` or `marray` of them."""

    dtype: str | None = None  # None for a type that only the compiler knows
    count: int = 0  # 0 for a number
    padded: bool = False  # a vec of three takes the room of four


_ALIASES = {
    f"{prefix}{name}{count}": Element(dtype, count, count == 3 and not prefix)
    for prefix in ("", "m")
    for name, dtype in _ALIASED.items()
    for count in (2, 3, 4, 8, 16)
}


@dataclass(frozen=True)
class SnippetParameter:
    name: str
    form: Literal["value", "array", "local", "text", "kernel"]
    element: Element = Element()
    written: bool = False
    dimensions: int = 1  # of local memory


def parse_parameters(source: str) -> tuple[SnippetParameter, ...]:
    tokens = [token for token in tokenize(source) if token not in _IGNORED]
    return tuple(_parameter(tokens[part]) for part in split_at_commas(tokens) if tokens[part])


def _parameter(tokens: list[str]) -> SnippetParameter:
    *declared, name = tokens
    if not (is_word(name) and (parsed := parse_type(spell(declared)) if declared else None)):
        raise ValueError(f"Give the parameter `{spell(tokens)}` both a type and a name.")
    type = parsed.referred
    if type.form is Form.POINTER and type.inner:
        return SnippetParameter(name, "array", _element(type.inner), not type.inner.const)
    match _last_name(type), type.arguments:
        case "string", None:
            return SnippetParameter(name, "text")
        case "kernel", None:
            return SnippetParameter(name, "kernel")
        case "span" | "vector" as container, (first, *_):
            written = container == "span" and not first.const
            return SnippetParameter(name, "array", _element(first), written)
        case "local_accessor", (first, *rest):
            dimensions = int(rest[0].name) if rest else 1
            return SnippetParameter(name, "local", _element(first), dimensions=dimensions)
    return SnippetParameter(name, "value", _element(type))


def _element(type: TypeNode) -> Element:
    name = _last_name(type)
    if name in ("vec", "marray") and type.arguments:
        dtype, count = _element(type.arguments[0]).dtype, type.arguments[-1].name
        if dtype and count.isdecimal():
            return Element(dtype, int(count), name == "vec" and count == "3")
    return _ALIASES.get(name) or Element(_DTYPES.get(name))


def _last_name(type: TypeNode) -> str:
    return type.name.rpartition("::")[2]
