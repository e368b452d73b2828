"""The lists, descriptors and aspects must describe one arrangement of cards and tiles."""

import pytest

from syclspec.testing import Suite, covers, expect, needs

suite = Suite(
    "sycl_ext_oneapi_composite_device",
    host="""
    #include "../sub_devices.hpp"
    namespace syclex = sycl::ext::oneapi::experimental;
    using sycl::aspect, sycl::device;
    using Devices = std::vector<device>;

    inline bool is_composite(device d) { return d.has(aspect::ext_oneapi_is_composite); }
    inline bool is_component(device d) { return d.has(aspect::ext_oneapi_is_component); }
    inline Devices parts(device d) { return d.get_info<syclex::info::device::component_devices>(); }
    inline device whole(device d) { return d.get_info<syclex::info::device::composite_device>(); }
    inline bool has(Devices list, device d) { return std::count(list.begin(), list.end(), d) == 1; }
    template <typename Test> bool each(const Devices& list, Test test) {
      return std::all_of(list.begin(), list.end(), test);
    }
    """,
)

SETUP = """
const device root = q.get_device();
sycl::platform platform = root.get_platform();
const Devices all = syclex::get_composite_devices();
const Devices here = platform.ext_oneapi_get_composite_devices();
"""
# `root` is the device being tested. One that is no tile must be in no composite device.
CONDITIONS = {
    "get_composite_devices": [
        "all == syclex::get_composite_devices()",
        "each(all, is_composite)",
        "each(here, [&](auto& d) { return has(all, d); })",
        "!has(all, root)",
    ],
    "ext_oneapi_get_composite_devices": [
        "here == platform.ext_oneapi_get_composite_devices()",
        "each(here, is_composite)",
        "each(all, [&](auto& d) { return has(here, d) == (d.get_platform() == platform); })",
        "!has(here, root)",
    ],
    "component_devices": [
        "parts(root).empty()",
        "each(all, [](auto& d) { return parts(d).size() >= 2 && each(parts(d), is_component); })",
    ],
    "ext_oneapi_is_composite": ["!is_composite(root)", "each(all, is_composite)"],
    "ext_oneapi_is_component": [
        "is_component(root) || each(all, [&](auto& d) { return !has(parts(d), root); })",
        "!is_component(root) || has(parts(whole(root)), root)",
        "each(sub_devices(root), [](auto& d) { return !is_component(d); })",
    ],
    "composite_device": ["is_composite(whole(root))", "has(parts(whole(root)), root)"],
}
snippets = {
    name: suite.host(f"{SETUP} return std::vector<bool>{{{', '.join(conditions)}}};")
    for name, conditions in CONDITIONS.items()
}


def case(name):
    aspects = ["ext_oneapi_is_component"] if name == "composite_device" else []
    return pytest.param(name, marks=[covers(name), needs(aspect=aspects)])


@pytest.mark.parametrize("name", [*map(case, CONDITIONS)])
def test_the_answers_agree(device, name):
    expect(snippets[name](device), True, condition=CONDITIONS[name])
