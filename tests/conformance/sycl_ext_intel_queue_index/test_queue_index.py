"""Each index that the device reports makes a working queue, and no other does."""

from syclspec.testing import Suite, covers, expect, raises

suite = Suite(
    "sycl_ext_intel_queue_index",
    host="""
    #include "../queue_properties.hpp"
    using sycl::ext::intel::property::queue::compute_index;
    """,
)

count_indices = suite.host(
    "return q.get_device().get_info<sycl::ext::intel::info::device::max_compute_queue_indices>();"
)
works_with = suite.host("int index", "return queue_works(q, compute_index{index});")
stored = suite.host("int index", "return compute_index{index}.get_index();")


@covers("max_compute_queue_indices", "queue::compute_index")
def test_each_reported_index_works(device):
    assert count_indices(device) >= 1
    for index in range(count_indices(device)):
        expect(works_with(device, index), True, index=index)


@covers("queue::compute_index")
def test_an_index_out_of_range_throws(device):
    for index in (count_indices(device), 2**31 - 1, -1):
        with raises("invalid"):
            works_with(device, index)


@covers("compute_index::compute_index", "compute_index::get_index")
def test_the_property_keeps_its_index(device):
    for index in (0, 1, 7, 70000, -1):
        expect(stored(device, index), index)
