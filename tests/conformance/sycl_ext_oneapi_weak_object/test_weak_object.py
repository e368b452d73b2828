"""weak_object for each class with common reference semantics, from every pair of states."""

from typing import NamedTuple

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, unsupported

suite = Suite("sycl_ext_oneapi_weak_object", host='#include "steps.hpp"')

# A state is the number of the object pointed at, or one of these, as in steps.hpp.
NONE, EXPIRED, THREW_INVALID, MISSING = -1, -2, -4, -5
# The runtime may keep these alive for as long as it likes, so they are never expected to expire.
LASTING = ["platform", "device", "kernel", "kernel_id", "device_image"]
NEED_IMAGES = ["unsampled_image_accessor", "sampled_image_accessor"]
CLASSES = [
    *LASTING,
    *("context", "queue", "event", "kernel_bundle", "stream", "buffer"),
    *("accessor", "host_accessor", "local_accessor", "unsampled_image", "sampled_image"),
    *("host_unsampled_image_accessor", "host_sampled_image_accessor", *NEED_IMAGES),
]

KERNELS = [suite.kernel("int* out", f"*out = {value};") for value in (1, 2)]
run_steps = suite.host(
    "sycl::kernel first, sycl::kernel second, std::string name, std::string step, bool can_expire",
    """
    Workshop workshop{q, {first, second}};
    return with_maker(workshop, name, [&](auto make) {
      Steps<typename decltype(make())::value_type> steps{make(), make()};
      return steps.run(step, can_expire);
    });
    """,
)


class Steps(NamedTuple):
    """What an operation did. Each field has a value for each class and pair of states."""

    of: np.ndarray
    left: np.ndarray
    right: np.ndarray
    left_first: np.ndarray  # by owner_before, between weak_objects
    right_first: np.ndarray
    result: np.ndarray
    left_after: np.ndarray
    right_after: np.ndarray
    expired_at_last: np.ndarray

    def expect(self, where=..., **expected):
        inputs = {name: getattr(self, name)[where] for name in ("of", "left", "right")}
        for field, value in expected.items():
            values = np.broadcast_to(value, self.of.shape)[where]
            expect(getattr(self, field)[where], values, checking=field, **inputs)

    def expect_nothing_kept_alive(self):
        self.expect(~np.isin(self.of, LASTING), expired_at_last=1)


def observe(device, operation, classes=CLASSES):
    tables = {
        name: run_steps(device, *KERNELS, name, operation, name not in LASTING).reshape(-1, 8)
        for name in classes
        if name not in NEED_IMAGES or device.has("image")
    }
    names = np.array([name for name, rows in tables.items() for _ in rows])
    if not names.size:
        unsupported(f"No {classes[0]} can be had with this device and compiler.")
    return Steps(names, *np.concatenate(list(tables.values())).T)


def target(states):
    return np.maximum(states, NONE)


@covers("weak_object::weak_object()")
def test_default_construction(device):
    observe(device, "construct()").expect(result=NONE)


@covers("weak_object::weak_object(SyclObject)")
def test_construction_from_an_object(device):
    steps = observe(device, "construct(object)")
    steps.expect(result=steps.right)
    steps.expect_nothing_kept_alive()


@covers("weak_object::weak_object(const weak_object&)")
def test_copy_construction(device):
    steps = observe(device, "construct(copy)")
    steps.expect(result=target(steps.right), right_after=target(steps.right))


@covers("weak_object::weak_object(weak_object&&)")
def test_move_construction(device):
    steps = observe(device, "construct(move)")
    steps.expect(result=target(steps.right))


@covers("weak_object::operator=(SyclObject)")
def test_assignment_from_an_object(device):
    steps = observe(device, "assign(object)")
    steps.expect(result=True, left_after=steps.right)
    steps.expect_nothing_kept_alive()


@covers("weak_object::operator=(const weak_object&)")
def test_copy_assignment(device):
    steps = observe(device, "assign(copy)")
    steps.expect(result=True, left_after=target(steps.right), right_after=target(steps.right))


@covers("weak_object::operator=(weak_object&&)")
def test_move_assignment(device):
    steps = observe(device, "assign(move)")
    steps.expect(result=True, left_after=target(steps.right))


@covers("weak_object::reset")
def test_reset(device):
    steps = observe(device, "reset")
    steps.expect(left_after=NONE, right_after=target(steps.right))


@covers("weak_object::swap")
@pytest.mark.parametrize(
    "classes",
    [["device"], [each for each in CLASSES if each != "device"]],
    ids=["device", "others"],
)
def test_swap(device, classes):
    steps = observe(device, "swap", classes)
    lacking = ", ".join(sorted(set(steps.of[steps.result == MISSING])))
    assert not lacking, f"weak_object has no swap() for: {lacking}"
    steps.expect(left_after=target(steps.right), right_after=target(steps.left))


@covers("weak_object::expired")
def test_expired(device):
    steps = observe(device, "expired")
    steps.expect(steps.left != NONE, result=steps.left == EXPIRED)
    steps.expect_nothing_kept_alive()


@covers("weak_object::try_lock")
def test_try_lock(device):
    steps = observe(device, "try_lock")
    steps.expect(result=target(steps.left), left_after=target(steps.left))


@covers("weak_object::lock")
def test_lock_gives_the_object(device):
    steps = observe(device, "lock")
    steps.expect(steps.left >= 0, result=steps.left, left_after=steps.left)


@covers("weak_object::lock", kind="throws")
def test_lock_throws_without_a_living_target(device):
    steps = observe(device, "lock")
    steps.expect(steps.left < 0, result=THREW_INVALID)


def check_order(device, comparison, classes=CLASSES):
    """Every way to compare gives one order, in which only equal targets tie."""
    steps = observe(device, comparison, classes)
    specified = (steps.left != EXPIRED) & (steps.right != EXPIRED)
    steps.expect(specified, result=(steps.left != steps.right) & (steps.right_first == 0))
    steps.expect(specified, result=steps.left_first)


@covers("weak_object::owner_before(weak_object)")
def test_order_against_a_weak_object(device):
    check_order(device, "weak<weak")


@covers("weak_object::owner_before(SyclObject)")
def test_order_against_an_object(device):
    check_order(device, "weak<object")


def own_comparison(name):
    """A model declares the member for these six. The others speak for the order that it follows."""
    if name in ("platform", "device", "context", "queue", "event", "kernel"):
        return covers(f"{name}::ext_oneapi_owner_before")
    return covers("weak_object::owner_before(SyclObject)")


@pytest.mark.parametrize("name", [pytest.param(c, marks=own_comparison(c)) for c in CLASSES])
def test_objects_have_the_same_order(device, name):
    for comparison in ("object<object", "object<weak", "weak<object"):
        check_order(device, comparison, [name])


@covers("owner_less::operator()")
def test_owner_less_has_the_same_order(device):
    for operands in ("object,object", "object,weak", "weak,object", "weak,weak"):
        check_order(device, f"less({operands})")
