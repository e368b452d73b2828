"""The parts that need no device."""

import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import syclspec
from support import source_block, write_spec
from syclspec.conformance.building.arguments import encode
from syclspec.conformance.building.parameters import parse_parameters
from syclspec.conformance.building.spirv import reachable_instructions
from syclspec.conformance.plugin.coverage import Coverage, CoverPattern
from syclspec.conformance.timings import compared
from syclspec.implementations.dpcpp.running import DpcppRunning
from syclspec.model import Timing

MEMBERS = {
    "void set()": "_Effects:_ a",
    "void set(id<1> i, bool b)": "_Effects:_ b\n\n_Throws:_ c",
    "int operator()(int) const": "_Returns:_ d",
    "int& operator()(int)": "_Returns:_ e",
    "template <class T> void reset(T& x)": "_Remarks:_ f",
    "template <class T> void reset(vec<T, 2>& x)": "_Constraints:_ g\n\n_Effects:_ h",
}


@pytest.mark.parametrize(
    ("pattern", "kinds", "texts"),
    [
        ("set", (), "ab"),
        ("lanes::set()", (), "a"),
        ("set(sycl::id, ...)", ("throws",), "c"),
        ("set(_, _)", ("effects", "throws"), "bc"),
        ("set", ("declaration",), ""),
        ("operator()", (), "de"),
        ("operator()(int) const", (), "d"),
        ("operator()(int)", (), "e"),
        ("reset(T)", (), "f"),
        ("reset(vec)", (), "h"),
        ("sycl::ext::acme::lanes::set(id<1>,bool)/throws", (), "c"),
        ("lanes<N>::set()", (), "a"),
        ("et", (), ""),
    ],
)
def test_what_a_claim_covers(tmp_path, pattern, kinds, texts):
    blocks = (
        source_block(f"namespace sycl::ext::acme {{ struct lanes {{ {code}; }}; }}") + f"\n{text}\n"
        for code, text in MEMBERS.items()
    )
    coverage = Coverage(syclspec.load(write_spec(tmp_path, "\n'''\n".join(blocks))))
    covered = coverage.resolve([CoverPattern(pattern, kinds)])
    assert "".join(clause.text for clauses in covered.values() for clause in clauses) == texts


@pytest.mark.parametrize(
    ("source", "form", "dtype", "written"),
    [
        ("const uint32_t *x", "array", "uint32", False),
        ("float const* x", "array", "float32", False),
        ("int* const x", "array", "int32", True),
        ("sycl::span<const bool> x", "array", "bool", False),
        ("const sycl::span<int> x", "array", "int32", True),
        ("std::vector<std::size_t> x", "array", "uint64", False),
        ("sycl::vec<int, 2>* x", "array", "int32", True),
        ("const std::string& x", "text", None, False),
        ("sycl::kernel& x", "kernel", None, False),
        ("sycl::local_accessor<sycl::half, 2> x", "local", "float16", False),
        ("unsigned  long x", "value", "uint64", False),
    ],
)
def test_parameters(source, form, dtype, written):
    (parameter,) = parse_parameters(source)
    assert (parameter.form, parameter.element.dtype, parameter.written) == (form, dtype, written)


@pytest.mark.parametrize("number", [256, -1, np.int64(300), 1.5])
def test_a_number_that_does_not_fit_is_refused(number):
    with pytest.raises((OverflowError, TypeError)):
        encode(*parse_parameters("uint8_t x"), number, exact=True)


@given(st.dictionaries(st.from_regex(r"[a-z]{1,5}", fullmatch=True), st.integers(0), max_size=4))
def test_a_trace_s_arguments_are_read(arguments):
    nested = "0x1 ((struct s){.inner = 1, .other = {2, 3}})"
    listed = ", ".join(f".{name} = {value}" for name, value in {"P": nested, **arguments}.items())
    (call,) = DpcppRunning().read_trace(
        f"   ---> urCall\n   <--- urCall({listed}) -> UR_RESULT_SUCCESS;\n"
    )
    assert (call.name, call.arguments) == ("urCall", {"P": nested, **arguments})


@given(st.binary())
def test_any_bytes_can_be_read_as_spirv(body):
    assert reachable_instructions(struct.pack("5I", 0x07230203, 0, 0, 0, 0) + body, "name") is None


def test_a_ratio_and_its_spread():
    timing = Timing(extension="", case="", parameter="", device="", seconds=(2.0, 4.0, 4.0, 400.0))
    result = compared(timing, (2.0, 2.0))
    assert result.ratio == 2
    assert result.ratio_spread[0] < 2 < result.ratio_spread[1] < 200
