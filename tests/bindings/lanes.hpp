// An implementation of the made-up extension in these tests. It lacks `absent`, the definition
// of `unlinked` and `mode::newer`, and numbers its enumerators in its own way.
#include <numeric>

#define SYCL_EXT_ACME_LANES 2

namespace sycl::ext::acme {

enum class mode { None = 40, fast = 30, secret = 20 };

inline int live_counters = 0;

class counter {
public:
  explicit counter(int start) : count(start) { ++live_counters; }
  counter(const counter &other) : counter(other.count) {}
  ~counter() { --live_counters; }
  int add(int step) { return count += step; }
  static int alive() { return live_counters; }
  counter &operator+=(int step) { return count += step, *this; }
  friend bool operator==(const counter &a, const counter &b) { return a.count == b.count; }
  friend counter operator+(const counter &a, const counter &b) { return counter(a.count + b.count); }
  int count;
};

inline mode flip(mode m) { return m == mode::None ? mode::fast : mode::None; }
inline mode unlisted() { return mode::secret; }
inline std::string kind(bool) { return "bool"; }
inline std::string kind(int) { return "int"; }
inline std::string kind(double) { return "double"; }
inline std::string kind(const device &) { return "device"; }
inline std::int64_t scale(std::int8_t value, std::int64_t lambda) { return value * lambda; }
inline std::uint64_t same(std::uint64_t value) { return value; }
inline float half_of(float value) { return value / 2; }
inline std::string shout(const std::string &text) { return text + "!"; }
inline std::optional<int> first(const std::vector<int> &values) {
  return values.empty() ? std::nullopt : std::optional(values[0]);
}
inline std::array<unsigned char, 2> swapped(std::array<unsigned char, 2> a) { return {a[1], a[0]}; }
inline range<2> doubled(range<2> r) { return r * 2; }
template <int N> range<N> grown(range<N> r) { return r + 1; }
inline int padded(int width = 6 * 7) { return width; }
inline int read_byte(const void *address) { return *static_cast<const unsigned char *>(address); }
inline queue queue_on(const context &c, const device &d) { return queue(c, d); }
inline platform platform_of(const queue &q) { return q.get_device().get_platform(); }
inline std::vector<device> devices_of(const platform &p) { return p.get_devices(); }
inline context context_of(const queue &q) { return q.get_context(); }
inline event after(queue &q, const std::vector<event> &all) { return q.ext_oneapi_submit_barrier(all); }
inline void refuse(bool by_sycl) {
  if (by_sycl) throw exception(make_error_code(errc::invalid), "no lanes");
  throw std::logic_error("no logic");
}
int unlinked();

inline void negate(float *values, size_t count) {
  for (size_t n = 0; n < count; ++n) values[n] = -values[n];
}
inline int first_int(const int *values) { return *values; }
inline void split(int value, int &tens) { tens = value / 10; }
inline half halved(half value) { return value / 2; }
inline oneapi::bfloat16 tripled(oneapi::bfloat16 value) { return value * 3; }
inline vec<float, 3> reversed(vec<float, 3> v) { return {v[2], v[1], v[0]}; }
template <typename T> T total(const T *values, size_t count) {
  return std::accumulate(values, values + count, T());
}
template <typename T> size_t size_of() { return sizeof(T); }
template <typename T, size_t N> marray<T, N> squared(marray<T, N> values) { return values * values; }

// A command that ends only once the gate is opened.
inline std::atomic<bool> is_open = false;
inline void set_gate(bool open) { is_open = open; }
inline event store_later(queue &q, int *target) {
  return q.submit([&](handler &h) {
    h.host_task([=] {
      while (!is_open) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      *target = 7;
    });
  });
}
inline void store_unseen(queue &q, int *target) { store_later(q, target); }

namespace syclex = oneapi::experimental;
struct stride : syclex::detail::run_time_property_key<stride, syclex::detail::PropKind(1 << 30)> {
  stride(int value) : value(value) {}
  int value;
};
struct wide_key : syclex::detail::compile_time_property_key<syclex::detail::PropKind(1 << 29)> {
  using value_t = syclex::property_value<wide_key>;
};
inline constexpr wide_key::value_t wide;
template <typename Properties> int span_of(int count, Properties properties) {
  if constexpr (Properties::template has_property<stride>())
    count *= properties.template get_property<stride>().value;
  return Properties::template has_property<wide_key>() ? 2 * count : count;
}

} // namespace sycl::ext::acme
