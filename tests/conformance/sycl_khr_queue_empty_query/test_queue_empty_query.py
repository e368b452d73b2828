"""`queue::khr_empty`, asked while a gate holds a command back and afterwards."""

from gate import GATED, INCLUDE_GATE, Hold, copier_kernel, each_order

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_khr_queue_empty_query", host=INCLUDE_GATE)
copier = copier_kernel(suite)
pytestmark = [GATED, each_order]

around_a_command = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold, size_t later",
    """
    Gate gate{q, copier, 20s};
    sycl::queue asked = gate.queue(in_order), other = gate.queue(in_order);
    bool when_new = asked.khr_empty();
    int *cells = gate.ints(1 + later);
    gate.hold(asked, hold, cells);
    for (size_t n = 1; n <= later; ++n) asked.memset(cells + n, 1, sizeof(int));
    gate.linger();
    bool when_held = asked.khr_empty(), neighbour = other.khr_empty(), shut = gate.is_shut();
    gate.finish();
    return std::tuple{shut, when_new, when_held, neighbour, asked.khr_empty()};
    """,
)

poll_until_empty = suite.host(
    "sycl::kernel copier, bool in_order, Hold hold",
    """
    Gate gate{q, copier};
    sycl::queue asked = gate.queue(in_order);
    int *done = gate.ints(1);
    gate.hold(asked, hold, done);
    if (asked.khr_empty()) return *done;
    gate.open();
    for (int tries = 0; !asked.khr_empty(); ++tries) {
      if (tries == 100) asked.wait();  // only a wait is sure to start the command
      gate.linger();
    }
    return *done;
    """,
)


@covers("queue::khr_empty", kind="returns")
def test_false_only_while_a_command_is_unfinished(device, in_order):
    moments = ["new", "held", "an idle queue beside it", "after queue::wait"]
    for hold in Hold:
        for later in (0, 5):
            shut, *answers = around_a_command(device, copier, in_order, hold, later)
            assert shut, "asking blocked until the command had finished"
            expect(answers, [True, False, True, True], moment=moments, hold=hold.name, later=later)


@covers("queue::khr_empty", kind="synchronization")
def test_true_means_that_the_work_can_be_seen(device, in_order):
    for hold in Hold:
        expect(poll_until_empty(device, copier, in_order, hold), 1, hold=hold.name)
