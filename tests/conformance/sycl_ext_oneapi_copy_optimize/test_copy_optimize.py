"""Copies stay right after each call, and the hint reaches the backend as it was given."""

import numpy as np
import pytest

from syclspec.testing import Suite, SyclError, covers, expect, needs, unsupported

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
prepare_only = suite.host(
    """
    static int never_released[1024];
    static bool is_prepared = false;
    if (!is_prepared) syclex::prepare_for_device_copy(never_released, sizeof never_released, q);
    is_prepared = true;
    """
)


def each_owner(overload):
    cases = [pytest.param(owner, marks=covers(overload.format(owner))) for owner in round_trips]
    return pytest.mark.parametrize("owner", cases)


def check(device, owner, command, **more):
    """A runtime may ignore the hint. One that passes it on must do so with these arguments."""
    data = np.arange(3 * THIRD, dtype=np.int32)
    with device.trace() as calls:
        address = round_trips[owner](device, data)
    expect(data.reshape(3, THIRD), np.arange(THIRD))
    if any(call.name in ("urUSMImportExp", "urUSMReleaseExp") for call in calls):
        context = next(c.arguments["hContext"] for c in calls if c.name == "urUSMDeviceAlloc")
        sent = [call.arguments for call in calls if call.name == command]
        assert sent == [{"hContext": context, "pMem": hex(address), **more}]


@each_owner("prepare_for_device_copy(_, _, {})")
def test_prepared_memory_is_copied(device, owner):
    check(device, owner, "urUSMImportExp", size=12 * THIRD)


@each_owner("release_from_device_copy(_, {})")
def test_released_memory_is_copied(device, owner):
    try:
        prepare_only(device)
    except SyclError:
        unsupported("No memory can be prepared on this device, so none can be released.")
    check(device, owner, "urUSMReleaseExp")
