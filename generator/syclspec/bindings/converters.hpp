// How values cross between C++ and Python; converters.py is the other side, and names the converter
// for each value. A number, a count and an address each take eight bytes.
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

namespace syclspec_wire {

struct Request {
  const char *next;
  template <class T> T take() {
    T value;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
  }
};

struct Reply {
  std::string &bytes;
  template <class T> void put(T value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  }
  // Python owns the object from here on.
  template <class T> void hand_over(T *object) {
    put(object);
    put(+[](void *address) { delete static_cast<T *>(address); });
  }
};

template <class T> T copy(const T &value) { return value; }
template <auto &Variable> using Constant = std::decay_t<decltype(Variable)>;
template <class...> using PropertyList = sycl::property_list;
template <class... T>
using Properties = decltype(sycl::ext::oneapi::experimental::properties{std::declval<T>()...});

template <class T> constexpr bool is_integer = std::is_integral_v<T> || std::is_enum_v<T>;

// Also an enumerator, since Python has asked for the values of those.
template <class T> struct Number {
  using type = T;
  using Wide = std::conditional_t<is_integer<T>, std::uint64_t, double>;
  using Step = std::conditional_t<std::is_class_v<T>, float, T>; // half and bfloat16
  static T read(Request &request) { return T(static_cast<Step>(request.take<Wide>())); }
  static void write(Reply &reply, T value) { reply.put(Wide(static_cast<Step>(value))); }
};

template <class T> struct Pointer {
  using type = T;
  static T read(Request &request) { return request.take<T>(); }
  static void write(Reply &reply, T value) { reply.put(value); }
};

template <class T> struct Owned {
  using type = T;
  static T &read(Request &request) { return *request.take<T *>(); }
  static void write(Reply &reply, T value) { reply.hand_over(new T(std::move(value))); }
};

// dpctl does not give out a platform's address, so a platform crosses as one of its devices.
struct Platform {
  using type = sycl::platform;
  static type read(Request &request) { return Owned<sycl::device>::read(request).get_platform(); }
  static void write(Reply &reply, const type &value) {
    Owned<sycl::device>::write(reply, value.get_devices().at(0));
  }
};

struct Text {
  using type = std::string;
  static type read(Request &request) {
    auto size = request.take<std::uint64_t>();
    request.next += size;
    return {request.next - size, size};
  }
  static void write(Reply &reply, std::string_view value) {
    reply.put<std::uint64_t>(value.size());
    reply.bytes += value;
  }
};

template <class Element> struct Optional {
  using type = std::optional<typename Element::type>;
  static type read(Request &request) {
    return Number<bool>::read(request) ? type(Element::read(request)) : std::nullopt;
  }
  static void write(Reply &reply, const type &value) {
    Number<bool>::write(reply, value.has_value());
    if (value) Element::write(reply, *value);
  }
};

template <class Element> struct Vector {
  using type = std::vector<typename Element::type>;
  static type read(Request &request) {
    type values;
    for (auto left = request.take<std::uint64_t>(); left; --left)
      values.push_back(Element::read(request));
    return values;
  }
  static void write(Reply &reply, const type &values) {
    reply.put<std::uint64_t>(values.size());
    for (const auto &value : values) Element::write(reply, value);
  }
};

// Whatever is made from its parts in braces.
template <class Whole, class... Parts> struct Braced {
  using type = Whole;
  static Whole read(Request &request) { return Whole{Parts::read(request)...}; }
  static void write(Reply &reply, const Whole &value) {
    std::size_t index = 0;
    (Parts::write(reply, value[index++]), ...);
  }
};

// A reference through which the callee writes to a Python buffer, which need not be aligned as T.
template <class T> struct Written {
  void *address;
  T value;
  static Written read(Request &request) { return Written(request.take<void *>()); }
  explicit Written(void *address) : address(address) { std::memcpy(&value, address, size()); }
  ~Written() { std::memcpy(address, &value, size()); }
  // An array of three may be padded to four.
  static constexpr std::size_t size() {
    if constexpr (std::is_arithmetic_v<T> || sizeof(T) <= 2) return sizeof(T);
    else return T::size() * sizeof(typename T::value_type);
  }
};

// A result whose type only the compiler knows: its dtype, its length (0 for a scalar), its values.
struct Described {
  template <class T> static std::string dtype() {
    if (std::is_same_v<T, bool>) return "bool";
    if (std::is_same_v<T, sycl::ext::oneapi::bfloat16>) return "bfloat16";
    const char *kind = !is_integer<T> ? "float" : std::is_signed_v<T> ? "int" : "uint";
    return kind + std::to_string(8 * sizeof(T));
  }
  template <class T, class Values> static void put(Reply &reply, Values &values, int length) {
    static_assert(std::is_arithmetic_v<T> || std::is_same_v<T, sycl::half> ||
                      std::is_same_v<T, sycl::ext::oneapi::bfloat16>,
                  "its result has no Python type");
    Text::write(reply, dtype<T>());
    reply.put<std::uint64_t>(length);
    for (int index = 0; index < std::max(length, 1); ++index) Number<T>::write(reply, values[index]);
  }
  template <class T> static void write(Reply &reply, T value) {
    T values[] = {value};
    put<T>(reply, values, 0);
  }
  template <class T, std::size_t N> static void write(Reply &reply, sycl::marray<T, N> values) {
    put<T>(reply, values, N);
  }
  template <class T, int N> static void write(Reply &reply, sycl::vec<T, N> values) {
    put<T>(reply, values, N);
  }
};

// An enumerator's value is often the implementation's to choose, and one that the implementation
// lacks must not break the others.
template <class E, class Get> void put_enumerator(Reply &reply, Get get) {
  Number<bool>::write(reply, std::is_invocable_v<Get, E>);
  if constexpr (std::is_invocable_v<Get, E>) Number<E>::write(reply, get(E{}));
}
#define SYCLSPEC_ENUMERATOR(E, name)                                                               \
  syclspec_wire::put_enumerator<E>(                                                                \
      reply, [](auto e) -> decltype(decltype(e)::name) { return decltype(e)::name; })

inline std::string code_name(const std::error_code &code) {
#define SYCLSPEC_ERRC(name) if (code == sycl::errc::name) return #name;
  SYCLSPEC_ERRCS
  return std::string(code.category().name()) + ":" + std::to_string(code.value());
}

enum Status { returned, returned_elsewhere, sycl_exception, other_exception };
constexpr std::size_t short_reply = 64;

// A short result is copied to `out`. Of any other reply, `out` gets the address and the size.
static Status answer(const char *bytes, char *out, void (*call)(Request &, Reply &)) {
  static thread_local std::string storage;
  storage.clear();
  Request request{bytes};
  Reply reply{storage};
  Status status = returned_elsewhere;
  auto fail = [&](Status how, std::string_view message) {
    status = how;
    storage.clear();
    Text::write(reply, message);
  };
  try {
    call(request, reply);
    if (storage.size() <= short_reply) {
      std::memcpy(out, storage.data(), storage.size());
      return returned;
    }
  } catch (const sycl::exception &error) {
    fail(sycl_exception, error.what());
    Text::write(reply, code_name(error.code()));
  } catch (const std::exception &error) {
    fail(other_exception, error.what());
  } catch (...) {
    fail(other_exception, "The call threw something that is not a std::exception.");
  }
  std::uint64_t place[] = {reinterpret_cast<std::uintptr_t>(storage.data()), storage.size()};
  std::memcpy(out, place, sizeof place);
  return status;
}

} // namespace syclspec_wire
