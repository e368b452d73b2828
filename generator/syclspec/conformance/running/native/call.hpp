// How the runner hands arguments to a host snippet, and takes its result back. Types are told by
// what they can do, since not every implementation has a span, a half or a bfloat16 to name.
#pragma once

#include "values.hpp"

#include <cstring>
#include <tuple>
#include <type_traits>
#include <vector>

namespace syclspec {

template <typename T, typename = void> struct Argument {
  static T from(const Value &value) {
    if (value.kind == 'r' && value.bytes != sizeof(T))
      throw Trouble{"An argument has " + std::to_string(value.bytes) + " bytes, and its type " +
                    std::to_string(sizeof(T)) + "."};
    if (value.kind == 'r' || value.kind == 'k') return *static_cast<T *>(value.data);
    if constexpr (std::is_enum_v<T> || std::is_constructible_v<T, double>) {
      using Number = std::conditional_t<std::is_class_v<T>, double, T>;
      if (value.kind == 'f') return T(Number(*static_cast<double *>(value.data)));
      if (value.kind == 'u') return T(Number(*static_cast<uint64_t *>(value.data)));
      return T(Number(*static_cast<int64_t *>(value.data)));
    }
    throw Trouble{"A parameter cannot be made from a number. Pass its bytes, as a NumPy array."};
  }
};
template <typename T> struct Argument<T *> {
  static T *from(const Value &value) { return static_cast<T *>(value.data); }
};
template <typename Span> struct Argument<Span, std::void_t<decltype(Span::extent)>> {
  using T = typename Span::element_type;
  static Span from(const Value &value) {
    return Span(static_cast<T *>(value.data), value.bytes / sizeof(T));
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

// A std::vector, a std::array, a vec or an marray.
template <typename T, typename = void> constexpr bool is_sequence = false;
template <typename T>
constexpr bool is_sequence<T, std::void_t<decltype(std::declval<T &>()[0]),
                                          decltype(std::declval<T &>().size())>> = true;

template <typename T> char kind_of() {
  if constexpr (std::is_enum_v<T>) return kind_of<std::underlying_type_t<T>>();
  else if constexpr (std::is_same_v<T, bool>) return 'b';
  else if constexpr (std::is_integral_v<T>) return std::is_signed_v<T> ? 'i' : 'u';
  else if constexpr (std::is_floating_point_v<T>) return 'f';
  else {
    static_assert(sizeof(T) == 2 && std::is_constructible_v<T, float>,
                  "a snippet returns a number, a vec, an marray, a std::vector of those, a "
                  "std::string, or a tuple");
    T one(1.0f);
    uint16_t bits;
    std::memcpy(&bits, &one, 2);
    return bits == 0x3f80 ? 'g' : 'f';
  }
}

template <typename Row> void append(std::string &bytes, Row &row) {
  for (size_t k = 0; k < row.size(); ++k) {
    typename Row::value_type element = row[k];
    bytes.append(reinterpret_cast<const char *>(&element), sizeof element);
  }
}
template <typename T> void give_array(Emit emit, void *data, size_t bytes) {
  emit({char(kind_of<T>() - 'a' + 'A'), sizeof(T), data, bytes});
}

template <typename T> void give(Emit emit, T value) {
  if constexpr (!is_sequence<T>) {
    emit({kind_of<T>(), sizeof(T), &value, sizeof(T)});
  } else if constexpr (!is_sequence<typename T::value_type>) {
    std::string bytes;
    append(bytes, value);
    give_array<typename T::value_type>(emit, bytes.data(), bytes.size());
  } else {
    using Element = typename T::value_type;
    int64_t columns = value.size() ? value[0].size() : Element().size();
    std::string bytes;
    for (Element &row : value) {
      if (row.size() != columns) throw Trouble{"The rows of the result differ in length."};
      append(bytes, row);
    }
    emit({'x', 8, &columns, 8});
    give_array<typename Element::value_type>(emit, bytes.data(), bytes.size());
  }
}
inline void give(Emit emit, std::string text) { emit({'s', 1, text.data(), text.size()}); }
inline void give(Emit emit, const char *text) { give(emit, std::string(text)); }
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
