"""A queue that discards events still runs its commands, and the events it gives are invalid."""

from syclspec.testing import Suite, SyclError, covers, expect, raises

suite = Suite(
    "sycl_ext_oneapi_discard_queue_events",
    host="""
    #include "../queue_properties.hpp"
    using sycl::ext::oneapi::property::queue::discard_events;
    using sycl::property::queue::in_order;

    inline sycl::event discarded_event(const sycl::queue& like) {
      sycl::queue q{like.get_context(), like.get_device(), {discard_events{}, in_order{}}};
      int from = 1, to = 0;
      sycl::event event = q.memcpy(&to, &from, sizeof(int));
      q.wait();
      return event;
    }
    """,
)

works = suite.host(
    "return queue_works(q, discard_events{}) && queue_works(q, discard_events{}, in_order{});"
)
with_profiling = suite.host(
    "queue_works(q, discard_events{}, sycl::property::queue::enable_profiling{});"
)
USES = [
    "event.get_wait_list()",
    "event.wait()",
    "event.wait_and_throw()",
    "sycl::event::wait({event})",
    "sycl::event::wait_and_throw({event})",
    "q.submit([&](sycl::handler& handler) { handler.depends_on(event); })",
    "q.submit([&](sycl::handler& handler) { handler.depends_on(std::vector{event}); })",
]
use = suite.host(
    "int which",
    "sycl::event event = discarded_event(q);\n"
    + "".join(f"if (which == {n}) {each};\n" for n, each in enumerate(USES)),
)
has_unknown_status = suite.host(
    """
    return discarded_event(q).get_info<sycl::info::event::command_execution_status>() ==
           sycl::info::event_command_status::ext_oneapi_unknown;
    """
)


@covers("discard_events")
def test_commands_still_run(device):
    assert works(device)


@covers("discard_events")
def test_profiling_as_well_throws(device):
    with raises("invalid"):
        with_profiling(device)


def errc_of(device, which):
    try:
        use(device, which)
    except SyclError as error:
        return error.code
    return None


@covers("discard_events")
def test_using_a_discarded_event_throws(device):
    codes = {each: errc_of(device, which) for which, each in enumerate(USES)}
    wrong = {each: code for each, code in codes.items() if code != "invalid"}
    assert not wrong, f"these did not throw errc::invalid: {wrong}"


@covers("ext_oneapi_unknown")
def test_a_discarded_event_has_no_known_status(device):
    expect(has_unknown_status(device), True)
