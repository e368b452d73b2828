// The synopsis has the functions in `experimental`, and DPC++ in `experimental::native`. `validate`
// reports that. The values are checked wherever the functions are.
#pragma once

namespace sycl::ext::oneapi::experimental {
namespace native {}
} // namespace sycl::ext::oneapi::experimental

namespace native_math {

using namespace sycl::ext::oneapi::experimental;
using namespace sycl::ext::oneapi::experimental::native;

// The parentheses keep argument-dependent lookup from finding core SYCL's functions.
template <typename T> T exp2_of(T x) { return (native_math::exp2)(x); }
template <typename T> T tanh_of(T x) { return (native_math::tanh)(x); }

} // namespace native_math
