"""Each work-group fills its scratch memory, and then each work-item sums another one's share.

The kernel is a lambda, since DPC++ crashes when it builds one with scratch memory at run time.
"""

import numpy as np

from syclspec.testing import Suite, covers, expect, raises

suite = Suite(
    "sycl_ext_oneapi_work_group_scratch_memory",
    # A macro gives the suite a source file of its own. In DPC++ 2025.3, a kernel with scratch
    # memory breaks each kernel in the same file that calls group_local_memory.
    host="""
    #define SYCLEX sycl::ext::oneapi::experimental
    namespace syclex = SYCLEX;
    """,
)

GROUP, SIZE = 16, 64

# The local accessor's memory lies beside the scratch memory, so a short allocation may overlap it.
exchange = suite.host(
    "int* cells, int share, size_t bytes",
    """
    sycl::buffer<int, 2> buffer{cells, {64, 2}};
    syclex::launch_config config{sycl::nd_range<1>{64, 16},
                                 syclex::properties{syclex::work_group_scratch_size{bytes}}};
    q.submit([&](sycl::handler& handler) {
      sycl::accessor out{buffer, handler};
      sycl::local_accessor<int, 1> neighbour{16, handler};
      syclex::nd_launch(handler, config, [=](sycl::nd_item<1> item) {
        const int i = item.get_global_id(0), me = item.get_local_id(0), other = 15 - me;
        neighbour[me] = -1 - me;
        sycl::group_barrier(item.get_group());
        int* mine = static_cast<int*>(syclex::get_work_group_scratch_memory());
        for (int n = 0; n < share; ++n) mine[me * share + n] = i + n;
        sycl::group_barrier(item.get_group());
        const int* again = static_cast<int*>(syclex::get_work_group_scratch_memory());
        for (int n = 0; n < share; ++n) out[i][0] += again[other * share + n];
        out[i][1] = neighbour[other] == -1 - other;
      });
    }).wait_and_throw();
    """,
    kernels=True,
)
capacity = suite.host(
    "return q.get_device().get_info<sycl::info::device::local_mem_size>();", kernels=True
)


@covers("get_work_group_scratch_memory", "experimental::work_group_scratch_size")
def test_a_work_group_shares_the_bytes_asked_for(device):
    other = np.arange(SIZE).reshape(-1, GROUP)[:, ::-1].ravel()
    for share in (1, 5, 200):
        cells = np.zeros((SIZE, 2), np.int32)
        exchange(device, cells, share, 4 * share * GROUP)
        expect(cells[:, 0], share * other + sum(range(share)), ints_each=share)
        expect(cells[:, 1], True, of="a local accessor is unharmed", ints_each=share)


@covers("experimental::work_group_scratch_size")
def test_more_than_the_device_has_throws(device):
    too_many = capacity(device) + 1
    with raises("memory_allocation"):
        exchange(device, np.zeros((SIZE, 2), np.int32), 1, too_many)
