"""The `num_compute_units` descriptor. What counts as a unit is the implementation's choice."""

from syclspec.testing import Suite, covers, expect, unsupported

suite = Suite(
    "sycl_ext_oneapi_num_compute_units",
    host="""
    #include "../sub_devices.hpp"

    size_t units(const sycl::device &device) {
      return device.get_info<sycl::ext::oneapi::info::device::num_compute_units>();
    }
    """,
)
pytestmark = covers("num_compute_units")

ask_in_several_ways = suite.host(
    """
    sycl::device device = q.get_device();
    size_t on_a_thread = std::async(std::launch::async, units, device).get();
    size_t in_a_new_context = units(sycl::context{device}.get_devices().at(0));
    return std::vector{units(device), units(device), on_a_thread, in_a_new_context};
    """
)

ask_sub_devices = suite.host(
    """
    std::vector<size_t> answers;
    for (auto &part : sub_devices(q.get_device())) answers.push_back(units(part));
    return answers;
    """
)


def test_is_a_fixed_positive_number(device):
    first, *others = ask_in_several_ways(device)
    assert first >= 1
    expect(others, first, asked=["again", "on another thread", "in a new context"])


def test_sub_devices_have_a_unit(device):
    answers = ask_sub_devices(device)
    if not answers.size:
        unsupported("The device cannot be partitioned equally.")
    expect(answers >= 1, True, units=answers)
