"""After `queue::khr_flush`, commands finish although nothing waits for them."""

from gate import GATED, INCLUDE_GATE, copier_kernel, each_order

from syclspec.testing import Suite, covers

suite = Suite("sycl_khr_queue_flush", host=INCLUDE_GATE)
copier = copier_kernel(suite)

# It watches memory, since asking an event may itself flush. If nothing runs, the call times out.
flush = suite.host(
    "sycl::kernel copier, bool in_order",
    """
    Gate gate{q, copier, 20s};
    sycl::queue target = gate.queue(in_order);
    int *first = gate.ints(1), *second = gate.ints(1);
    sycl::event held = gate.hold(target, Hold::kernel, first);
    target.submit([&](sycl::handler& handler) {
      handler.depends_on(held);
      gate.copy_by_kernel(handler, first, second, 1);
    });
    target.khr_flush();
    bool shut = gate.is_shut();
    gate.open();
    while (!__atomic_load_n(second, __ATOMIC_SEQ_CST)) gate.linger();
    return shut;
    """,
)


@GATED
@covers("queue::khr_flush")
@each_order
def test_commands_run_and_the_host_does_not_wait(device, in_order):
    assert flush(device, copier, in_order), "the call blocked until the kernel ended"
