"""`queue::ext_oneapi_empty`, asked while a gate holds the queue's commands back and afterwards."""

import pytest
from gate import GATED, copier_kernel, each_order

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_ext_oneapi_queue_empty", host='#include "../gate.hpp"')

copier = copier_kernel(suite)

pytestmark = [
    GATED,
    covers("queue::ext_oneapi_empty"),
    each_order,
]
each_hold = pytest.mark.parametrize("hold", [0, 1], ids=["host_task", "kernel"])

around_one_command = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold",
    """
    Gate gate{q, copier, 20s};
    sycl::queue asked = gate.queue(in_order), other = gate.queue(in_order), copy = asked;
    bool when_new = asked.ext_oneapi_empty();
    sycl::event held = gate.hold(asked, hold, gate.ints(1));
    std::vector<bool> when_held{asked.ext_oneapi_empty(), copy.ext_oneapi_empty()};
    bool neighbour = other.ext_oneapi_empty(), shut = gate.is_shut();
    gate.open();
    held.wait();
    // The OpenCL CPU driver can tell an event's waiter a moment before it tells the queue.
    for (int n = 0; n < 10000 && !asked.ext_oneapi_empty(); ++n) gate.linger();
    return std::tuple{when_new, when_held, neighbour, shut, asked.ext_oneapi_empty()};
    """,
)

among_other_commands = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold, size_t before, size_t after",
    """
    Gate gate{q, copier};
    sycl::queue asked = gate.queue(in_order);
    int *cells = gate.ints(before + 1 + after);
    for (size_t n = 0; n < before; ++n) asked.memset(cells++, 1, sizeof(int)).wait();
    gate.hold(asked, hold, cells++);
    for (size_t n = 0; n < after; ++n) asked.memset(cells++, 1, sizeof(int));
    gate.linger();
    bool when_held = asked.ext_oneapi_empty() && gate.is_shut();
    gate.finish();
    return std::pair{when_held, asked.ext_oneapi_empty()};
    """,
)

behind_another_queue = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold",
    """
    Gate gate{q, copier};
    sycl::queue asked = gate.queue(in_order), other = gate.queue(false);
    int *cell = gate.ints(1);
    asked.memset(cell, 0, sizeof(int), gate.hold(other, hold, cell));
    bool when_held = asked.ext_oneapi_empty() && gate.is_shut();
    gate.finish();
    return std::pair{when_held, asked.ext_oneapi_empty()};
    """,
)

poll_until_empty = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold",
    """
    Gate gate{q, copier};
    sycl::queue asked = gate.queue(in_order);
    int *done = gate.ints(1);
    gate.hold(asked, hold, done);
    gate.open();
    for (int tries = 0; !asked.ext_oneapi_empty(); ++tries) {
      if (tries == 1000) asked.wait();  // only a wait is sure to start the command
      std::this_thread::sleep_for(20us);
    }
    return *done == 1;
    """,
)


@each_hold
def test_false_only_while_a_command_is_unfinished(device, in_order, hold):
    when_new, when_held, neighbour, shut, when_done = around_one_command(
        device, copier, in_order, hold
    )
    assert shut, "asking blocked until the command had finished"
    expect(when_new, True, moment="before any command")
    expect(when_held, False, moment="while the command is held")
    expect(neighbour, True, moment="on an idle queue beside the busy one")
    expect(when_done, True, moment="after waiting for the command's event")


@each_hold
def test_one_unfinished_command_among_many(device, in_order, hold):
    for before, after in [(5, 0), (0, 5), (150, 150)]:
        answers = among_other_commands(device, copier, in_order, hold, before, after)
        expect(answers, [False, True], moment=["held", "done"], before=before, after=after)


@each_hold
def test_a_command_that_has_not_started_counts(device, in_order, hold):
    answers = behind_another_queue(device, copier, in_order, hold)
    expect(answers, [False, True], moment=["held", "done"])


@each_hold
def test_true_means_complete(device, in_order, hold):
    assert poll_until_empty(device, copier, in_order, hold), "the command had not done its work"
