"""Each descriptor against the OpenCL driver's own answer, or against what its unit allows."""

import re

import pytest

from syclspec.testing import Suite, covers, expect, needs, unsupported, untested

suite = Suite(
    "sycl_ext_intel_device_info",
    host="""
    #include "opencl.hpp"
    namespace intel = sycl::ext::intel::info::device;
    namespace core = sycl::info::device;
    """,
)

# The version that added each descriptor, and its aspect after `ext_intel_` where that differs.
VERSIONS = {
    "uuid": 2,
    "gpu_hw_threads_per_eu": 3,
    "free_memory": 4,
    "device_id": 5,
    **dict.fromkeys(["memory_clock_rate", "memory_bus_width"], 6),
    **dict.fromkeys(["current_clock_throttle_reasons", "fan_speed"], 7),
    **dict.fromkeys(["min_power_limit", "max_power_limit"], 7),
    **dict.fromkeys(["luid", "node_mask"], 8),
}
ASPECTS = {
    **{name: f"device_info_{name}" for name in ("uuid", "luid", "node_mask")},
    **dict.fromkeys(["min_power_limit", "max_power_limit"], "power_limits"),
}


def marks(name):
    aspect = f"ext_intel_{ASPECTS.get(name, name)}"
    covered = covers(f"intel::info::device::{name}", kind="description")
    return [covered, needs(aspect=aspect, version=VERSIONS.get(name))]


def query(name):
    return f"q.get_device().get_info<{name if '::' in name else f'intel::{name}'}>()"


# From cl_khr_device_uuid and cl_intel_device_attribute_query.
OPENCL_QUERIES = {
    "uuid": 0x106A,
    "luid": 0x106D,
    "node_mask": 0x106E,
    "device_id": 0x4251,
    "gpu_slices": 0x4252,
    "gpu_subslices_per_slice": 0x4253,
    "gpu_eu_count_per_subslice": 0x4254,
    "gpu_hw_threads_per_eu": 0x4255,
}
as_bytes = {
    name: suite.host(f"return device_info::bytes_of({query(name)});") for name in OPENCL_QUERIES
}
ask_opencl = suite.host("uint32_t query", "return device_info::ask_opencl(q.get_device(), query);")


@pytest.mark.parametrize("name", [pytest.param(n, marks=marks(n)) for n in OPENCL_QUERIES])
def test_the_driver_says_the_same(device, name):
    expected = ask_opencl(device, OPENCL_QUERIES[name])
    if not len(expected):
        unsupported("No OpenCL driver gives a second reading for this device.")
    expect(as_bytes[name](device), expected)


# What must be true of the descriptor's `value`.
BOUNDS = {
    "gpu_eu_count": f"value == {query('core::max_compute_units')}",
    "gpu_eu_simd_width": "value >= 1 && (value & (value - 1)) == 0",
    "gpu_slices": "value >= 1",
    "gpu_subslices_per_slice": "value >= 1",
    "gpu_eu_count_per_subslice": "value >= 1",
    "gpu_hw_threads_per_eu": "value >= 1",
    "max_mem_bandwidth": "value >= 1'000'000",  # in bytes a second, not in a larger unit
    "free_memory": f"value <= 2 * {query('core::global_mem_size')}",  # drivers keep some back
    "memory_clock_rate": "value < 1'000'000",  # in MHz
    "memory_bus_width": "value % 8 == 0",  # in bits
    "fan_speed": "value >= -1 && value <= 100",
    "min_power_limit": "value >= -1",
    "max_power_limit": f"value == -1 || (value >= 0 && value >= {query('min_power_limit')})",
}
bounded = {
    name: suite.host(f"const auto value = {query(name)}; return std::pair{{value, bool({bound})}};")
    for name, bound in BOUNDS.items()
}


@pytest.mark.parametrize("name", [pytest.param(n, marks=marks(n)) for n in BOUNDS])
def test_the_value_is_possible(device, name):
    value, holds = bounded[name](device)
    assert holds, f"{BOUNDS[name]} is false for {value}"


pci_address = suite.host(f"return {query('pci_address')};")


@pytest.mark.parametrize("name", [pytest.param("pci_address", marks=marks("pci_address"))])
def test_the_address_is_domain_bus_device_and_function(device, name):
    assert re.fullmatch(r"(?i)[0-9a-f]+:[0-9a-f]+:[0-9a-f]+\.[0-7]", pci_address(device))


REASONS = [
    "power_cap",
    "current_limit",
    "thermal_limit",
    "psu_alert",
    "sw_range",
    "hw_range",
    "other",
]
THROTTLE = "current_clock_throttle_reasons"
count_reasons = suite.host(
    f"""
    using Reason = sycl::ext::intel::throttle_reason;
    const auto given = {query(THROTTLE)};
    size_t known = 0;
    for (Reason each : {{{", ".join(f"Reason::{name}" for name in REASONS)}}})
      known += std::count(given.begin(), given.end(), each) > 0;
    return std::pair{{given.size(), known}};
    """
)


@pytest.mark.parametrize("name", [pytest.param(THROTTLE, marks=marks(THROTTLE))])
def test_throttle_reasons_are_a_set_of_the_enumerators(device, name):
    given, known = count_reasons(device)
    expect(given, known)


@covers(*(f"throttle_reason::{name}" for name in REASONS))
def test_each_throttle_reason():
    untested("A test cannot make the hardware slow its clock for a chosen reason.")
