"""A sensible value of each type that core SYCL or the C++ library has."""

import re
from collections.abc import Callable

from syclspec.checks.runtime.sample_call import Inputs, NoSample, NumberUse, SampleCall
from syclspec.core import C_TYPE, CORE_DECLARATIONS, OBJECT_FROM_QUEUE
from syclspec.cpp import Form, TypeNode

_FUNDAMENTAL = re.compile(r"(\b(unsigned|signed|long|short|char|int|bool|float|double) ?)+")
_NUMBER_CLASSES = frozenset({"sycl::half", "sycl::vec", "sycl::marray"})
# Matched against the whole of a parameter's name. Any other integer is taken for a count.
_USES = {
    NumberUse.FIRST: re.compile(r"dim(ension)?|\w*(index|idx|offset)|start", re.IGNORECASE),
    NumberUse.ALIGNMENT: re.compile(r"\w*align\w*", re.IGNORECASE),
    NumberUse.PITCH: re.compile(r"\w*(pitch|stride)\w*", re.IGNORECASE),
    NumberUse.DATA: re.compile(r"[abcvxyz]\d?|[lr]hs|val(ue)?|pattern|bits|init|operand", re.I),
}
_GROUPS = {
    "sycl::nd_item": "item",
    "sycl::group": "item.get_group()",
    "sycl::sub_group": "item.get_sub_group()",
}
_EMPTY = frozenset(
    {"sycl::property_list", "std::optional", "std::array", "std::pair", "std::tuple"}
)
_ENUMERATORS = {
    each.scope: each.qualified_name
    for each in reversed(CORE_DECLARATIONS)
    if each.kind in {"enumerator", "aspect"}
}
# An implementation may treat a host task's event apart, so the sample is of a plainer command.
FROM_QUEUE = OBJECT_FROM_QUEUE | {"sycl::event": "{queue}.submit([](::sycl::handler&) {{}})"}
_EXTENT = 4  # of a work-group or a range, in each dimension


def class_name(type_: TypeNode) -> str:
    return type_.name.removeprefix("::") if type_.form is Form.NAME and not type_.inner else ""


def is_fundamental(type_: str) -> bool:
    """Whether it is one of C++'s own numbers."""
    return bool(_FUNDAMENTAL.fullmatch(type_) or C_TYPE.fullmatch(type_.removeprefix("std::")))


def is_number(type_: TypeNode) -> bool:
    name = class_name(type_)
    return is_fundamental(name) or name in _NUMBER_CLASSES


def number_use(name: str, written: str, actual: TypeNode) -> NumberUse:
    is_integer = not re.search("float|double|bool|sycl::", class_name(actual))
    if not is_integer:
        return NumberUse.DATA
    named = next((use for use, names in _USES.items() if names.fullmatch(name)), None)
    is_chosen = re.fullmatch(r"[A-Z]\w*", written)  # a template's parameter
    return named or (NumberUse.DATA if is_chosen else NumberUse.COUNT)


def core_value(
    call: SampleCall,
    inputs: Inputs,
    name: str,
    actual: TypeNode,
    value_of: Callable[[TypeNode], str],
) -> str | None:
    """An initialiser for a variable of the type. `value_of` gives one for a part of it."""
    kind, arguments = class_name(actual), actual.arguments or ()
    first = str(arguments[0]).removeprefix("const ") if arguments else ""
    if kind in _GROUPS:
        _require(call, "device", kind)
        call.dimensions = _dimensions(first) if first else call.dimensions
        call.group = call.group if call.group == "sycl::sub_group" else kind
        return _GROUPS[kind]
    if kind in FROM_QUEUE:
        _require(call, "host", kind)
        return FROM_QUEUE[kind].format(queue="q")
    match kind:
        case "sycl::kernel":
            _require(call, "host", kind)
            call.kernel_parameters = call.kernel_parameters or ""
            return "kernel"
        case "sycl::range" | "sycl::id":
            extent = str(_EXTENT if kind == "sycl::range" else 1)
            return _braced([extent] * _dimensions(first))
        case "sycl::nd_range":
            count = _dimensions(first)
            sizes = (", ".join([str(size)] * count) for size in (2 * _EXTENT, _EXTENT))
            return _braced([f"::sycl::range<{count}>({each})" for each in sizes])
        case "sycl::span" | "std::span" if arguments:
            size = str(arguments[1]) if arguments[1:] else ""
            memory = inputs.memory(name, first, first)
            return _braced([memory, size if size.isdecimal() else str(_EXTENT)])
        case "sycl::multi_ptr" if arguments[1:] and re.search("global|generic", str(arguments[1])):
            _require(call, "device", kind)
            decorated = arguments[2] if arguments[2:] else "::sycl::access::decorated::legacy"
            memory = inputs.memory(name, first, first)
            return f"::sycl::address_space_cast<{arguments[1]}, {decorated}>({memory})"
        case "sycl::buffer" if arguments:
            count = _dimensions(str(arguments[1]) if arguments[1:] else "")
            return _braced([f"::sycl::range<{count}>({', '.join([str(_EXTENT)] * count)})"])
        case "std::vector" if arguments:
            return _braced([value_of(arguments[0])])
        case "std::string" | "std::string_view":
            return '"sample"'
    if kind in _ENUMERATORS:
        return f"::{_ENUMERATORS[kind]}"
    return "{}" if kind in _EMPTY else None


def _require(call: SampleCall, place: str, kind: str) -> None:
    if call.place != place:
        raise NoSample(
            f"no `{kind}` can be made {'on the host' if place != 'host' else 'in a kernel'}"
        )


def _dimensions(argument: str) -> int:
    if argument not in {"", "1", "2", "3"}:
        raise NoSample(f"`{argument}` is not a number of dimensions")
    return int(argument or 1)


def _braced(parts: list[str]) -> str:
    return f"{{{', '.join(parts)}}}"
