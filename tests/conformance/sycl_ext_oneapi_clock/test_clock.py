"""Device clocks. Their rate is unspecified, so only the order of readings is checked."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs, raises, unsupported

suite = Suite(
    "sycl_ext_oneapi_clock",
    kernel="""
    using sycl::ext::oneapi::experimental::clock_scope;

    // Two readings for each work-item, with all the first ones in the group before all the second.
    template <clock_scope scope, typename Group> void read_twice(Group group, uint64_t *out) {
      out[0] = sycl::ext::oneapi::experimental::clock<scope>();
      sycl::group_barrier(group);
      for (volatile int delay = 0; delay < 500; delay = delay + 1) {}
      out[1] = sycl::ext::oneapi::experimental::clock<scope>();
    }
    """,
)

GROUPS = {"sub_group": "get_sub_group", "work_group": "get_group", "device": "get_group"}
GROUP_SIZE = 32
read_twice = {
    scope: suite.kernel(
        "uint64_t* readings, uint32_t* sub_groups",
        f"""
        read_twice<clock_scope::{scope}>(item.{group}(), readings + 2 * i);
        sub_groups[i] = item.get_sub_group().get_group_linear_id();
        """,
    )
    for scope, group in GROUPS.items()
}


def scopes(*declarations):
    """Each scope, covering these declarations with its name filled in."""
    cases = []
    for scope in GROUPS:
        covered = covers(*(each.format(scope) for each in declarations))
        cases.append(
            pytest.param(scope, marks=[covered, needs(aspect=f"ext_oneapi_clock_{scope}")])
        )
    return pytest.mark.parametrize("scope", cases)


def read(device, scope, count=4 * GROUP_SIZE):
    """Each work-item's two readings, and a number for the group that shares its clock."""
    readings, sub_groups = np.zeros((count, 2), np.uint64), np.zeros(count, np.uint32)
    read_twice[scope](device, readings, sub_groups, size=count, group=GROUP_SIZE)
    sharers = np.arange(count) // GROUP_SIZE * GROUP_SIZE
    return *readings.T, sharers + sub_groups if scope == "sub_group" else sharers


def ticks(earlier, later):
    """Signed, and right even if the clock wrapped round between the two."""
    return (later - earlier).astype(np.int64)


@scopes("experimental::clock", "aspect::ext_oneapi_clock_{}")
def test_rises_and_never_falls(device, scope):
    first, second, _ = read(device, scope)
    expect(ticks(first, second) >= 0, True, first=first, second=second)
    # A coarse clock may need longer, so give it up to 200 more launches to move.
    launches = (read(device, scope) for _ in range(200))
    assert (first != second).any() or any((a != b).any() for a, b, _ in launches), "it stands still"


@scopes("clock_scope", "clock_scope::{}")
def test_a_group_shares_one_clock(device, scope):
    first, second, sharers = read(device, scope)
    in_order = ticks(first[:, None], second[None, :]) >= 0
    expect(in_order[sharers[:, None] == sharers[None, :]], True)


@covers("clock_scope::device")
@needs(aspect="ext_oneapi_clock_device")
def test_work_groups_share_the_device_clock(device):
    _, earlier, _ = read(device, "device")
    later, _, _ = read(device, "device")
    expect(
        ticks(earlier[:, None], later[None, :]) >= 0, True, earlier=earlier[:, None], later=later
    )


@covers("experimental::clock", kind="throws")
def test_a_missing_aspect_is_refused(device):
    missing = [scope for scope in GROUPS if not device.has(f"ext_oneapi_clock_{scope}")]
    if not missing:
        unsupported("This needs a device that lacks one of the three clocks.")
    for scope in missing:
        with raises("kernel_not_supported"):
            read(device, scope)
