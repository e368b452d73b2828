"""A sample call as a snippet that a tester can read and build on."""

import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from syclspec.checks.runtime import Deriver, Inputs, NoSample, NumberUse, SampleCall
from syclspec.checks.runtime.placement import Place
from syclspec.checks.runtime.sample_values import is_fundamental
from syclspec.checks.text import Unwritable, is_name, is_open
from syclspec.cpp import ALL_KEYWORDS, strip_qualifiers, substitute
from syclspec.generate.python_text import Names
from syclspec.model import Declaration, Kind

_TAKEN = frozenset({"q", "cgh", "item", "i", "out", "result", "kernel", "sycl", "std"})
_ELEMENTS = 1024  # behind each pointer
_DTYPES = {"int": "int32", "unsigned int": "uint32", "float": "float32", "double": "float64"}
_SIZES = {
    NumberUse.COUNT: "4",
    NumberUse.PITCH: "8",
    NumberUse.ALIGNMENT: "16",
    NumberUse.FIRST: "0",
}


@dataclass(frozen=True)
class KernelArray:
    name: str
    type: str  # "float"
    dtype: str  # "float32"
    size: int


@dataclass(frozen=True)
class SkeletonSnippet:
    call: SampleCall
    statements: tuple[str, ...]
    arrays: tuple[KernelArray, ...]  # a kernel's parameters
    gives_value: bool  # host code's, to Python


def relative(code: str) -> str:
    """`sycl::queue` for `::sycl::queue`, as people write it."""
    plain = code.replace("[[maybe_unused]] ", "")
    return re.sub(r"(?<![\w>])::(?=(?:sycl|std)\b)", "", plain)


def snippet_for(deriver: Deriver, declaration: Declaration) -> SkeletonSnippet:
    """Raises `NoSample`."""
    if place := deriver.place(declaration):
        return _snippet(deriver, declaration, place)
    with suppress(NoSample):
        return _snippet(deriver, declaration, deriver.calls.placement.likeliest)
    return _snippet(deriver, declaration, "host")


def _snippet(deriver: Deriver, declaration: Declaration, place: Place) -> SkeletonSnippet:
    inputs = _PlainInputs(in_kernel=place == "device")
    call = deriver.calls.write(declaration, deriver.samples(declaration)[0], place, inputs)
    steps = [*call.statements, *deriver.repairs(call)]
    result = _result_type(call)
    gives_value = False
    if call.expression and place == "device" and is_fundamental(result):
        type_, dtype = ("float", "float32") if result == "float" else ("long long", "int64")
        inputs.arrays.insert(0, KernelArray("out", type_, dtype, 64))
        steps.append(f"out[i] = {call.expression};")
    elif call.expression:
        steps.append(f"{'' if result == 'void' else 'auto&& result = '}{call.expression};")
        is_plain = is_fundamental(result) or result == "std::string"
        gives_value = is_plain and not call.in_command_group
    if call.in_command_group:
        before, within = call.divided(steps)
        steps = [*before, "q.submit([&](sycl::handler& cgh) {", *(f"  {s}" for s in within), "});"]
    if gives_value and not inputs.freed:
        steps[-1] = f"return {call.expression};"
    else:
        steps += (
            ["q.wait();"] * bool(inputs.freed) + inputs.freed + ["return result;"] * gives_value
        )
    statements = map(relative, (*call.aliases, *inputs.allocated, *steps))
    return SkeletonSnippet(call, tuple(statements), tuple(inputs.arrays), gives_value)


def _result_type(call: SampleCall) -> str:
    declaration = call.setting.declaration
    if declaration.kind is Kind.ASPECT:
        return "bool"
    if not is_open(declaration.type):
        with suppress(Unwritable):
            written = strip_qualifiers(call.setting.written(declaration.type or ""))
            return relative(substitute(written, call.setting.sample.arguments))
    return ""


class _PlainInputs(Inputs):
    """Literals; and arrays from Python in a kernel, or host USM on the host."""

    def __init__(self, *, in_kernel: bool) -> None:
        self._in_kernel = in_kernel
        self._names = Names(_TAKEN | ALL_KEYWORDS)
        self._data: Iterator[int] = itertools.count(3, 2)
        self.arrays: list[KernelArray] = []
        self.allocated: list[str] = []
        self.freed: list[str] = []

    def variable(self, name: str) -> str:
        return self._names.claim(name if is_name(name) else "argument")

    def number(self, type_: str, actual: str, use: NumberUse, *, uniform: bool) -> str:
        if use is not NumberUse.DATA:
            return _SIZES[use]
        literal = str(next(self._data))
        if re.search(r"\b(half|b?float\d*|double)\b", actual):
            literal = f"{int(literal) / 2}f"
        if actual == "bool":
            return "true"
        return literal if is_fundamental(actual) else f"{type_}({literal})"

    def memory(self, name: str, type_: str, actual: str) -> str:
        block = self.variable(f"{name}_memory")
        if self._in_kernel and actual in _DTYPES:
            self.arrays.append(KernelArray(block, actual, _DTYPES[actual], _ELEMENTS))
            return block
        if self._in_kernel:
            self.arrays.append(KernelArray(block, "unsigned char", "uint8", 16 * _ELEMENTS))
            return f"reinterpret_cast<{type_}*>({block})"
        element = "unsigned char" if actual == "void" else type_
        self.allocated.append(f"auto* {block} = sycl::malloc_host<{element}>({_ELEMENTS}, q);")
        if is_fundamental(element):
            self.allocated.append(f"std::fill_n({block}, {_ELEMENTS}, 1);")
        self.freed.append(f"sycl::free({block}, q);")
        return block

    def action(self, *, in_kernel: bool) -> tuple[str, str]:
        return "", ""
