// Calls a function on three elements of some arrays, in each form that its arguments can take.
#pragma once

namespace bfloat16_math {

using sycl::ext::oneapi::bfloat16;

enum Form { scalar, marray, vec, swizzle };

// An argument that stays a scalar in every form.
struct Scalar {
  const bfloat16 *values;
};

inline auto as_marray(const bfloat16 *x, size_t n) {
  return sycl::marray<bfloat16, 3>{x[n], x[n + 1], x[n + 2]};
}
inline auto as_vec(const bfloat16 *x, size_t n) {
  return sycl::vec<bfloat16, 3>{x[n], x[n + 1], x[n + 2]};
}
inline auto shuffled(const bfloat16 *x, size_t n) {
  return sycl::vec<bfloat16, 4>{x[n + 2], x[n], x[n], x[n + 1]};
}

inline bfloat16 as_marray(Scalar y, size_t n) { return y.values[n]; }
inline bfloat16 as_vec(Scalar y, size_t n) { return y.values[n]; }
inline bfloat16 shuffled(Scalar y, size_t n) { return y.values[n]; }

// A swizzle cannot be copied, so each argument is made in the call itself, by `get`.
template <typename T> struct Given {
  T value;
  T get() const { return value; }
};
template <typename T> Given(T) -> Given<T>;

template <typename T> struct Swizzled {
  T value;
  auto get() const {
    if constexpr (std::is_same_v<T, bfloat16>) return value;
    else return value.template swizzle<1, 3, 0>();
  }
};
template <typename T> Swizzled(T) -> Swizzled<T>;

template <typename Specified, typename Out, typename Result>
bool store(Out *out, const Result &result) {
  for (int lane = 0; lane < 3; ++lane) out[lane] = result[lane];
  return std::is_same_v<Result, Specified>;
}

// Gives whether the result had the type that the spec names. `Out` is int16_t for a predicate.
template <typename Function, typename Out, typename... In>
bool apply(Function function, int form, size_t n, Out *out, In... in) {
  using Element = std::conditional_t<std::is_same_v<Out, bfloat16>, bfloat16, bool>;
  if (form == marray)
    return store<sycl::marray<Element, 3>>(out + n, function(Given{as_marray(in, n)}...));
  if (form == vec) return store<sycl::vec<Out, 3>>(out + n, function(Given{as_vec(in, n)}...));
  if (form == swizzle)
    return store<sycl::vec<Out, 3>>(out + n, function(Swizzled{shuffled(in, n)}...));
  if constexpr ((std::is_pointer_v<In> && ...)) {
    for (size_t at = n; at < n + 3; ++at) out[at] = function(Given{in[at]}...);
    return std::is_same_v<decltype(function(Given{*in}...)), Element>;
  }
  return false;
}

} // namespace bfloat16_math
