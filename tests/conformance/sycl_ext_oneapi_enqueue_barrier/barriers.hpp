// One scenario for every barrier test: producers, of which one is held; a barrier; followers.
#include "../gate.hpp"

enum class Form { handler, queue, handler_list, queue_list, depends_on };
enum class Source { same_queue, in_order_queue, out_of_order_queue };

inline sycl::event submit_barrier(sycl::queue &q, Form form, const std::vector<sycl::event> &list) {
  if (form == Form::queue) return q.ext_oneapi_submit_barrier();
  if (form == Form::queue_list) return q.ext_oneapi_submit_barrier(list);
  return q.submit([&](sycl::handler &handler) {
    if (form == Form::handler_list) return handler.ext_oneapi_barrier(list);
    if (form == Form::depends_on) handler.depends_on(list);
    handler.ext_oneapi_barrier();
  });
}

// Producer n sets cells[n] to 1. Number `held` waits for the gate.
inline std::vector<sycl::event> produce(Gate &gate, sycl::queue &q, Hold hold, int *cells,
                                        size_t count, size_t held) {
  std::vector<sycl::event> events;
  const int *one = gate.ints(1, 1);
  for (size_t n = 0; n < count; ++n)
    events.push_back(n == held ? gate.hold(q, hold, cells + n) : q.copy(one, cells + n, 1));
  return events;
}

// Puts events that hold nothing back before, between and after the others, and repeats those.
inline std::vector<sycl::event> pad(const std::vector<sycl::event> &events,
                                    const std::vector<sycl::event> &spent) {
  std::vector<sycl::event> padded = spent;
  for (const sycl::event &event : events) {
    padded.insert(padded.end(), 2, event);
    padded.insert(padded.end(), spent.begin(), spent.end());
  }
  return padded;
}

// A default-constructed event, and those of a finished copy and a finished host task.
inline std::vector<sycl::event> spent_events(Gate &gate) {
  sycl::queue q = gate.queue(false);
  sycl::event copy = q.memset(gate.ints(1), 0, sizeof(int));
  sycl::event task = q.submit([](sycl::handler &handler) { handler.host_task([] {}); });
  q.wait();
  return {sycl::event{}, copy, task};
}

// A kernel, a copy and a host task each record the cells. Gives their records, end to end.
inline std::vector<int> follow(Gate &gate, sycl::queue &q, const int *cells, size_t count,
                               const std::vector<sycl::event> &dependencies = {}) {
  int *seen = gate.ints(3 * count, -1);
  for (int follower = 0; follower < 3; ++follower) {
    int *to = seen + follower * count;
    q.submit([&](sycl::handler &handler) {
      handler.depends_on(dependencies);
      if (follower == 0) gate.copy_by_kernel(handler, cells, to, count);
      if (follower == 1) handler.memcpy(to, cells, count * sizeof(int));
      if (follower == 2) handler.host_task([=] { std::copy_n(cells, count, to); });
    });
  }
  gate.linger();
  gate.finish();
  return {seen, seen + 3 * count};
}

struct Scenario {
  Scenario(sycl::queue &home, sycl::kernel copier, bool in_order, Source source,
           std::chrono::milliseconds patience = 2s)
      : gate(home, copier, patience), queue(gate.queue(in_order)),
        producers(source == Source::same_queue ? queue
                                               : gate.queue(source == Source::in_order_queue)) {}
  Gate gate;
  sycl::queue queue, producers;
};
