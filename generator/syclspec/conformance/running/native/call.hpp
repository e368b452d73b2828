// How the runner hands arguments to a host snippet, and takes its result back.
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace syclspec {

// `kind` is b, i, u or f for a number, the same in upper case for an array of
// them, s for text, k for a kernel, and t to say that a tuple follows.
struct Value {
  char kind;
  char width;
  void *data;
  size_t bytes;
};
using Emit = void (*)(Value);
using Entry = void (*)(sycl::queue &, const Value *, Emit);

template <typename T> struct Argument {
  static T from(const Value &value) {
    if (value.kind == 'f') return static_cast<T>(*static_cast<double *>(value.data));
    if (value.kind == 'u') return static_cast<T>(*static_cast<uint64_t *>(value.data));
    return static_cast<T>(*static_cast<int64_t *>(value.data));
  }
};
template <typename T> struct Argument<T *> {
  static T *from(const Value &value) { return static_cast<T *>(value.data); }
};
template <typename T> struct Argument<sycl::span<T>> {
  static sycl::span<T> from(const Value &value) {
    return {static_cast<T *>(value.data), value.bytes / sizeof(T)};
  }
};
template <typename T> struct Argument<std::vector<T>> {
  static std::vector<T> from(const Value &value) {
    auto first = static_cast<T *>(value.data);
    return std::vector<T>(first, first + value.bytes / sizeof(T));
  }
};
template <> struct Argument<std::string> {
  static std::string from(const Value &value) {
    return {static_cast<char *>(value.data), value.bytes};
  }
};
template <> struct Argument<sycl::kernel> {
  static sycl::kernel from(const Value &value) { return *static_cast<sycl::kernel *>(value.data); }
};

template <typename T> constexpr char kind_of() {
  static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>,
                "a snippet returns numbers, std::string, std::vector of numbers, or a tuple");
  if constexpr (std::is_enum_v<T>) return kind_of<std::underlying_type_t<T>>();
  if (std::is_same_v<T, bool>) return 'b';
  return std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
}

template <typename T> void give(Emit emit, T number) {
  emit({kind_of<T>(), sizeof(T), &number, sizeof(T)});
}
inline void give(Emit emit, std::string text) { emit({'s', 1, text.data(), text.size()}); }
inline void give(Emit emit, const char *text) { give(emit, std::string(text)); }
template <typename T> void give(Emit emit, std::vector<T> array) {
  constexpr char kind = kind_of<T>() - 'a' + 'A';
  if constexpr (std::is_same_v<T, bool>) {
    std::string bytes(array.begin(), array.end());
    emit({kind, 1, bytes.data(), bytes.size()});
  } else {
    emit({kind, sizeof(T), array.data(), array.size() * sizeof(T)});
  }
}
template <typename... T> void give(Emit emit, std::tuple<T...> tuple) {
  emit({'t', 0, nullptr, 0});
  std::apply([&](auto &...each) { (give(emit, each), ...); }, tuple);
}
template <typename A, typename B> void give(Emit emit, std::pair<A, B> pair) {
  give(emit, std::tuple<A, B>(pair));
}

template <typename R, typename... P, size_t... I>
void call(R (*body)(sycl::queue &, P...), sycl::queue &q, const Value *values, Emit emit,
          std::index_sequence<I...>) {
  // Named temporaries, so that a parameter may be any kind of reference.
  [&](auto... arguments) {
    if constexpr (std::is_void_v<R>) body(q, arguments...);
    else give(emit, body(q, arguments...));
  }(Argument<std::decay_t<P>>::from(values[I])...);
}
template <typename R, typename... P>
void call(R (*body)(sycl::queue &, P...), sycl::queue &q, const Value *values, Emit emit) {
  call(body, q, values, emit, std::index_sequence_for<P...>{});
}

// An argument for a call that is linked, but never made.
template <typename T>
std::conditional_t<std::is_move_constructible_v<T>, T &&, T &> never_made() { throw 0; }

} // namespace syclspec
