"""Barriers and wait lists. A gate holds one earlier command back; later ones must see its work."""

from enum import IntEnum
from itertools import product

import pytest
from gate import GATED, Hold, copier_kernel, each_order

from syclspec.testing import Suite, covers, expect, optimisation, timed

suite = Suite("sycl_ext_oneapi_enqueue_barrier", host='#include "barriers.hpp"')

copier = copier_kernel(suite)
pytestmark = GATED

Form = IntEnum("Form", "handler queue handler_list queue_list depends_on", start=0)
Source = IntEnum("Source", "same_queue in_order_queue out_of_order_queue", start=0)

DECLARATIONS = {
    Form.handler: "handler::ext_oneapi_barrier()",
    Form.queue: "queue::ext_oneapi_submit_barrier()",
    Form.handler_list: "handler::ext_oneapi_barrier(vector)",
    Form.queue_list: "queue::ext_oneapi_submit_barrier(vector)",
    Form.depends_on: "handler::ext_oneapi_barrier()",
}
LISTS = (Form.handler_list, Form.queue_list)
SHORTCUTS = (Form.queue, Form.queue_list)
FOLLOWERS = [["kernel"], ["copy"], ["host task"]]


def forms(chosen=Form, kind="effects"):
    cases = [pytest.param(f, id=f.name, marks=covers(DECLARATIONS[f], kind=kind)) for f in chosen]
    return pytest.mark.parametrize("form", cases)


def sources(form):
    return [Source.same_queue] if form in (Form.handler, Form.queue) else Source


def expect_all_seen(records, **inputs):
    expect(records.reshape(3, -1), 1, follower=FOLLOWERS, **inputs)


each_hold = pytest.mark.parametrize("hold", Hold, ids=lambda hold: hold.name)
SETUP = "sycl::kernel copier, Form form, bool in_order, Source source, Hold hold"

order = suite.host(
    f"{SETUP}, size_t count, size_t held, bool padded",
    """
    Scenario s{q, copier, in_order, source};
    auto spent = padded ? spent_events(s.gate) : std::vector<sycl::event>{};
    int *cells = s.gate.ints(count);
    auto events = produce(s.gate, s.producers, hold, cells, count, held);
    submit_barrier(s.queue, form, padded ? pad(events, spent) : events);
    return follow(s.gate, s.queue, cells, count);
    """,
)


@forms()
@each_order
def test_later_commands_wait(device, form, in_order):
    for source, hold, (count, held) in product(sources(form), Hold, [(1, 0), (3, 1)]):
        records = order(device, copier, form, in_order, source, hold, count, held, False)
        expect_all_seen(records, source=source.name, hold=hold.name, count=count, held=held)


@forms()
@pytest.mark.parametrize("count", [10, 100, 1000])
def test_every_dependency_counts(device, form, count):
    source = list(sources(form))[-1]
    holds = [(Hold.host_task, count // 2), (Hold.kernel, 0), (Hold.kernel, count - 1)]
    for hold, held in holds if form in LISTS else holds[:2]:
        records = order(device, copier, form, False, source, hold, count, held, False)
        expect_all_seen(records, hold=hold.name, held=held)


@forms([*LISTS, Form.depends_on])
@each_order
def test_finished_default_and_repeated_events_hide_nothing(device, form, in_order):
    for hold in Hold:
        records = order(device, copier, form, in_order, Source.out_of_order_queue, hold, 2, 1, True)
        expect_all_seen(records, hold=hold.name)


nothing_to_wait_for = suite.host(
    "sycl::kernel copier, Form form, bool in_order, unsigned chosen",
    """
    Scenario s{q, copier, in_order, Source::same_queue};
    std::vector<sycl::event> spent = spent_events(s.gate), list;
    for (size_t n = 0; n < spent.size(); ++n)
      if (chosen >> n & 1) list.push_back(spent[n]);
    submit_barrier(s.queue, form, list).wait();
    return follow(s.gate, s.queue, s.gate.ints(1, 1), 1);
    """,
)


@forms(LISTS)
@each_order
def test_a_list_with_nothing_unfinished_stops_nothing(device, form, in_order):
    lists = {"empty": 0, "default event": 1, "finished copy": 2, "finished host task": 4, "all": 7}
    for name, chosen in lists.items():
        expect_all_seen(nothing_to_wait_for(device, copier, form, in_order, chosen), list=name)


shortcut_follower = suite.host(
    SETUP,
    """
    Scenario s{q, copier, in_order, source};
    int *cell = s.gate.ints(1), *seen = s.gate.ints(1, -1);
    submit_barrier(s.queue, form, {s.gate.hold(s.producers, hold, cell)});
    sycl::event copy = s.queue.memcpy(seen, cell, sizeof(int));
    // On a busy machine, a later copy elsewhere shows that the device has had its turn.
    sycl::queue witness = s.gate.queue(false);
    for (int n = 0; n < 5 && !is_complete(copy); ++n) {
      if (hold == Hold::host_task) witness.memset(s.gate.ints(1), 0, sizeof(int)).wait();
      s.gate.linger();
    }
    s.gate.finish();
    return *seen == 1;
    """,
)


@forms([*SHORTCUTS, Form.handler, Form.handler_list])
@each_order
@each_hold
def test_queue_memcpy_waits(device, form, in_order, hold):
    """A runtime may send `queue::memcpy` by a faster route than a command group's."""
    source = list(sources(form))[-1]
    waited = shortcut_follower(device, copier, form, in_order, source, hold)
    assert waited, "queue::memcpy overtook the barrier, and ran before the held command"


event_status = suite.host(
    f"{SETUP}, size_t count",
    """
    Scenario s{q, copier, in_order, source};
    int *cells = s.gate.ints(count);
    auto events = produce(s.gate, s.producers, hold, cells, count, count / 2);
    sycl::event barrier = submit_barrier(s.queue, form, events);
    s.gate.linger();
    bool early = is_complete(barrier) && s.gate.is_shut();
    s.gate.open();
    barrier.wait();
    std::vector<int> after_wait(cells, cells + count);
    // DPC++'s status can lag a moment behind wait(). That is core SYCL's business.
    for (int n = 0; n < 10000 && !is_complete(barrier); ++n) s.gate.linger();
    return std::tuple{early, is_complete(barrier), after_wait};
    """,
)


@forms(SHORTCUTS, kind="returns")
@each_order
@each_hold
def test_event_completes_with_its_dependencies(device, form, in_order, hold):
    for source, count in product(reversed(sources(form)), [3, 1]):
        early, complete, cells = event_status(device, copier, form, in_order, source, hold, count)
        assert not early, "the barrier's event was complete while a dependency was still held"
        assert complete, "the barrier's event never became complete"
        expect(cells, 1, source=source.name, count=count)


relay = suite.host(
    f"{SETUP}, bool by_barrier",
    """
    Scenario s{q, copier, in_order, source};
    sycl::queue next = s.gate.queue(in_order);
    int *cell = s.gate.ints(1);
    sycl::event barrier = submit_barrier(s.queue, form, {s.gate.hold(s.producers, hold, cell)});
    if (!by_barrier) return follow(s.gate, next, cell, 1, {barrier});
    next.ext_oneapi_submit_barrier({barrier});
    return follow(s.gate, next, cell, 1);
    """,
)


@forms(SHORTCUTS, kind="returns")
@each_order
def test_event_orders_another_queue(device, form, in_order):
    source = list(sources(form))[-1]
    for hold, by_barrier in [(Hold.host_task, False), (Hold.kernel, False), (Hold.kernel, True)]:
        records = relay(device, copier, form, in_order, source, hold, by_barrier)
        expect_all_seen(records, hold=hold.name, by_barrier=by_barrier)


returns_while_shut = suite.host(
    f"{SETUP}, bool indirect",
    """
    Scenario s{q, copier, in_order, source, 50ms};
    int *cell = s.gate.ints(1);
    sycl::event event = s.gate.hold(s.producers, hold, cell);
    if (indirect) event = s.producers.memset(cell, 0, sizeof(int), event);
    submit_barrier(s.queue, form, {event});
    return s.gate.is_shut();
    """,
)


@forms([*SHORTCUTS, Form.handler, Form.handler_list], kind="remarks")
@pytest.mark.parametrize("indirect", [False, True], ids=["held", "behind_held"])
@each_hold
def test_host_is_not_blocked(device, form, indirect, hold):
    """One return while the gate is shut is proof. A busy machine gets further tries."""
    for in_order, source in product([True, False], reversed(sources(form))):
        setup = copier, form, in_order, source, hold, indirect
        returned = any(returns_while_shut(device, *setup) for _ in range(4))
        assert returned, "the call did not return until the held command had finished"


traced = suite.host(
    "sycl::kernel copier, Form form, size_t count",
    """
    Scenario s{q, copier, false, Source::out_of_order_queue, 30s};
    int *cells = s.gate.ints(count + 1);
    sycl::event held = s.gate.hold(s.producers, Hold::kernel, cells + count);
    std::vector<sycl::event> events;
    for (size_t n = 0; n < count; ++n) events.push_back(s.producers.memset(cells + n, 0, 1, held));
    submit_barrier(s.queue, form, events);
    """,
)


@optimisation
@forms([*LISTS, Form.depends_on])
def test_the_list_reaches_the_backend(device, form):
    """Unfinished device commands should be waited for by the backend, and not by the host."""
    for count in (1, 37):
        with device.trace() as calls:
            traced(device, copier, form, count)
        waits = [c.arguments["numEventsInWaitList"] for c in calls if "EnqueueEventsWait" in c.name]
        expect(max(waits, default=0), count, lists=str(waits))


foreign = suite.host(
    "sycl::kernel copier, Form form, bool copied",
    """
    Scenario s{q, copier, false, Source::same_queue};
    sycl::queue abroad{sycl::context{q.get_device()}, q.get_device()};
    int *cell = s.gate.ints(1), one = 1, copy = 0;
    sycl::event event = copied ? abroad.memcpy(&copy, &one, sizeof one)
                               : s.gate.hold(abroad, Hold::host_task, cell);
    submit_barrier(s.queue, form, {event});
    if (!copied) return follow(s.gate, s.queue, cell, 1);
    s.queue.submit([&](sycl::handler &handler) { handler.host_task([&] { *cell = copy; }); });
    s.queue.wait();
    abroad.wait();
    return std::vector<int>{*cell};
    """,
)


@forms(LISTS)
def test_host_task_of_another_context(device, form):
    expect_all_seen(foreign(device, copier, form, False))


@forms([Form.queue_list])
def test_copy_of_another_context(device, form):
    expect(foreign(device, copier, form, True), 1)


submission_seconds = suite.host(
    "Form form, size_t count",
    """
    sycl::queue producers{q.get_context(), q.get_device()};
    std::vector<char> from(count), to(count);
    std::vector<sycl::event> events;
    for (size_t n = 0; n < count; ++n) events.push_back(producers.memcpy(&to[n], &from[n], 1));
    producers.wait();
    constexpr int barriers = 4;
    auto start = std::chrono::steady_clock::now();
    for (int n = 0; n < barriers; ++n) submit_barrier(q, form, events);
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / barriers;
    """,
)


@timed
@pytest.mark.parametrize("events", [1, 10, 100, 1000], ids="list of {}".format)
def test_submission_cost(device, events):
    return submission_seconds(device, Form.queue_list, events)
