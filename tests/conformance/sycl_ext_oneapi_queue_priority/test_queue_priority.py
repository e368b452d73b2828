"""A priority is a hint. What can be seen is that a queue takes one, and refuses two."""

from itertools import combinations

import pytest

from syclspec.testing import Suite, covers, raises

suite = Suite(
    "sycl_ext_oneapi_queue_priority",
    host="""
    #include "../queue_properties.hpp"
    using namespace sycl::ext::oneapi::property::queue;
    """,
)
PRIORITIES = ["priority_low", "priority_normal", "priority_high"]


def each_choice(count):
    cases = [
        pytest.param(
            suite.host(f"return queue_works(q, {', '.join(f'{name}{{}}' for name in names)});"),
            id="-".join(names).replace("priority_", ""),
            marks=covers(*names),
        )
        for names in combinations(PRIORITIES, count)
    ]
    return pytest.mark.parametrize("queue_works", cases)


@each_choice(1)
def test_a_queue_takes_a_priority(device, queue_works):
    assert queue_works(device)


@each_choice(2)
def test_two_priorities_throw(device, queue_works):
    with raises("invalid"):
        queue_works(device)
