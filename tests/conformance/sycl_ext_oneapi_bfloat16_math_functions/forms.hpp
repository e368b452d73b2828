// Calls a function on three elements of some arrays, in each form that its arguments can take.
#pragma once

namespace bfloat16_math {

using sycl::ext::oneapi::bfloat16;

enum Form { scalar, marray, vec, swizzle };

// An argument that stays a scalar in every form.
struct Scalar {
  const bfloat16 *values;
};

inline bfloat16 as_scalar(const bfloat16 *x, size_t n) { return x[n]; }
inline auto as_marray(const bfloat16 *x, size_t n) {
  return sycl::marray<bfloat16, 3>{x[n], x[n + 1], x[n + 2]};
}
inline auto as_vec(const bfloat16 *x, size_t n) {
  return sycl::vec<bfloat16, 3>{x[n], x[n + 1], x[n + 2]};
}
inline auto shuffled(const bfloat16 *x, size_t n) {
  return sycl::vec<bfloat16, 4>{x[n + 2], x[n], x[n], x[n + 1]};
}
template <typename Vec> auto restored(const Vec &v) { return v.template swizzle<1, 3, 0>(); }

inline bfloat16 as_marray(Scalar y, size_t n) { return y.values[n]; }
inline bfloat16 as_vec(Scalar y, size_t n) { return y.values[n]; }
inline bfloat16 shuffled(Scalar y, size_t n) { return y.values[n]; }
inline bfloat16 restored(bfloat16 y) { return y; }

template <typename Specified, typename Out, typename Result>
bool store(Out *out, const Result &result) {
  for (int lane = 0; lane < 3; ++lane) out[lane] = result[lane];
  return std::is_same_v<Result, Specified>;
}

// Gives whether the result had the type that the spec names. `Out` is int16_t for a predicate.
template <typename Function, typename Out, typename... In>
bool apply(Function function, int form, size_t n, Out *out, In... in) {
  using Element = std::conditional_t<std::is_same_v<Out, bfloat16>, bfloat16, bool>;
  if (form == marray) return store<sycl::marray<Element, 3>>(out + n, function(as_marray(in, n)...));
  if (form == vec) return store<sycl::vec<Out, 3>>(out + n, function(as_vec(in, n)...));
  if (form == swizzle) return store<sycl::vec<Out, 3>>(out + n, function(restored(shuffled(in, n))...));
  if constexpr ((std::is_pointer_v<In> && ...)) {
    for (size_t at = n; at < n + 3; ++at) out[at] = function(as_scalar(in, at)...);
    return std::is_same_v<decltype(function(as_scalar(in, n)...)), Element>;
  }
  return false;
}

} // namespace bfloat16_math
