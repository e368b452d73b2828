"""A platform's default context, and the queues that must and must not use it."""

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_khr_default_context")

membership = suite.host(
    """
    sycl::platform platform = q.get_device().get_platform();
    sycl::context context = platform.khr_get_default_context();
    auto members = context.get_devices(), roots = platform.get_devices();
    std::vector<long> times_listed;
    for (auto &root : roots)
      times_listed.push_back(std::count(members.begin(), members.end(), root));
    return std::tuple{times_listed, members.size(), context.get_platform() == platform};
    """
)

asked_again = suite.host(
    """
    auto ask = [&] { return q.get_device().get_platform().khr_get_default_context(); };
    sycl::context first = ask(), unrelated{q.get_device()};
    return std::vector<bool>{ask() == first, std::async(std::launch::async, ask).get() == first,
                             unrelated == first};
    """
)

queues_use_default = suite.host(
    """
    sycl::device device = q.get_device();
    sycl::context own{device};
    sycl::async_handler ignore = [](sycl::exception_list) {};
    auto selector = [&](const sycl::device &offered) { return offered == device ? 1 : -1; };
    auto use_default = [](std::vector<sycl::queue> queues) {
      std::vector<bool> answers;
      for (auto &each : queues)
        answers.push_back(each.get_context() ==
                          each.get_device().get_platform().khr_get_default_context());
      return answers;
    };
    using Q = sycl::queue;
    return std::pair{use_default({Q{}, Q{ignore}, Q{selector}, Q{selector, ignore}, Q{device},
                                  Q{device, ignore}}),
                     use_default({Q{own, selector}, Q{own, selector, ignore}, Q{own, device},
                                  Q{own, device, ignore}})};
    """
)


@covers("platform::khr_get_default_context")
def test_holds_exactly_the_root_devices(device):
    times_listed, members, same_platform = membership(device)
    expect(times_listed, 1)
    expect(members, len(times_listed))
    assert same_platform


@covers("platform::khr_get_default_context", kind=("returns", "remarks"))
def test_is_one_context(device):
    others = ["a second call", "a call on another thread", "a newly made context"]
    expect(asked_again(device), [True, True, False], compared_with=others)


@covers("platform::khr_get_default_context", kind=("returns", "remarks"))
def test_queues_use_it_unless_given_another(device):
    without_context, with_context = queues_use_default(device)
    given = ["", "handler", "selector", "selector, handler", "device", "device, handler"]
    expect(without_context, True, given=given)
    expect(with_context, False, given=[f"context, {each}" for each in given[2:]])
