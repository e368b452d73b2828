// How values cross between C++ and Python; wire.py is the other side. A number, a count and an
// address each take eight bytes.
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

namespace syclspec_wire {

enum class Status : std::uint64_t { returned, sycl_exception, other_exception, not_available };

struct NotAvailable {
  std::string what;
};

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
  std::string bytes;
  template <class T> void put(T value) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  }
  // Python owns the object from here on.
  template <class T> void hand_over(T *object) {
    put(object);
    put(+[](void *address) { delete static_cast<T *>(address); });
  }
};

// Objects cross by address.
template <class T, class = void> struct Wire {
  static T &read(Request &request) { return *request.take<T *>(); }
  static void write(Reply &reply, T value) { reply.hand_over(new T(std::move(value))); }
};

template <class T> struct Wire<T, std::enable_if_t<std::is_arithmetic_v<T>>> {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, std::uint64_t>;
  static T read(Request &request) { return static_cast<T>(request.take<Wide>()); }
  static void write(Reply &reply, T value) { reply.put(static_cast<Wide>(value)); }
};

template <class T> struct Wire<T *> {
  static T *read(Request &request) { return request.take<T *>(); }
  static void write(Reply &reply, T *value) { reply.put(value); }
};

// dpctl does not give out a platform's address, so a platform crosses as one of its devices.
template <> struct Wire<sycl::platform> {
  static sycl::platform read(Request &request) {
    return Wire<sycl::device>::read(request).get_platform();
  }
  static void write(Reply &reply, const sycl::platform &value) {
    Wire<sycl::device>::write(reply, value.get_devices().at(0));
  }
};

template <> struct Wire<std::string> {
  static std::string read(Request &request) {
    auto size = request.take<std::uint64_t>();
    request.next += size;
    return {request.next - size, size};
  }
  static void write(Reply &reply, const std::string &value) {
    reply.put<std::uint64_t>(value.size());
    reply.bytes += value;
  }
};

template <class T> struct Wire<std::optional<T>> {
  static std::optional<T> read(Request &request) {
    return Wire<bool>::read(request) ? std::optional<T>(Wire<T>::read(request)) : std::nullopt;
  }
  static void write(Reply &reply, const std::optional<T> &value) {
    Wire<bool>::write(reply, value.has_value());
    if (value) Wire<T>::write(reply, *value);
  }
};

template <class T> struct Wire<std::vector<T>> {
  static std::vector<T> read(Request &request) {
    std::vector<T> values;
    for (auto left = request.take<std::uint64_t>(); left; --left)
      values.push_back(Wire<T>::read(request));
    return values;
  }
  static void write(Reply &reply, const std::vector<T> &values) {
    reply.put<std::uint64_t>(values.size());
    for (const T &value : values) Wire<T>::write(reply, value);
  }
};

template <class Whole, class T, std::size_t N, class = std::make_index_sequence<N>> struct Fixed;
template <class Whole, class T, std::size_t N, std::size_t... I>
struct Fixed<Whole, T, N, std::index_sequence<I...>> {
  static Whole read(Request &request) { return Whole{(void(I), Wire<T>::read(request))...}; }
  static void write(Reply &reply, const Whole &values) { (Wire<T>::write(reply, values[I]), ...); }
};
template <class T, std::size_t N> struct Wire<std::array<T, N>> : Fixed<std::array<T, N>, T, N> {};
template <int N> struct Wire<sycl::range<N>> : Fixed<sycl::range<N>, std::size_t, N> {};
template <int N> struct Wire<sycl::id<N>> : Fixed<sycl::id<N>, std::size_t, N> {};

// An enumerator crosses as its place in a list of names: its value is often the implementation's
// to choose, and one that the implementation lacks must not break the others.
template <class E> struct Enumerator {
  const char *name;
  std::optional<E> value;
};
template <class E> std::vector<Enumerator<E>> enumerators();

template <class E, class Get> Enumerator<E> enumerator(const char *name, Get get) {
  if constexpr (std::is_invocable_v<Get, E>) return {name, get(E{})};
  return {name, std::nullopt};
}
#define SYCLSPEC_ENUMERATOR(E, name)                                                               \
  enumerator<E>(#name, [](auto e) -> decltype(decltype(e)::name) { return decltype(e)::name; })

template <class E> struct Wire<E, std::enable_if_t<std::is_enum_v<E>>> {
  static E read(Request &request) {
    auto chosen = enumerators<E>().at(request.take<std::uint64_t>());
    if (!chosen.value) throw NotAvailable{std::string("it has no enumerator ") + chosen.name};
    return *chosen.value;
  }
  static void write(Reply &reply, E value) {
    auto all = enumerators<E>();
    for (std::uint64_t place = 0; place < all.size(); ++place)
      if (all[place].value == value) return reply.put(place);
    throw NotAvailable{"it gave the enumerator " + std::to_string(static_cast<long long>(value)) +
                       ", which the spec does not list"};
  }
};

inline std::string code_name(const std::error_code &code) {
#define SYCLSPEC_ERRC(name) if (code == sycl::errc::name) return #name;
  SYCLSPEC_ERRC(success) SYCLSPEC_ERRC(runtime) SYCLSPEC_ERRC(kernel) SYCLSPEC_ERRC(accessor)
  SYCLSPEC_ERRC(nd_range) SYCLSPEC_ERRC(event) SYCLSPEC_ERRC(kernel_argument) SYCLSPEC_ERRC(build)
  SYCLSPEC_ERRC(invalid) SYCLSPEC_ERRC(memory_allocation) SYCLSPEC_ERRC(platform)
  SYCLSPEC_ERRC(profiling) SYCLSPEC_ERRC(feature_not_supported) SYCLSPEC_ERRC(kernel_not_supported)
  SYCLSPEC_ERRC(backend_mismatch)
  return std::string(code.category().name()) + ":" + std::to_string(code.value());
}

using Receiver = void (*)(const char *bytes, std::size_t size);

inline void answer(const char *bytes, Receiver receive, void (*call)(Request &, Reply &)) {
  Request request{bytes};
  Reply reply;
  auto fail = [&](Status status, const std::string &message) {
    reply.bytes.clear();
    reply.put(status);
    Wire<std::string>::write(reply, message);
  };
  try {
    reply.put(Status::returned);
    call(request, reply);
  } catch (const sycl::exception &error) {
    fail(Status::sycl_exception, error.what());
    Wire<std::string>::write(reply, code_name(error.code()));
  } catch (const NotAvailable &error) {
    fail(Status::not_available, error.what);
  } catch (const std::exception &error) {
    fail(Status::other_exception, error.what());
  } catch (...) {
    fail(Status::other_exception, "The call threw something that is not a std::exception.");
  }
  receive(reply.bytes.data(), reply.bytes.size());
}

} // namespace syclspec_wire
