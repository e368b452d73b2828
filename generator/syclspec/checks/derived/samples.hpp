
// Types on the boundaries of the usual constraints. sample_types.py says what each of them is.
// All of <iterator> would take longer to parse than the checks do.
#if __has_include(<bits/stl_iterator_base_types.h>)
#include <bits/stl_iterator_base_types.h>
#else
#include <iterator>
#endif

namespace syclspec_probe {

enum class enumeration { value };

struct large {
  char bytes[1024];
};

// Each of these converts to and from a number, and lacks one thing that a number has. All but
// the last are as large as an `int`, so that a condition on sizes does not hide that one thing.
struct copied_by_code {
  copied_by_code() = default;
  copied_by_code(int) {}
  copied_by_code(const copied_by_code &) {}
  copied_by_code &operator=(const copied_by_code &) { return *this; }
  operator int() const { return 0; }
  int value;
};
struct without_default {
  without_default(int) {}
  operator int() const { return 0; }
  int value;
};
struct constructed_by_code {
  constructed_by_code() {}
  constructed_by_code(int) {}
  operator int() const { return 0; }
  int value;
};
struct destroyed_by_code {
  destroyed_by_code() = default;
  destroyed_by_code(int) {}
  ~destroyed_by_code() {}
  operator int() const { return 0; }
  int value;
};
struct move_only {
  move_only() = default;
  move_only(int) {}
  move_only(move_only &&) = default;
  move_only &operator=(move_only &&) = default;
  operator int() const { return 0; }
  int value;
};
struct mixed_access {
  mixed_access() = default;
  mixed_access(int) {}
  operator int() const { return shown + hidden; }
  int shown;

private:
  int hidden;
};

struct forward_iterator {
  using iterator_category = std::forward_iterator_tag;
  using value_type = int;
  using difference_type = std::ptrdiff_t;
  using pointer = int *;
  using reference = int &;
  int *at;
  int &operator*() const { return *at; }
  forward_iterator &operator++() { return ++at, *this; }
  forward_iterator operator++(int) { return {at++}; }
  bool operator==(const forward_iterator &other) const { return at == other.at; }
  bool operator!=(const forward_iterator &other) const { return at != other.at; }
};
struct random_access_iterator : forward_iterator {
  using iterator_category = std::random_access_iterator_tag;
  using self = random_access_iterator;
  int &operator[](difference_type n) const { return at[n]; }
  self &operator++() { return *this += 1; }
  self &operator--() { return *this -= 1; }
  self operator++(int) { return {{at++}}; }
  self operator--(int) { return {{at--}}; }
  self &operator+=(difference_type n) { return at += n, *this; }
  self &operator-=(difference_type n) { return at -= n, *this; }
  friend self operator+(self it, difference_type n) { return it += n; }
  friend self operator+(difference_type n, self it) { return it += n; }
  friend self operator-(self it, difference_type n) { return it -= n; }
  friend difference_type operator-(self a, self b) { return a.at - b.at; }
  friend bool operator<(self a, self b) { return a.at < b.at; }
  friend bool operator>(self a, self b) { return a.at > b.at; }
  friend bool operator<=(self a, self b) { return a.at <= b.at; }
  friend bool operator>=(self a, self b) { return a.at >= b.at; }
};

// The swizzle of all of a vector's elements.
template <typename V, int... Indices>
auto swizzle_all(std::integer_sequence<int, Indices...>) -> decltype(make<V &>().template swizzle<Indices...>());
template <typename V>
using swizzle_of = decltype(swizzle_all<V>(std::make_integer_sequence<int, int(V::size())>()));

// An object for a parameter such as `auto& SpecName`.
template <typename T> inline constexpr T constant_object{};

// What a user might specialise a trait for.
template <unsigned, bool> struct users_type {};

// What is no T, but converts to one. Argument-dependent lookup sees T's friends through it.
template <typename T> struct converts_to {
  operator const T &() const;
};

// A constant to call a constexpr function with.
template <typename T, int Number> constexpr std::decay_t<T> constant() {
  using value = std::decay_t<T>;
  static_assert(!std::is_pointer_v<value>);
  constexpr bool is_default = Number == 0 && std::is_default_constructible_v<value>;
  if constexpr (std::is_enum_v<value> || (std::is_constructible_v<value, int> && !is_default))
    return static_cast<value>(Number);
  else
    return value{};
}
template <typename T>
using lvalue_or_moved = std::conditional_t<std::is_lvalue_reference_v<T>, T, std::decay_t<T> &&>;

} // namespace syclspec_probe
