// Queues made with properties that are hints, which must change no result.
#pragma once

// Whether a queue with all the properties reports each, and copies an int.
template <typename... Properties> bool queue_works(const sycl::queue &like, Properties... each) {
  sycl::queue q{like.get_context(), like.get_device(), sycl::property_list{each...}};
  int from = 42, to = 0;
  q.memcpy(&to, &from, sizeof(int));
  q.wait_and_throw();
  return to == 42 && (q.has_property<Properties>() && ...);
}
