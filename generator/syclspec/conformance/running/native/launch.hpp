// How a kernel snippet is launched as a kernel lambda, where there is no run-time compiler.
#pragma once

#include "call.hpp"

#include <memory>

namespace syclspec {

template <typename T> struct KernelArgument {
  static T from(const Value &value, sycl::handler &) { return Argument<T>::from(value); }
};
template <typename T, int D> struct KernelArgument<sycl::local_accessor<T, D>> {
  static sycl::local_accessor<T, D> from(const Value &value, sycl::handler &handler) {
    return {range_of<D>(static_cast<const int64_t *>(value.data) + 1), handler};
  }
};

template <int Size, typename Body, int D, typename... A>
void submit(sycl::handler &handler, sycl::nd_range<D> range, size_t *size, A... arguments) {
  if constexpr (Size == 0) {
    handler.parallel_for(range, [=](sycl::nd_item<D> item) { Body{}(item, arguments...); });
  } else {
    handler.parallel_for(range, [=](sycl::nd_item<D> item) [[sycl::reqd_sub_group_size(Size)]] {
      if (!item.get_global_linear_id()) *size = item.get_sub_group().get_max_local_range()[0];
      Body{}(item, arguments...);
    });
  }
}

template <int Size, typename Body, int D, typename... P, size_t... I>
void launch(sycl::queue &q, const Value *values, std::index_sequence<I...>) {
  // An ordinary C++ compiler ignores the attribute, so the kernel says what size it got.
  std::shared_ptr<size_t> size;
  if (Size) size.reset(sycl::malloc_device<size_t>(1, q), [&](size_t *p) { sycl::free(p, q); });
  q.submit([&](sycl::handler &handler) {
    submit<Size, Body>(handler, nd_range_of<D>(values), size.get(),
                       KernelArgument<P>::from(values[first_argument + I], handler)...);
  });
  q.wait_and_throw();
  size_t got = 0;
  if (Size) q.memcpy(&got, size.get(), sizeof got).wait();
  if (got != Size) throw Trouble{"The compiler ignored the sub-group size that was required."};
}
template <int Size, typename Body, int D, typename... P>
void launch(void (Body::*)(sycl::nd_item<D>, P...) const, sycl::queue &q, const Value *values) {
  launch<Size, Body, D, std::decay_t<P>...>(q, values, std::index_sequence_for<P...>{});
}

} // namespace syclspec
