"""A suite with a test for each way of ending. The tests copy it under a name that pytest runs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from trial_helper import ANSWER, check_answer

from syclspec.testing import (
    Suite,
    bfloat16,
    covers,
    environments,
    expect,
    needs,
    optimisation,
    raises,
    timed,
    unsupported,
    untested,
)

suite = Suite("sycl_ext_intel_device_info", host='#include "answer.hpp"')
pytestmark = covers("device_id")

answer = suite.host("return ANSWER;")
echo = suite.host(
    "int8_t small, uint64_t big, float real, std::string text, std::vector<int> list, bool* flags",
    "flags[1] = true; return std::tuple{small, big, real, text + '!', list};",
)
segfault = suite.host("int where", "*(volatile int*)(size_t)where = 1;")
sleep = suite.host("std::this_thread::sleep_for(std::chrono::hours(1));")
misspelt = suite.host("return\nnot_declared_on_the_host;")
unlinked = suite.host("void defined_nowhere(); defined_nowhere();")
throw = suite.host('throw sycl::exception(sycl::errc::invalid, "on purpose");')
throw_later = suite.host(
    'q.submit([](auto& h) { h.host_task([] { throw sycl::exception(sycl::errc::event, ""); }); });'
)
variable = suite.host('auto v = getenv("TRIAL"); return std::pair{v ? v : "", getpid()};')
wait_for = suite.host(
    "int count",
    """
    char* p = sycl::malloc_device<char>(count, q);
    std::vector<sycl::event> events;
    for (int k = 0; k < count; ++k) events.push_back(q.memset(p + k, 0, 1));
    q.ext_oneapi_submit_barrier(events).wait();
    """,
)
scale = suite.kernel("float* x, float factor, uint8_t add", "x[i] = x[i] * factor + add;")
rows = suite.kernel("int* out", "out[i] = item.get_global_id(0);", dimensions=2)
width = suite.kernel(
    "int* out", "out[i] = item.get_sub_group().get_local_range()[0];", per_sub_group_size=True
)
barrier = suite.kernel("int* out", "sycl::group_barrier(item.get_group()); out[i] = 1;")
wild = suite.kernel("uint64_t where", "*(volatile int*)where = 1;")
bad_kernel = suite.kernel("int* out", "\nint fine;\nout[i] = not_declared_on_the_device;")
BFLOAT16 = "sycl::ext::oneapi::bfloat16"
twice_on_host = suite.host(
    f"sycl::half h, {BFLOAT16} b, sycl::int3 v, sycl::marray<float, 2> m, sycl::span<sycl::int3> s",
    """
    for (auto& each : s) each *= 2;
    return std::tuple{sycl::half(h + h), decltype(b)(b + b), v + v, std::vector{m, m + m}};
    """,
)
convert = suite.kernel(
    f"const float* x, {BFLOAT16}* b, sycl::half* h, sycl::half add",
    "b[i] = x[i]; h[i] = x[i] + add;",
)
shift = suite.kernel(
    "sycl::float3* v, sycl::marray<short, 3>* m, sycl::float3 by, sycl::marray<short, 3> too",
    "v[i] += by; m[i] += too;",
)
reverse = suite.kernel(
    "int* x, sycl::local_accessor<int, 1> tile",
    """
    tile[item.get_local_id(0)] = x[i];
    sycl::group_barrier(item.get_group());
    x[i] = tile[tile.size() - 1 - item.get_local_id(0)];
    """,
)
third = suite.host("return 1.0f / 3;")
up_to_50 = suite.host("int v", "return v > 50 ? 0 : v;")
MOVE = "std::unique_ptr<int> a, b = std::move(a);"
copy = suite.ill_formed("std::unique_ptr<int> a, b = a;", control=MOVE)
throws_in_kernel = suite.ill_formed("throw 1;", control="", kernel=True)
legal = suite.ill_formed("int a = 1.5;", control=MOVE)
bad_control = suite.ill_formed("misspelt(1);", control="misspelt();")
with_lambda = suite.host("q.single_task([] {}).wait(); return 1;")
with_reduction = suite.host(
    """
    int sum = 0;
    {
      sycl::buffer total(&sum, sycl::range(1));
      q.submit([&](sycl::handler& h) {
        h.parallel_for(4, sycl::reduction(total, h, std::plus()), [](auto, auto& s) { s += 1; });
      });
    }
    return sum;
    """
)
declared_lambda = suite.host("never compiled", kernels=True)
needs_images = suite.host('throw sycl::exception(sycl::errc::kernel_not_supported, "No image.");')
needs_doubles = suite.host('throw sycl::exception(sycl::errc::kernel_not_supported, "No fp64.");')
later_library = suite.host("never compiled", library="__cpp_lib_no_such_thing")


def test_segfault(device):
    segfault(device, 8)


def test_kernel_fault(device):
    wild(device, 8)


def test_hang(device):
    sleep(device)


def test_host_code_does_not_compile(device):
    misspelt(device)


def test_host_code_does_not_link(device):
    unlinked(device)


def test_kernel_does_not_compile(device):
    bad_kernel(device, np.zeros(1, np.int32))


def test_after_all_that(device, from_conftest):
    assert answer(device) == ANSWER == from_conftest


def test_arguments(device):
    flags = np.zeros(2, bool)
    *scalars, numbers = echo(device, -3, 2**64 - 1, 0.5, "é", [1, 2], flags)
    assert scalars == [-3, 2**64 - 1, 0.5, "é!"]
    expect(numbers, [1, 2])
    expect(flags, [False, True])


def test_kernels(device):
    x, out = np.arange(100, dtype=np.float32), np.zeros((2, 4), np.int32)
    scale(device, x, 2, 200)
    expect(x, np.arange(100) * 2 + 200)
    rows(device, out, size=(2, 4))
    expect(out, [[0], [1]])


def test_each_size(device, sub_group_size):
    out = np.zeros(sub_group_size, np.int32)
    width(device, out, group=sub_group_size, sub_group_size=sub_group_size)
    expect(out, sub_group_size)


def test_mismatch(device):
    x = np.arange(8, dtype=np.float32)
    scale(device, out := x.copy(), 2, 0)
    expect(out, np.where(x == 5, -1, x * 2), x=x)


def test_assertion(device):
    assert answer(device) == 0


def test_unexpected_exception(device):
    throw(device)


def test_expected_exceptions(device):
    with raises("invalid"):
        throw(device)
    with raises("event"):
        throw_later(device)


def test_compares_nothing(device):
    for _ in range(answer(device) - ANSWER):
        assert answer(device)


def test_broken_python(device):
    scale(device, np.zeros(1, np.float64), 1, 1)


def test_not_written(device):
    untested("Later.")


def test_lacking(device):
    unsupported("No luck.")


@pytest.mark.parametrize(
    "_",
    [
        pytest.param(0, id="aspect", marks=needs(aspect="custom")),
        pytest.param(0, id="backend", marks=needs(backend="hip")),
        pytest.param(0, id="size", marks=needs(sub_group_size=3)),
        pytest.param(0, id="version", marks=needs(version=1000)),
        pytest.param(0, id="met", marks=needs(aspect="cpu", backend="opencl", version=1)),
    ],
)
def test_needs(device, _):
    assert answer(device)


PROCESSES = set()


@environments(TRIAL=["a", 2, None])
def test_environment(device):
    value, process = variable(device)
    assert value == (device.environment["TRIAL"] or "")
    assert process not in PROCESSES
    PROCESSES.add(process)


def test_small_floats_and_vectors_on_the_host(device):
    rows = np.int32([[1, 2, 3], [4, 5, 6]])
    h, b, v, m = twice_on_host(device, 1.5, 2.5, [1, 2, 3], [0.5, 1], rows)
    assert (h.dtype, b.dtype, v.dtype) == (np.float16, bfloat16, np.int32)
    expect([h, float(b), *v], [3, 5, 2, 4, 6])
    expect(m, [[0.5, 1], [1, 2]])
    expect(rows, [[2, 4, 6], [8, 10, 12]])


def test_small_floats_and_vectors_in_kernels(device):
    x = np.float32([1.00390625, 1.01171875, -0.0, np.nan, np.inf, 3])
    convert(device, x, b := np.zeros(6, bfloat16), h := np.zeros(6, np.float16), 1)
    expect(b, x.astype(bfloat16))
    expect(h, x + 1, ulp=0.5)
    shift(
        device, v := np.ones((2, 3), np.float32), m := np.ones((2, 3), np.int16), *[[1, 2, 3]] * 2
    )
    expect([v, m], [2, 3, 4])


def test_local_memory(device):
    reverse(device, x := np.arange(8, dtype=np.int32), 4, group=4)
    expect(x, [3, 2, 1, 0, 7, 6, 5, 4])


def test_ulp_of_a_result(device):
    expect(third(device), 1 / 3, ulp=0.5)


def test_approx(device):
    assert third(device) == pytest.approx(
        1 / 3,
    )


def test_numpy(device):
    np.testing.assert_allclose(np.full(5, third(device)), 1 / 3, rtol=1e-6)


def test_numpy_fails(device):
    np.testing.assert_array_equal(answer(device), 41)


def test_assert_of_a_helper(device):
    check_answer(answer(device))


@given(v=st.integers(0, 100))
def test_hypothesis(device, v):
    expect(up_to_50(device, v), v)


@given(v=st.integers(0, 50))
def test_hypothesis_holds(device, v):
    assert up_to_50(device, v) == v


def test_ill_formed(device):
    copy(device)
    throws_in_kernel(device)


def test_well_formed(device):
    legal(device)


def test_control_does_not_compile(device):
    bad_control(device)


@pytest.mark.parametrize("name", ["with_lambda", "with_reduction", "declared_lambda"])
def test_lambda(device, name):
    assert globals()[name](device)


def test_a_feature_is_rightly_refused(device):
    needs_images(device)


def test_a_feature_is_wrongly_refused(device):
    needs_doubles(device)


def test_library(device):
    later_library(device)


def test_trace(device):
    with device.trace() as calls:
        wait_for(device, 3)
    assert [c.arguments["numEventsInWaitList"] for c in calls if "Barrier" in c.name] == [3]


@optimisation
def test_spirv(device):
    assert "OpControlBarrier" in barrier.spirv(device)
    assert "OpControlBarrier" not in scale.spirv(device)


@timed
@pytest.mark.parametrize("count", [1, 20])
def test_time(device, count):
    return scale(device, np.zeros(count, np.float32), 1, 1)
