"""Objects in local memory: how they are initialised, and that a work-group shares each."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect

suite = Suite(
    "sycl_ext_oneapi_local_memory",
    kernel="""
    using sycl::ext::oneapi::group_local_memory;
    using sycl::ext::oneapi::group_local_memory_for_overwrite;

    struct Counted {
      Counted(int* calls, int a, int b) : difference(a - b) {
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>{*calls} += 1;
      }
      int difference;
    };
    struct Preset { int value = 41; };
    """,
)

GROUP, SIZE = 32, 512
GROUPS, MIRRORED = np.arange(SIZE) // GROUP, np.arange(SIZE).reshape(-1, GROUP)[:, ::-1].ravel()
FUNCTIONS = ["group_local_memory", "group_local_memory_for_overwrite"]


def run(device, kernel, columns, *more):
    out = np.full((SIZE, columns), -1, np.int32)
    kernel(device, out, *more, size=SIZE, group=GROUP)
    return out.T


def sharing(function):
    kernel = suite.kernel(
        "int* out",
        f"""
        auto& a = *{function}<int[32]>(item.get_group());
        auto& b = *{function}<int[32]>(item.get_group());
        const int preset = {function}<Preset>(item.get_group())->value;
        const size_t me = item.get_local_id(0);
        a[me] = i, b[me] = 1000 + i;
        sycl::group_barrier(item.get_group());
        out[3 * i] = a[31 - me], out[3 * i + 1] = b[31 - me], out[3 * i + 2] = preset;
        """,
    )
    return pytest.param(kernel, id=function, marks=covers(function))


@pytest.mark.parametrize("kernel", map(sharing, FUNCTIONS))
def test_each_call_makes_one_object_for_the_work_group(device, kernel):
    first, second, preset = run(device, kernel, 3)
    expect([first, second], [MIRRORED, 1000 + MIRRORED])
    expect(preset, 41, of="a member with a default value")


construct = suite.kernel(
    "int* out, int* calls",
    """
    const int group = item.get_group(0);
    out[i] = group_local_memory<Counted>(item.get_group(), calls + group, 90, group)->difference;
    """,
)


@covers("group_local_memory")
def test_the_constructor_runs_once_with_the_arguments(device):
    calls = np.zeros(SIZE // GROUP, np.int32)
    expect(run(device, construct, 1, calls), 90 - GROUPS)
    expect(calls, 1)


# A later work-group may get the memory that this one has spoilt.
zeroes = suite.kernel(
    "int* out",
    """
    volatile int* cells = *group_local_memory<int[32]>(item.get_group());
    out[i] = cells[item.get_local_id(0)];
    cells[item.get_local_id(0)] = 77;
    """,
)


@covers("group_local_memory")
def test_no_arguments_means_value_initialised(device):
    expect(run(device, zeroes, 1), 0)
