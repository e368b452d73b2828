"""Both properties are hints. What can be seen is that a queue takes either, and refuses both."""

import pytest

from syclspec.testing import Suite, covers, raises

suite = Suite(
    "sycl_ext_intel_queue_immediate_command_list",
    host="""
    #include "../queue_properties.hpp"
    using namespace sycl::ext::intel::property::queue;
    """,
)
NAMES = ["immediate_command_list", "no_immediate_command_list"]

with_one = {name: suite.host(f"return queue_works(q, {name}{{}});") for name in NAMES}
with_both = suite.host("queue_works(q, immediate_command_list{}, no_immediate_command_list{});")


@pytest.mark.parametrize("name", [pytest.param(name, marks=covers(name)) for name in NAMES])
def test_a_queue_takes_either(device, name):
    assert with_one[name](device)


@covers(*NAMES)
def test_both_together_throw(device):
    with raises("invalid"):
        with_both(device)
