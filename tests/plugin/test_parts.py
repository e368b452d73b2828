"""The parts that need no device."""

import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from syclspec.conformance.running.trace import read_trace

import syclspec
from support import source_block, write_spec
from syclspec.conformance.building.arguments import encode, parse_parameters
from syclspec.conformance.building.batches import Batches
from syclspec.conformance.building.spirv import reachable_instructions
from syclspec.conformance.plugin.coverage import Claim, Coverage
from syclspec.conformance.timings import compared
from syclspec.conformance.verdicts import DoesNotBuild, Mismatch
from syclspec.implementations.devices import choose_devices
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.model import DeviceInfo, Timing
from syclspec.testing import expect
from syclspec.toolchain.cache import digest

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
        ("et", (), ""),
    ],
)
def test_what_a_claim_covers(tmp_path, pattern, kinds, texts):
    blocks = (
        source_block(f"namespace sycl::ext::acme {{ struct lanes {{ {code}; }}; }}") + f"\n{text}\n"
        for code, text in MEMBERS.items()
    )
    coverage = Coverage(syclspec.load(write_spec(tmp_path, "\n'''\n".join(blocks))))
    covered = coverage.resolve([Claim(pattern, kinds)])
    assert "".join(clause.text for clauses in covered.values() for clause in clauses) == texts


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ([], 0),
        ([1, 2], [1, 2, 3]),
        (1, [1, 1]),
        (np.uint64(2**63 + 1), np.uint64(2**63)),
        (np.nan, 0.0),
        ("a", "b"),
        (None, 0),
    ],
)
def test_expect_is_not_fooled(actual, expected):
    with pytest.raises(Mismatch):
        expect(actual, expected)


@pytest.mark.parametrize(
    ("source", "form", "dtype", "written"),
    [
        ("const uint32_t *x", "array", "uint32", False),
        ("float const* x", "array", "float32", False),
        ("int* const x", "array", "int32", True),
        ("sycl::span<const bool> x", "array", "bool", False),
        ("const sycl::span<int> x", "array", "int32", True),
        ("std::vector<std::size_t> x", "array", "uint64", False),
        ("sycl::vec<int, 2>* x", "array", None, True),
        ("const std::string& x", "text", None, False),
        ("sycl::kernel& x", "kernel", None, False),
        ("unsigned  long x", "number", "uint64", False),
    ],
)
def test_parameters(source, form, dtype, written):
    (parameter,) = parse_parameters(source)
    assert (parameter.form, parameter.dtype, parameter.written) == (form, dtype, written)


@pytest.mark.parametrize("number", [256, -1, np.int64(300), 1.5])
def test_a_number_that_does_not_fit_is_refused(number):
    with pytest.raises((OverflowError, TypeError)):
        encode(*parse_parameters("uint8_t x"), number, exact=True)


class Compiler:
    def __init__(self, names_the_culprit):
        self.sources, self.names_the_culprit = [], names_the_culprit

    def __call__(self, source):
        if source not in self.sources:
            self.sources.append(source)
        if "bad" in source:
            raise DoesNotBuild("bad" if self.names_the_culprit else "")
        return source


@pytest.mark.parametrize("names_the_culprit", [True, False])
def test_batches_lose_only_the_broken_and_rebuild_only_the_new(
    tmp_path, monkeypatch, names_the_culprit
):
    monkeypatch.setenv("SYCLSPEC_CACHE_DIR", str(tmp_path))
    build = Compiler(names_the_culprit)
    units = {name: f"{name};" for name in ("u1", "u2", "bad", "u3", "u4")}
    for edit in ({}, {"u5": "u5;"}):
        units |= edit
        batches, before = Batches(digest("key")), len(build.sources)
        for name in units:
            if name == "bad":
                with pytest.raises(DoesNotBuild):
                    batches.built(name, units.copy, build)
            else:
                assert name in batches.built(name, units.copy, build)
    assert build.sources[before:] == ["u5;"]


@given(st.dictionaries(st.from_regex(r"[a-z]{1,5}", fullmatch=True), st.integers(0), max_size=4))
def test_a_trace_s_arguments_are_read(arguments):
    nested = "0x1 ((struct s){.inner = 1, .other = {2, 3}})"
    listed = ", ".join(f".{name} = {value}" for name, value in {"P": nested, **arguments}.items())
    (call,) = read_trace(f"   ---> urCall\n   <--- urCall({listed}) -> UR_RESULT_SUCCESS;\n")
    assert (call.name, call.arguments) == ("urCall", {"P": nested, **arguments})


@given(st.binary())
def test_any_bytes_can_be_read_as_spirv(body):
    assert reachable_instructions(struct.pack("5I", 0x07230203, 0, 0, 0, 0) + body, "name") is None


def test_a_ratio_and_its_spread():
    timing = Timing(extension="", case="", parameter="", device="", seconds=(2.0, 4.0, 4.0, 400.0))
    result = compared(timing, (2.0, 2.0))
    assert result.ratio == 2
    assert result.ratio_spread[0] < 2 < result.ratio_spread[1] < 200


@pytest.mark.parametrize(
    ("filter", "places"),
    [
        ("cpu", [0, 1]),
        ("OpenCL:CPU:1", [1]),
        ("gpu:1", [3]),
        ("2", [2]),
        ("level_zero, cpu:0", [0, 3]),
        ("opencl:gpu:1", []),
        (",", []),
    ],
)
def test_filters(filter, places):
    filters = "opencl:cpu:0", "opencl:cpu:1", "opencl:gpu:0", "level_zero:gpu:0"
    devices = tuple(DeviceInfo(name="", filter=each) for each in filters)
    assert list(choose_devices(devices, filter)) == [devices[place] for place in places]


def test_the_pip_driver_hides_no_other():
    added = driver_environment({"OCL_ICD_FILENAMES": "/mine.so"})
    assert added["OCL_ICD_FILENAMES"].startswith("/mine.so:")
    assert driver_environment(added) == {}
