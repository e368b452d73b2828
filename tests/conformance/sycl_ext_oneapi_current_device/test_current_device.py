"""The current device. Every scenario runs on new threads, so none inherits another's state."""

import numpy as np

from syclspec.testing import Suite, covers, expect, unsupported

suite = Suite(
    "sycl_ext_oneapi_current_device",
    host="""
    #include "../sub_devices.hpp"

    using namespace sycl::ext::oneapi::experimental::this_thread;

    // The default device first. Sub-devices give a machine with one device some others.
    std::vector<sycl::device> choices(const sycl::device &tested) {
      std::vector<sycl::device> all{sycl::device{sycl::default_selector_v}};
      for (auto &root : sycl::device::get_devices())
        if (root != all[0]) all.push_back(root);
      for (auto &part : sub_devices(tested)) all.push_back(part);
      return all;
    }

    size_t current(const std::vector<sycl::device> &all) {
      return std::find(all.begin(), all.end(), get_current_device()) - all.begin();
    }

    template <typename Job> auto on_new_thread(Job job) {
      return std::async(std::launch::async, job).get();
    }
    """,
)

before_any_choice = suite.host(
    "return on_new_thread([all = choices(q.get_device())] { return current(all); });"
)

choose_each = suite.host(
    """
    return on_new_thread([all = choices(q.get_device())] {
      std::vector<size_t> answers;
      for (size_t n = all.size(); n--;) {
        set_current_device(all[n]);
        answers.insert(answers.begin(), {current(all), current(all)});
      }
      return answers;
    });
    """
)

choose_on_two_threads = suite.host(
    """
    return on_new_thread([all = choices(q.get_device())] {
      set_current_device(all.back());
      size_t childs_first = on_new_thread([&] {
        size_t first = current(all);
        set_current_device(all.front());
        return first;
      });
      return std::tuple{all.size() - 1, childs_first, current(all)};
    });
    """
)


@covers("get_current_device")
def test_starts_as_the_default_device(device):
    expect(before_any_choice(device), 0)


@covers("get_current_device", "set_current_device")
def test_is_the_device_last_set(device):
    answers = choose_each(device).reshape(-1, 2)
    if len(answers) == 1:
        unsupported("There is no second device or sub-device to choose.")
    expect(answers, np.arange(len(answers))[:, None])


@covers("get_current_device", "set_current_device")
def test_each_thread_has_its_own(device):
    parents_choice, childs_first, parents_last = choose_on_two_threads(device)
    if parents_choice == 0:
        unsupported("There is no second device or sub-device to choose.")
    expect(childs_first, 0, what="a new thread starts with the default device")
    expect(parents_last, parents_choice, what="another thread's choice changes nothing here")
