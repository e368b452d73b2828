"""The property is a hint: a launch must take it, and may pass on only the preference given."""

import pytest

from syclspec.testing import Suite, covers, expect, needs

suite = Suite(
    "sycl_ext_intel_cache_config",
    host="""
    namespace syclex = sycl::ext::oneapi::experimental;
    using namespace sycl::ext::intel::experimental;
    """,
)
NAMES = ["large_slm", "large_data"]

square = suite.kernel("int* out", "out[i] = i * i;")
launch = suite.host(
    "sycl::kernel square, bool slm",
    """
    using Choice = cache_config_enum;
    int* out = sycl::malloc_shared<int>(8, q);
    syclex::properties hint{cache_config{slm ? Choice::large_slm : Choice::large_data}};
    syclex::nd_launch(q, syclex::launch_config{sycl::nd_range<1>{8, 4}, hint}, square, &*out);
    q.wait_and_throw();
    std::vector<int> seen(out, out + 8);
    sycl::free(out, q);
    return seen;
    """,
)
keeps = {
    name: suite.host(f"return cache_config{{{name}}}.value == cache_config_enum::{name};")
    for name in NAMES
}


def each_preference(scope):
    cases = [pytest.param(name, marks=covers(f"{scope}::{name}", "cache_config")) for name in NAMES]
    return pytest.mark.parametrize("name", cases)


@each_preference("experimental")
def test_the_property_holds_the_constants_enumerator(device, name):
    assert keeps[name](device)


@needs(aspect="usm_shared_allocations")
@each_preference("cache_config_enum")
def test_a_launch_takes_the_preference(device, name):
    with device.trace() as calls:
        squares = launch(device, square, name == "large_slm")
    expect(squares, [n * n for n in range(8)])
    for call in calls:
        if call.arguments.get("propName") == "UR_KERNEL_EXEC_INFO_CACHE_CONFIG":
            assert name.upper() in call.arguments["pPropValue"]
