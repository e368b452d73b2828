from dataclasses import replace

import pytest

from syclspec.core import OBJECT_FROM_QUEUE, info_query, queried_class, standard_headers
from syclspec.cpp.grammar import blank
from syclspec.model import Kind


def query(scope):
    descriptor = blank("lanes", Kind.INFO_DESCRIPTOR, queried_class=queried_class(scope))
    return info_query(replace(descriptor, scope=scope))


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("device", ("sycl::device", "get_info", ())),
        ("event_profiling", ("sycl::event", "get_profiling_info", ())),
        ("kernel_device_specific", ("sycl::kernel", "get_info", ("sycl::device",))),
        ("kernel_queue_specific", None),
        ("lane_set", None),
    ],
)
def test_a_descriptors_namespace_says_how_it_is_queried(group, expected):
    assert query(f"sycl::ext::acme::info::{group}") == expected


def test_a_query_is_spelt_from_a_queue():
    found = query("sycl::info::context")
    code = f"{OBJECT_FROM_QUEUE[found.queried].format(queue='q')}.{found.call('lanes')}"
    assert code == "q.get_context().get_info<lanes>()"


def test_standard_names_give_their_cpp17_headers():
    assert standard_headers({"vector", "uint8_t", "span"}) == ["cstdint", "vector"]
