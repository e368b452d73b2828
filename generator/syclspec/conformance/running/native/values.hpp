// The values that pass between Python, the runner and snippets.
#pragma once

#include <cstdint>
#include <string>

namespace syclspec {

// `kind` is one of:
//   b, i, u, f, g   a bool, a signed, unsigned or floating-point number, or a bfloat16
//   B, I, U, F, G   an array of them
//   r               the bytes of an object
//   s               text
//   k               a kernel
//   l               local memory: the size of an element, then the extents
//   t               the values that follow are a tuple
//   x               the array that follows has this many columns
struct Value {
  char kind;
  char width;
  void *data;
  size_t bytes;
};
using Emit = void (*)(Value);
using Entry = void (*)(sycl::queue &, const Value *, Emit);

// What went wrong around a test's code, and says nothing of the implementation.
struct Trouble {
  std::string message;
};

inline bool is_array(char kind) { return kind >= 'A' && kind <= 'Z'; }

// A launch's values are its global range, its local range, its sub-group size and its arguments.
constexpr size_t first_argument = 3;

template <int D> sycl::range<D> range_of(const void *data) {
  auto at = [&](int d) -> size_t { return static_cast<const int64_t *>(data)[d]; };
  if constexpr (D == 1) return {at(0)};
  else if constexpr (D == 2) return {at(0), at(1)};
  else return {at(0), at(1), at(2)};
}
template <int D> sycl::nd_range<D> nd_range_of(const Value *values) {
  return {range_of<D>(values[0].data), range_of<D>(values[1].data)};
}

} // namespace syclspec
