"""Indices against the list that `platform::get_devices` gives."""

import numpy as np

from syclspec.testing import Suite, covers, expect, raises, unsupported

suite = Suite("sycl_ext_oneapi_platform_device_index", host='#include "../sub_devices.hpp"')

indices = suite.host(
    """
    std::vector<size_t> indices;
    for (const sycl::device& each : q.get_device().get_platform().get_devices())
      indices.push_back(each.ext_oneapi_index_within_platform());
    return indices;
    """
)
count_devices = suite.host("return q.get_device().get_platform().get_devices().size();")
is_the_listed_one = suite.host(
    "size_t index",
    """
    const sycl::platform platform = q.get_device().get_platform();
    const sycl::device found = platform.ext_oneapi_device_at_index(index);
    return index < platform.get_devices().size() && found == platform.get_devices()[index];
    """,
)
ask_a_sub_device = suite.host(
    """
    for (const sycl::device& part : sub_devices(q.get_device())) {
      part.ext_oneapi_index_within_platform();
      return true;
    }
    return false;
    """
)


@covers("device::ext_oneapi_index_within_platform")
def test_each_root_device_has_its_place(device):
    expect(indices(device), np.arange(count_devices(device)))


@covers("device::ext_oneapi_index_within_platform", kind="throws")
def test_a_sub_device_has_no_index(device):
    with raises("invalid"):
        if not ask_a_sub_device(device):
            unsupported("The device has no sub-devices.")


@covers("platform::ext_oneapi_device_at_index")
def test_each_index_gives_that_device(device):
    for index in range(count_devices(device)):
        expect(is_the_listed_one(device, index), True, index=index)


@covers("platform::ext_oneapi_device_at_index", kind="throws")
def test_an_index_past_the_end_throws(device):
    for index in (count_devices(device), 2**32, 2**64 - 1):
        with raises("invalid"):
            is_the_listed_one(device, index)
