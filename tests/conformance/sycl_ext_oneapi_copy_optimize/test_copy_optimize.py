"""Copies stay right around each call, and the hint reaches the backend as it was given."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs, unsupported

suite = Suite(
    "sycl_ext_oneapi_copy_optimize", host="namespace syclex = sycl::ext::oneapi::experimental;"
)
pytestmark = needs(aspect="usm_device_allocations")

THIRD = 5000
# The first third is copied to the second while prepared, and that to the last once released.
round_trips = {
    owner: suite.host(
        "sycl::span<int> data",
        f"""
        q = sycl::queue{{sycl::context{{q.get_device()}}, q.get_device()}};
        const size_t third = data.size() / 3;
        int *host = data.data(), *memory = sycl::malloc_device<int>(third, q);
        auto move_on = [&](int* from) {{
          q.copy(memory, from + third, third, q.copy(from, memory, third)).wait_and_throw();
        }};
        syclex::prepare_for_device_copy(host, data.size_bytes(), {argument});
        move_on(host);
        syclex::release_from_device_copy(host, {argument});
        move_on(host + third);
        sycl::free(memory, q);
        return uintptr_t(host);
        """,
    )
    for owner, argument in {"context": "q.get_context()", "queue": "q"}.items()
}
PREPARE, RELEASE = "prepare_for_device_copy(_, _, {})", "release_from_device_copy(_, {})"


def each_owner(*overloads):
    cases = [pytest.param(o, marks=covers(*(d.format(o) for d in overloads))) for o in round_trips]
    return pytest.mark.parametrize("owner", cases)


@each_owner(PREPARE, RELEASE)
def test_copies_are_right_before_and_after_release(device, owner):
    data = np.arange(3 * THIRD, dtype=np.int32)
    round_trips[owner](device, data)
    expect(data.reshape(3, THIRD), np.arange(THIRD))


def hints(device, owner):
    """The runtime's calls that prepare and release, and what they should be about."""
    with device.trace() as calls:
        address = round_trips[owner](device, np.zeros(3 * THIRD, np.int32))
    prepared, released, (allocated, *_) = (
        [call.arguments for call in calls if call.name == name]
        for name in ("urUSMImportExp", "urUSMReleaseExp", "urUSMDeviceAlloc")
    )
    if not prepared and not released:
        unsupported("The runtime ignores the hint, as it may.")
    return prepared, released, {"hContext": allocated["hContext"], "pMem": hex(address)}


@each_owner(PREPARE)
def test_the_range_and_context_are_prepared(device, owner):
    prepared, _, expected = hints(device, owner)
    assert prepared == [expected | {"size": 12 * THIRD}]


@each_owner(RELEASE)
def test_what_was_prepared_is_released(device, owner):
    _, released, expected = hints(device, owner)
    assert released == [expected]
