// Commands that cannot finish until a test lets them, so that no verdict rests on winning a race.
#pragma once

#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

inline bool is_complete(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

// A host task waits in the SYCL runtime, and a kernel in the backend. Each has its own faults.
enum class Hold { host_task, kernel };

// It owns a scenario's queues and memory, so that both outlast every command.
class Gate {
public:
  // `copier` takes (flag, from, to), and copies its int once the flag is not 0. The gate opens by
  // itself after `patience`, so a call that wrongly blocks the host is no deadlock.
  Gate(sycl::queue home, sycl::kernel copier, std::chrono::milliseconds patience = 2s)
      : home(home), copier(copier), flag(ints(1)), one(ints(1, 1)) {
    keeper = std::thread([this, patience] {
      asked.get_future().wait_for(patience);
      __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
      opening.set_value();
    });
  }

  ~Gate() { finish(); }

  sycl::queue queue(bool in_order) {
    sycl::property_list properties;
    if (in_order) properties = {sycl::property::queue::in_order{}};
    return queues.emplace_back(home.get_context(), home.get_device(), properties);
  }

  int *ints(size_t count, int value = 0) {
    int *first = sycl::malloc_host<int>(count, home);
    memory.emplace_back(first, [q = home](int *block) { sycl::free(block, q); });
    std::fill_n(first, count, value);
    return first;
  }

  // A command that copies an int once the gate is open. The kernel has one work-item: with every
  // core of a CPU device spinning, the driver can block the host too.
  sycl::event hold(sycl::queue &q, Hold how, const int *from, int *to) {
    return q.submit([&](sycl::handler &handler) {
      if (how == Hold::kernel) return launch(handler, flag, from, to, 1);
      handler.host_task([=, opened = opened] {
        opened.wait();
        *to = *from;
      });
    });
  }

  // A command that sets `*done` to 1 once the gate is open.
  sycl::event hold(sycl::queue &q, Hold how, int *done) { return hold(q, how, one, done); }

  // A kernel that does not wait for the gate.
  void copy_by_kernel(sycl::handler &handler, const int *from, int *to, size_t count) {
    launch(handler, one, from, to, count);
  }

  // Ask this after an observation: if it is still shut, it was shut then.
  bool is_shut() const { return !__atomic_load_n(flag, __ATOMIC_SEQ_CST); }

  // Time for a command that wrongly does not wait to show it. A correct one needs none.
  void linger() const { std::this_thread::sleep_for(1ms); }

  void open() {
    if (!keeper.joinable()) return;
    asked.set_value();
    keeper.join();
  }

  void finish() {
    open();
    for (sycl::queue &q : queues) q.wait();
  }

private:
  void launch(sycl::handler &handler, int *wait_for, const int *from, int *to, size_t count) {
    handler.set_args(wait_for, from, to);
    handler.parallel_for(sycl::nd_range<1>{count, 1}, copier);
  }

  sycl::queue home;
  sycl::kernel copier;
  std::vector<std::shared_ptr<int>> memory;
  std::vector<sycl::queue> queues;
  int *flag, *one;
  std::promise<void> asked, opening;
  std::shared_future<void> opened = opening.get_future();
  std::thread keeper;
};
