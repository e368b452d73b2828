// What the compile-time checks need. Nothing here is ever run.
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace syclspec_probe {

// An expression of exactly this type and value category.
template <typename T> T make() noexcept;

// A swizzle cannot be moved either, but is made in the very place to which it is passed.
template <typename T, typename = void> inline constexpr bool is_swizzle = false;
template <typename T>
inline constexpr bool is_swizzle<T, decltype(void(make<T &>().template swizzle<0>()))> = true;

// The two ways to pass an argument for a parameter of type T: a named one and a temporary.
template <typename T> struct argument {
  using value = std::decay_t<T>;
  // What can be neither copied nor moved, such as a handler, can be passed only by reference.
  using temporary =
      std::conditional_t<std::is_move_constructible_v<value> || is_swizzle<value>, value, value &>;
  using named = std::conditional_t<std::is_copy_constructible_v<value>, const value &, temporary>;
};
template <typename T> struct argument<T &> {
  using named = T &;
  using temporary = std::conditional_t<std::is_const_v<T> && !std::is_volatile_v<T>, T &&, T &>;
};
template <typename T> struct argument<T &&> {
  using named = T &&;
  using temporary = T &&;
};
template <typename T> using named = typename argument<T>::named;
template <typename T> using temporary = typename argument<T>::temporary;

template <typename A, typename B>
inline constexpr bool same = std::is_same_v<std::remove_cv_t<A>, std::remove_cv_t<B>>;
// A spec may leave an array's bound to its initialiser.
template <typename A, std::size_t N, typename B> inline constexpr bool same<A[N], B[]> = same<A, B>;

template <typename R, typename... A> R result_of(R (*)(A...));

// T, made to depend on a template parameter, so that a use of it may fail softly.
template <typename, typename T> struct delay { using type = T; };
template <typename Z, typename T> using delayed = typename delay<Z, T>::type;

template <template <typename> class Use, typename = void> inline constexpr bool compiles = false;
template <template <typename> class Use>
inline constexpr bool compiles<Use, std::void_t<Use<void>>> = true;

// Whether a condition can be evaluated, and is false.
template <template <typename> class Condition, typename = void> inline constexpr bool refuted = false;
template <template <typename> class Condition>
inline constexpr bool refuted<Condition, std::void_t<Condition<void>>> = !Condition<void>::value;

template <typename T> void take(T) noexcept;

template <typename T, typename U, typename = void> inline constexpr bool comparable = false;
template <typename T, typename U>
inline constexpr bool comparable<T, U, decltype(void(make<const T &>() == make<const U &>()))> = true;

// Whether a constant has the value that a spec states, as far as it can be compared.
template <typename T, typename U> constexpr bool holds(const T &actual, const U &stated) {
  constexpr bool is_text = std::is_convertible_v<T, const char *> && std::is_same_v<U, const char *>;
  if constexpr (std::is_enum_v<T> && std::is_integral_v<U>)
    return static_cast<U>(actual) == stated && actual == static_cast<T>(stated);
  else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
    return actual == static_cast<T>(stated);
  else if constexpr (is_text) {
    std::size_t at = 0;
    while (stated[at] && actual[at] == stated[at]) ++at;
    return actual[at] == stated[at];
  } else if constexpr (comparable<T, U> && !std::is_array_v<T>)
    return bool(actual == stated);
  else
    return true;
}

// Of a trait, which derives from a constant, only the value matters.
template <typename T, T Value> std::true_type is_constant(const std::integral_constant<T, Value> *);
std::false_type is_constant(...);
template <typename Derived, typename Base> constexpr bool derives() {
  if constexpr (decltype(is_constant(make<Base *>()))::value)
    return Derived::value == Base::value;
  else
    return std::is_convertible_v<Derived *, Base *>;
}

// Sample template arguments.
struct kernel_name;
struct callable {
  template <typename... Arguments> void operator()(Arguments &&...) const {}
};
struct unary_operation {
  template <typename T> T operator()(T x) const { return x; }
};
struct predicate {
  template <typename... Arguments> bool operator()(const Arguments &...) const { return true; }
};
struct selector {
  template <typename Device> int operator()(const Device &) const { return 0; }
};
struct plain {
  int value;
};
inline void function() {}
template <typename...> struct any_template {};
template <typename> struct unary_template {};
template <template <typename...> class C, typename T, typename... Rest> T first_of(C<T, Rest...> *);
template <typename T> using first_argument = decltype(first_of(make<T *>()));

} // namespace syclspec_probe
