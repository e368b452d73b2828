"""DPC++'s device code, and the implementations that environment variables point to."""

import os
from functools import partial
from pathlib import Path

import pytest

import syclspec
from syclspec.config import Config
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.clang import parse
from syclspec.toolchain.clang_snippets import compile_snippets


def installation(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} does not name an installation")
    return Path(os.environ[variable])


def test_ordinary_kernel_code_is_read_as_device_code():
    calls = [
        "sycl::sin(float4()), sycl::ilogb(float4()), sycl::length(float4()), sycl::abs(int4())",
        "sycl::isnan(half2()), float4().convert<int>()",
        "shift_group_left(g, 1.0), reduce_over_group(g, 1, plus<>()), group_barrier(g)",
        "ext::oneapi::group_ballot(g, true)",
        "atomic_ref<int, memory_order::relaxed, memory_scope::device>(*p).fetch_add(1)",
        "queue().parallel_for(range<1>(1), [=](id<1> i) { p[i] = 1; })",
        "joint_reduce(g, &g, &g, plus<>())",  # only the device branch looks at these types
    ]
    snippets = [f"void f{n}(sub_group g, int* p) {{ {call}; }}" for n, call in enumerate(calls)]
    read = partial(parse, find_implementation(Config()), device=True, whole=False)
    errors = compile_snippets(read, "using namespace sycl;", snippets).errors
    assert [call for call, own in zip(calls, errors, strict=True) if own] == calls[-1:]


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("SYCLSPEC_TEST_ICPX", "DPC++"),
        ("SYCLSPEC_TEST_ADAPTIVECPP", "AdaptiveCpp"),
        ("SYCLSPEC_TEST_SIMSYCL", "SimSYCL"),
    ],
)
def test_the_root_alone_is_enough_to_run_a_kernel(variable, name):
    diagnosis = syclspec.diagnose(Config(sycl_root=installation(variable)), kernels=True)
    assert syclspec.exit_status(diagnosis) == 0, diagnosis.checks
    assert diagnosis.implementation.name == name
    assert diagnosis.implementation.version[0].isdecimal()
    assert any("runs kernels" in check.message for check in diagnosis.checks)


@pytest.mark.parametrize("standard", ["c++17", "c++23"])
def test_the_standard_library_of_condas_gcc(tmp_path, standard):
    (compiler,) = installation("SYCLSPEC_TEST_ICPX").glob("bin/*-g++")
    (tmp_path / "include/sycl").mkdir(parents=True)
    (tmp_path / "include/sycl/sycl.hpp").write_text("#include <atomic>\n#include <vector>\n")
    config = Config(sycl_root=tmp_path, cxx=str(compiler), std=standard)
    source = "long f(const std::vector<int>& v) { return v.end() - v.begin(); }"
    assert not parse(find_implementation(config), source).errors
