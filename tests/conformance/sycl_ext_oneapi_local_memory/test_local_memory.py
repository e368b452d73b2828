"""Objects in local memory: how they are initialised, and that a work-group shares each.

The kernels are lambdas, since the spec allows these calls only there.
"""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect

suite = Suite(
    "sycl_ext_oneapi_local_memory",
    host="""
    using sycl::ext::oneapi::group_local_memory;
    using sycl::ext::oneapi::group_local_memory_for_overwrite;

    struct Counted {
      Counted(int* calls, int a, int b) : difference(a - b) {
        using sycl::memory_order, sycl::memory_scope;
        sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device>{*calls} += 1;
      }
      int difference;
    };
    struct Preset { int value = 41; };
    """,
)

GROUP, SIZE = 32, 512
GROUPS, MIRRORED = np.arange(SIZE) // GROUP, np.arange(SIZE).reshape(-1, GROUP)[:, ::-1].ravel()
FUNCTIONS = ["group_local_memory", "group_local_memory_for_overwrite"]


def launch(body):
    """In `body`, work-item `i` is number `me` of its `group`, and has three cells in `out[i]`."""
    return suite.host(
        "int* cells",
        f"""
        sycl::buffer<int, 2> buffer{{cells, {{{SIZE}, 3}}}};
        q.submit([&](sycl::handler& handler) {{
          sycl::accessor out{{buffer, handler}};
          handler.parallel_for(sycl::nd_range<1>{{{SIZE}, {GROUP}}}, [=](sycl::nd_item<1> item) {{
            const sycl::group<1> group = item.get_group();
            const size_t i = item.get_global_id(0), me = item.get_local_id(0);
            {body}
          }});
        }}).wait_and_throw();
        """,
        kernels=True,
    )


def run(device, snippet):
    cells = np.zeros((SIZE, 3), np.int32)
    snippet(device, cells)
    return cells.T


def sharing(function):
    snippet = launch(
        f"""
        auto& a = *{function}<int[32]>(group);
        auto& b = *{function}<int[32]>(group);
        out[i][2] = {function}<Preset>(group)->value;
        a[me] = i, b[me] = 1000 + i;
        sycl::group_barrier(group);
        out[i][0] = a[31 - me], out[i][1] = b[31 - me];
        """
    )
    return pytest.param(snippet, id=function, marks=covers(function))


@pytest.mark.parametrize("snippet", [sharing(function) for function in FUNCTIONS])
def test_each_call_makes_one_object_for_the_work_group(device, snippet):
    first, second, preset = run(device, snippet)
    expect([first, second], [MIRRORED, 1000 + MIRRORED])
    expect(preset, 41, of="a member with a default value")


construct = launch(
    """
    int* calls = &out[i - me][1];
    out[i][0] = group_local_memory<Counted>(group, calls, 90, int(group[0]))->difference;
    """
)


@covers("group_local_memory")
def test_the_constructor_runs_once_with_the_arguments(device):
    difference, calls, _ = run(device, construct)
    expect(difference, 90 - GROUPS)
    expect(calls[::GROUP], 1)


# A later work-group may get the memory that this one has spoilt.
zeroes = launch(
    """
    volatile int* numbers = *group_local_memory<int[32]>(group);
    out[i][0] = 5 + numbers[me];
    numbers[me] = 77;
    """
)


@covers("group_local_memory")
def test_no_arguments_means_value_initialised(device):
    expect(run(device, zeroes)[0], 5)
