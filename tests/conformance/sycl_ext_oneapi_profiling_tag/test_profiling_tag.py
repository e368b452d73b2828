"""A tag's order and timestamps, with a gate holding an earlier command back."""

from gate import GATED, INCLUDE_GATE, copier_kernel, each_order

from syclspec.testing import Suite, covers, expect, needs, raises, unsupported

suite = Suite(
    "sycl_ext_oneapi_profiling_tag",
    host=INCLUDE_GATE
    + """
    inline sycl::queue queue_like(const sycl::queue& q, bool in_order, bool profiling) {
      using namespace sycl::property::queue;
      sycl::property_list lists[2][2] = {{{}, {enable_profiling{}}},
                                         {{sycl::property::queue::in_order{}},
                                          {sycl::property::queue::in_order{}, enable_profiling{}}}};
      return {q.get_context(), q.get_device(), lists[in_order][profiling]};
    }
    """,
)
copier = copier_kernel(suite)
ASPECT = "ext_oneapi_queue_profiling_tag"
PROFILING = needs(aspect="queue_profiling")

behind_a_kernel = suite.host(
    "sycl::kernel copier, bool in_order",
    """
    Gate gate{q, copier};
    sycl::queue target = queue_like(q, in_order, true);
    int *cell = gate.ints(1), *seen = gate.ints(1, -1);
    gate.hold(target, Hold::kernel, cell);
    sycl::event tag = syclex::submit_profiling_tag(target);
    target.submit([&](sycl::handler& handler) { handler.memcpy(seen, cell, sizeof(int)); });
    gate.linger();
    bool early = is_complete(tag) && gate.is_shut();
    gate.open();
    tag.wait();
    int done = *cell;
    target.wait();
    return std::tuple{*seen, early, done};
    """,
)


@GATED
@PROFILING
@covers("submit_profiling_tag", kind="effects")
def test_later_commands_wait_on_an_out_of_order_queue(device):
    expect(behind_a_kernel(device, copier, False)[0], 1)


@GATED
@PROFILING
@covers("submit_profiling_tag", kind="returns")
@each_order
def test_the_event_completes_after_earlier_commands(device, in_order):
    _, *answers = behind_a_kernel(device, copier, in_order)
    expect(answers, [False, 1], of=["complete while held", "done after event::wait"])


two_tags = suite.host(
    "bool in_order, bool profiling",
    """
    sycl::queue target = queue_like(q, in_order, profiling);
    std::vector<char> from(1 << 16), to(from.size());
    sycl::event first = syclex::submit_profiling_tag(target);
    target.memcpy(to.data(), from.data(), from.size());
    sycl::event second = syclex::submit_profiling_tag(target);
    target.wait();
    using namespace sycl::info::event_profiling;
    std::vector<uint64_t> times;
    for (const sycl::event& tag : {first, second})
      times.insert(times.end(), {tag.get_profiling_info<command_submit>(),
                                 tag.get_profiling_info<command_start>(),
                                 tag.get_profiling_info<command_end>()});
    return times;
    """,
)


def check_times(times):
    first, second = times.reshape(2, 3).tolist()
    for submitted, started, ended in (first, second):
        assert 0 < submitted <= started <= ended, f"submit, start and end are {first}, {second}"
    assert first[2] <= second[2], "the second tag ended before the first"


@PROFILING
@covers("submit_profiling_tag", kind="returns")
@each_order
def test_timestamps_are_in_order(device, in_order):
    check_times(two_tags(device, in_order, True))


@covers(f"aspect::{ASPECT}")
@needs(aspect=ASPECT)
@each_order
def test_the_aspect_makes_queue_profiling_needless(device, in_order):
    check_times(two_tags(device, in_order, False))


one_tag = suite.host(
    "bool in_order",
    """
    sycl::queue target = queue_like(q, in_order, false);
    syclex::submit_profiling_tag(target).wait();
    """,
)


@covers("submit_profiling_tag", kind="throws")
@each_order
def test_without_the_aspect_or_queue_profiling_it_throws(device, in_order):
    if device.has(ASPECT):
        unsupported(f"The device has {ASPECT}, so nothing can make the call throw.")
    with raises("invalid"):
        one_tag(device, in_order)
