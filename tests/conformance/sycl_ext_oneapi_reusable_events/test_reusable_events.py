"""Making, signalling and waiting for events, while a gate holds a kernel back."""

import pytest
from gate import GATED, INCLUDE_GATE, copier_kernel, each_order

from syclspec.testing import Suite, SyclError, covers, expect, needs, raises, unsupported

suite = Suite(
    "sycl_ext_oneapi_reusable_events",
    host=INCLUDE_GATE
    + """
    inline auto profiling(bool on) { return syclex::properties{syclex::enable_profiling{on}}; }

    inline void copy(sycl::queue& q, const int* from, int* to) {
      q.submit([&](sycl::handler& handler) { handler.memcpy(to, from, sizeof(int)); });
    }
    """,
)
copier = copier_kernel(suite)

signal_in = suite.host(
    "bool its_own_context",
    """
    sycl::context own{q.get_device()};
    sycl::event event = syclex::make_event(own);
    bool complete = is_complete(event);
    sycl::queue target = its_own_context ? sycl::queue{own, q.get_device()} : q;
    syclex::enqueue_signal_event(target, event);
    event.wait();
    return complete;
    """,
)
make_profiled = suite.host("bool on", "syclex::make_event(q.get_context(), profiling(on));")


def refusal(device, on):
    """The errc with which making an event fails, if it does."""
    try:
        make_profiled(device, on)
    except SyclError as error:
        return error.code
    return None


@pytest.fixture(autouse=True)
def supported_adapter(device):
    if device.backend == "level_zero" and refusal(device, False) == "feature_not_supported":
        unsupported("The spec leaves out DPC++'s first Level Zero adapter.")


@covers("make_event(context, _)", kind="returns")
def test_a_new_event_is_complete_and_of_its_context(device):
    assert signal_in(device, True)


@covers("enqueue_signal_event", kind="throws")
def test_signalling_in_another_context_throws(device):
    with raises("invalid"):
        signal_in(device, False)


signal_in_default_context = suite.host(
    """
    sycl::device first;
    sycl::event event = syclex::make_event();
    bool complete = is_complete(event);
    syclex::enqueue_signal_event({first.get_platform().khr_get_default_context(), first}, event);
    event.wait();
    return complete;
    """
)


@covers("make_event(PropertyListT)")
def test_the_context_is_by_default_the_default_devices(device):
    assert signal_in_default_context(device)


timestamps = suite.host(
    "bool on_the_event, bool on_the_queue",
    """
    sycl::property_list properties;
    if (on_the_queue) properties = {sycl::property::queue::enable_profiling{}};
    sycl::queue target{q.get_context(), q.get_device(), properties};
    sycl::event event = syclex::make_event(q.get_context(), profiling(on_the_event));
    syclex::enqueue_signal_event(target, event);
    event.wait();
    using namespace sycl::info::event_profiling;
    return std::tuple{event.get_profiling_info<command_submit>(),
                      event.get_profiling_info<command_start>(),
                      event.get_profiling_info<command_end>()};
    """,
)


def check_timestamps(device, on_the_event):
    submitted, started, ended = times = timestamps(device, on_the_event, not on_the_event)
    assert 0 < submitted <= started <= ended, f"submit, start and end are {times}"


@covers("enable_profiling", "enable_profiling::enable_profiling")
@covers("make_event(context, _)", kind="throws")
def test_an_event_with_profiling_is_timed_or_refused(device):
    assert refusal(device, False) is None, "an event without profiling was refused"
    if code := refusal(device, True):
        assert code == "feature_not_supported"
    else:
        check_timestamps(device, on_the_event=True)


@covers("enqueue_signal_event")
@needs(aspect="queue_profiling")
def test_a_queue_with_profiling_times_the_signal(device):
    check_timestamps(device, on_the_event=False)


signal_twice = suite.host(
    "sycl::kernel copier, bool in_order",
    """
    sycl::event event = syclex::make_event(q.get_context());
    std::vector<int> answers;
    for (int use = 0; use < 2; ++use) {
      Gate gate{q, copier};
      sycl::queue target = gate.queue(in_order);
      int *cell = gate.ints(1), *seen = gate.ints(1, -1);
      gate.hold(target, Hold::kernel, cell);
      syclex::enqueue_signal_event(target, event);
      copy(target, cell, seen);
      gate.linger();
      answers.push_back(is_complete(event) && gate.is_shut());
      gate.open();
      event.wait();
      answers.push_back(*cell);
      gate.finish();
      answers.push_back(*seen);
    }
    return answers;
    """,
)


@GATED
@covers("enqueue_signal_event")
@each_order
def test_a_signal_follows_earlier_commands_each_time(device, in_order):
    moments = ["complete while held", "done after event::wait", "seen by a later command"]
    answers = signal_twice(device, copier, in_order).reshape(2, 3)
    expect(answers, [False, 1, 1], of=moments, use=[["first"], ["second"]])


WAITS = {
    "enqueue_wait_event": "syclex::enqueue_wait_event(waiter, events[place]);",
    "enqueue_wait_events": "syclex::enqueue_wait_events(waiter, events);",
}


def each_wait(parameters, body, kind):
    cases = [
        pytest.param(
            suite.host(parameters, body.replace("WAIT", call)),
            id=name.removeprefix("enqueue_wait_"),
            marks=covers(name, kind=kind),
        )
        for name, call in WAITS.items()
    ]
    return pytest.mark.parametrize("wait", cases)


@GATED
@each_order
@each_wait(
    "sycl::kernel copier, bool in_order, size_t place, bool signal_again",
    """
    Gate gate{q, copier};
    sycl::queue waiter = gate.queue(in_order), busy = gate.queue(true), idle = gate.queue(true);
    int *cell = gate.ints(1), *seen = gate.ints(1, -1);
    gate.hold(busy, Hold::kernel, cell);
    std::vector<sycl::event> events;
    for (size_t n = 0; n < 3; ++n) {
      events.push_back(syclex::make_event(q.get_context()));
      syclex::enqueue_signal_event(n == place ? busy : idle, events[n]);
    }
    WAIT
    if (signal_again) syclex::enqueue_signal_event(idle, events[place]);
    copy(waiter, cell, seen);
    gate.linger();
    gate.finish();
    return *seen;
    """,
    kind="effects",
)
def test_later_commands_wait(device, wait, in_order):
    """Signalling an event anew does not release what already waits for it."""
    for place, again in [(0, False), (1, False), (2, False), (1, True)]:
        expect(wait(device, copier, in_order, place, again), 1, place=place, signal_again=again)


@each_wait(
    "",
    """
    sycl::queue other{sycl::context{q.get_device()}, q.get_device()}, &waiter = q;
    int one = 1, cell = 0, seen = -1;
    const size_t place = 0;
    std::vector<sycl::event> events{syclex::make_event(other.get_context())};
    other.memcpy(&cell, &one, sizeof(int)).wait();
    syclex::enqueue_signal_event(other, events[place]);
    WAIT
    copy(waiter, &cell, &seen);
    waiter.wait_and_throw();
    return seen;
    """,
    kind="remarks",
)
def test_an_event_may_be_of_another_context(device, wait):
    expect(wait(device), 1)


platform_profiles = suite.host(
    """
    using descriptor = syclex::info::platform::event_profiling;
    return q.get_device().get_platform().get_info<descriptor>();
    """
)


@covers("platform::event_profiling", kind=("returns", "remarks"))
def test_the_descriptor_says_whether_profiling_is_refused(device):
    expect(platform_profiles(device), refusal(device, True) is None)
