"""Each work-group fills its scratch memory, and then each work-item sums another one's share."""

import numpy as np

from syclspec.testing import Suite, covers, expect, needs, raises

ALIAS = "namespace syclex = sycl::ext::oneapi::experimental;"
suite = Suite("sycl_ext_oneapi_work_group_scratch_memory", host=ALIAS, kernel=ALIAS)
pytestmark = needs(aspect="usm_shared_allocations")

GROUP, SIZE = 16, 64

# The local accessor's memory lies beside the scratch memory, so a short allocation overlaps it.
exchange = suite.kernel(
    "int* out, int share, sycl::local_accessor<int, 1> neighbour",
    """
    int* mine = static_cast<int*>(syclex::get_work_group_scratch_memory());
    const int me = item.get_local_id(0), other = 15 - me;
    neighbour[me] = -1 - me;
    sycl::group_barrier(item.get_group());
    for (int n = 0; n < share; ++n) mine[me * share + n] = i + n;
    sycl::group_barrier(item.get_group());
    const int* again = static_cast<int*>(syclex::get_work_group_scratch_memory());
    int sum = 0;
    for (int n = 0; n < share; ++n) sum += again[other * share + n];
    constexpr auto local = sycl::access::address_space::local_space;
    out[3 * i] = sum;
    out[3 * i + 1] = neighbour[other] == -1 - other;
    out[3 * i + 2] = sycl::address_space_cast<local, sycl::access::decorated::no>(mine) != nullptr;
    """,
)

launch = suite.host(
    "sycl::kernel exchange, int share, size_t bytes",
    f"""
    std::shared_ptr<int> out{{sycl::malloc_shared<int>(3 * {SIZE}, q),
                             [q](int* block) {{ sycl::free(block, q); }}}};
    syclex::launch_config config{{sycl::nd_range<1>{{{SIZE}, {GROUP}}},
                                 syclex::properties{{syclex::work_group_scratch_size{{bytes}}}}}};
    q.submit([&](sycl::handler& handler) {{
      sycl::local_accessor<int, 1> neighbour{{{GROUP}, handler}};
      syclex::nd_launch(handler, config, exchange, out.get(), int(share), std::move(neighbour));
    }}).wait_and_throw();
    return std::vector<int>(out.get(), out.get() + 3 * {SIZE});
    """,
)
capacity = suite.host("return q.get_device().get_info<sycl::info::device::local_mem_size>();")


@covers("get_work_group_scratch_memory", "experimental::work_group_scratch_size")
def test_a_work_group_shares_the_bytes_asked_for(device):
    other = np.arange(SIZE).reshape(-1, GROUP)[:, ::-1].ravel()
    for share in (1, 5, 200):
        answers = launch(device, exchange, share, 4 * share * GROUP)
        sums, is_apart, is_local = answers.reshape(SIZE, 3).T
        expect(sums, share * other + sum(range(share)), ints_each=share)
        expect([is_apart, is_local], True, of=[["apart from an accessor"], ["in local memory"]])


@covers("experimental::work_group_scratch_size")
def test_more_than_the_device_has_throws(device):
    with raises("memory_allocation"):
        launch(device, exchange, 1, capacity(device) + 1)
