// What the run-time checks need: generated inputs, and a log of what a call gave.
// It follows <sycl/sycl.hpp>, and uses only core SYCL.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace syclspec_trial {

// A work-item's log has room for this many notes. Each is two words: its kind and label; its bits.
constexpr unsigned notes = 32;
constexpr std::size_t block = 4096; // bytes for each pointer
// An input's label is its place among the variables.
constexpr unsigned returned = 64, afterwards = 128;

#define SYCLSPEC_DETECT(name, ...)                                                                 \
  template <typename T, typename = void> constexpr bool name = false;                              \
  template <typename T> constexpr bool name<T, std::void_t<decltype(__VA_ARGS__)>> = true;
SYCLSPEC_DETECT(is_sequence, std::declval<const T &>()[0], std::declval<const T &>().size())
SYCLSPEC_DETECT(is_accessor, std::declval<const T &>().get_range())
SYCLSPEC_DETECT(is_group, std::declval<const T &>().get_group_linear_id(),
                std::declval<const T &>().get_local_linear_id())
SYCLSPEC_DETECT(is_optional, std::declval<const T &>().has_value())
SYCLSPEC_DETECT(is_complex, std::declval<const T &>().imag())
SYCLSPEC_DETECT(is_multi_ptr, T::address_space, std::declval<const T &>().get())
#undef SYCLSPEC_DETECT
template <typename> constexpr int dimensions_of = 0;
template <int D> constexpr int dimensions_of<sycl::id<D>> = D;
template <int D> constexpr int dimensions_of<sycl::range<D>> = D;
template <typename T> constexpr bool is_short_float() {
  if constexpr (!std::is_class_v<T>) return false;
  else return sizeof(T) == 2 && std::is_convertible_v<float, T> && std::is_convertible_v<T, float>;
}

// One call of one work-item, or of the host.
struct trial {
  bool specified;        // run the spec's code, in place of the implementation's function
  unsigned round, item;  // the inputs depend on these alone
  std::uint64_t *log;
  unsigned char *blocks; // this round's memory
  std::size_t bytes;
  std::size_t slice = 0; // keeps the pointers of sub-groups apart
  const sycl::queue *home = nullptr;
  unsigned noted = 0, drawn = 0, data = 0, pointers = 0;

  unsigned draw(unsigned range, bool uniform = true) {
    unsigned bits = (round * 64 + (uniform ? 0 : item)) * 2654435761u + ++drawn * 40503u;
    bits = (bits ^ (bits >> 15)) * 2246822519u;
    return (bits ^ (bits >> 13)) % range;
  }
  template <typename T> T count() { return T(1 + draw(8)); }
  template <typename T> T pitch() { return T(8 + draw(8)); }

  // Only the first number may be zero or a negative integer, since a later one may be a divisor or
  // a shift. In round 0 they are all equal.
  template <typename T> T number(bool uniform = false) {
    if constexpr (is_sequence<T>) {
      T all{};
      for (unsigned k = 0; k < all.size(); ++k) all[k] = number<typename T::value_type>(uniform);
      return all;
    } else if constexpr (std::is_same_v<T, bool>) {
      return draw(2, uniform);
    } else {
      bool is_first = !data++, is_negative = draw(3, uniform) == 0;
      int size = round == 0 ? 3 : round == 1 && is_first ? 0 : 1 + draw(24, uniform);
      if constexpr (std::is_integral_v<T>)
        return T(round && is_negative && is_first && std::is_signed_v<T> ? -size : size);
      else return T((round && is_negative ? -size : size) * 0.25f);
    }
  }
  template <typename T> T *memory() {
    char kind = std::is_same_v<T, float> ? 'f' : std::is_same_v<T, double> ? 'd' : 'u';
    note('m', pointers, kind);
    return static_cast<T *>(static_cast<void *>(blocks + block * pointers++ + slice));
  }

  void note(char kind, unsigned label, std::uint64_t bits) {
    if (noted == notes) return;
    log[2 * noted] = label << 8 | kind;
    log[2 * noted++ + 1] = bits;
  }
  void calling() { note('c', 0, 0); }

  // Notes what can be compared between two runs. Of any other type it notes nothing.
  template <typename T> void see(unsigned label, const T &value) {
    if constexpr (std::is_same_v<T, bool>) note('b', label, value);
    else if constexpr (std::is_enum_v<T>) note('i', label, static_cast<std::int64_t>(value));
    else if constexpr (std::is_integral_v<T>) note(std::is_signed_v<T> ? 'i' : 'u', label, value);
    else if constexpr (std::is_same_v<T, double>) note('d', label, bits_of<std::uint64_t>(value));
    else if constexpr (std::is_same_v<T, float>) note('f', label, bits_of<std::uint32_t>(value));
    else if constexpr (is_short_float<T>()) note('h', label, bits_of<std::uint32_t>(float(value)));
    else if constexpr (std::is_pointer_v<T>) see_address(label, std::uintptr_t((const void *)value));
    else if constexpr (is_multi_ptr<T>) see(label, value.get());
    else if constexpr (std::is_same_v<T, sycl::queue>) note('s', label, value == *home);
    else if constexpr (std::is_same_v<T, sycl::device>) note('s', label, value == home->get_device());
    else if constexpr (std::is_same_v<T, sycl::context>) note('s', label, value == home->get_context());
    else if constexpr (dimensions_of<T> > 0)
      for (int d = 0; d < dimensions_of<T>; ++d) see(label, value[d]);
    else if constexpr (is_group<T>)
      see(label, value.get_group_linear_id()), see(label, value.get_local_linear_id());
    else if constexpr (is_complex<T>) see(label, value.real()), see(label, value.imag());
    else if constexpr (is_optional<T>) {
      see(label, value.has_value());
      if (value.has_value()) see(label, *value);
    } else if constexpr (is_sequence<T> && !is_accessor<T>) see_elements(label, value);
  }

  // Runs `call`, and notes its result. A reference is noted with the variable that it refers to.
  template <typename Call, typename... T> void result(Call call, const T &...variables) {
    using Result = decltype(call());
    if constexpr (std::is_void_v<Result>) {
      call();
    } else {
      Result value = call();
      if constexpr (std::is_lvalue_reference_v<Result>) {
        const void *addresses[] = {std::addressof(variables)..., std::addressof(value)};
        unsigned place = 0;
        while (addresses[place] != addresses[sizeof...(T)]) ++place;
        note('r', returned, place);
      }
      see(returned, value);
    }
  }

  // Notes whether a value, or each of its dimensions, is within a bound.
  template <typename T, typename Bound> void bounded(const T &value, Bound holds) {
    see(returned, value);
    if constexpr (dimensions_of<T> == 0) note('k', 0, holds(value));
    else for (int d = 0; d < dimensions_of<T>; ++d) note('k', 0, holds(value[d]));
  }

private:
  template <typename Bits, typename T> static Bits bits_of(T value) {
    return __builtin_bit_cast(Bits, value);
  }
  void see_address(unsigned label, std::uintptr_t address) {
    std::uintptr_t offset = address - std::uintptr_t(blocks);
    if (address && offset <= bytes) note('p', label, offset);
    else note('n', label, address != 0);
  }
  template <typename T> void see_elements(unsigned label, const T &all) {
    std::size_t size = all.size();
    if constexpr (std::is_integral_v<std::decay_t<decltype(all[0])>>) {
      if (size > 4) { // too many to note one by one; a mask's bits come out as they are
        std::uint64_t digest = 0, base = std::is_same_v<decltype(all[0]), bool> ? 2 : 1000003;
        for (std::size_t k = size; k--;) digest = digest * base + all[k];
        return note('x', label, digest);
      }
    }
    if (size == 0 || size > 4) note('z', label, size);
    for (std::size_t k = 0; k < size && k < 4; ++k) see(label, all[k]);
  }
};

// Each work-group is one round.
template <int D>
trial in_kernel(sycl::nd_item<D> item, bool specified, std::uint64_t *log, unsigned char *memory,
                std::size_t bytes) {
  std::size_t round = item.get_group_linear_id(), id = item.get_local_linear_id();
  std::size_t place = round * item.get_local_range().size() + id;
  return {specified, unsigned(round), unsigned(id), log + 2 * notes * place, memory + round * bytes,
          bytes};
}

inline const char *name_of(const std::error_code &code) {
#define SYCLSPEC_NAME(name) if (code == sycl::errc::name) return #name;
  SYCLSPEC_NAME(runtime) SYCLSPEC_NAME(kernel) SYCLSPEC_NAME(accessor) SYCLSPEC_NAME(nd_range)
  SYCLSPEC_NAME(event) SYCLSPEC_NAME(kernel_argument) SYCLSPEC_NAME(build) SYCLSPEC_NAME(invalid)
  SYCLSPEC_NAME(memory_allocation) SYCLSPEC_NAME(platform) SYCLSPEC_NAME(profiling)
  SYCLSPEC_NAME(feature_not_supported) SYCLSPEC_NAME(kernel_not_supported)
  SYCLSPEC_NAME(backend_mismatch)
#undef SYCLSPEC_NAME
  return "unnamed";
}

struct host_trial : trial {
  const sycl::kernel *kernel;
  std::vector<sycl::queue> queues; // all that commands may have gone to
  std::vector<std::pair<std::error_code, const char *>> codes; // an extension's own
  std::string tolerated; // the errc values that another clause may allow, between spaces

  template <typename Body> void submit(Body body) {
    submit([](void *body, sycl::handler &cgh) { (*static_cast<Body *>(body))(cgh); }, &body);
  }
  template <typename... Properties>
  sycl::queue queue(const sycl::context &context, const sycl::device &device, Properties... all) {
    return queues.emplace_back(context, device, sycl::property_list{all...});
  }
  // The event of a command that takes its time, and then changes all of the round's memory.
  template <typename Handler = sycl::handler> sycl::event late_write() {
    return queues[0].submit([first = blocks, size = bytes](Handler &cgh) {
      cgh.host_task([=] {
        std::this_thread::sleep_for(std::chrono::microseconds(500));
        for (std::size_t k = 0; k < size; ++k) first[k] ^= 1;
      });
    });
  }
  std::string ending(const sycl::exception &error) const {
    std::string name = name_of(error.code());
    for (auto &[code, own] : codes) if (error.code() == code) name = own;
    bool is_tolerated = false;
    for (std::string word : {" " + name + " ", std::string(" any ")})
      is_tolerated |= tolerated.find(word) != std::string::npos;
    return (is_tolerated ? "tolerated " : "errc ") + name + " " + error.what();
  }

private:
  void submit(void (*call)(void *, sycl::handler &), void *body) {
    queues[0].submit([&](sycl::handler &cgh) { call(body, cgh); });
  }
};

// It is inlined, so that the linker names the check if an implementation lacks the definition.
template <typename Device> [[gnu::always_inline]] inline Device sub_device(const Device &device) {
  constexpr auto equally = sycl::info::partition_property::partition_equally;
  return device.template create_sub_devices<equally>(1).at(0);
}
// Whether a value is the enumerator that `named` gives, which an implementation may lack.
template <typename Enum, typename Named> bool is_named(Enum value, Named named) {
  if constexpr (std::is_invocable_v<Named, Enum>) return value == named(value);
  else return false;
}
template <typename Context> bool all_have(const Context &context, sycl::aspect aspect) {
  for (auto &device : context.get_devices()) if (!device.has(aspect)) return false;
  return true;
}

// Runs the rounds, and gives a line for each: empty, or how it threw. Pointers are to host USM,
// which starts and ends as `memory`.
inline std::string on_host(sycl::queue &q, const sycl::kernel *kernel, bool specified,
                           unsigned rounds, std::uint64_t *log, unsigned char *memory,
                           std::size_t bytes, void (*body)(host_trial &, sycl::queue &)) {
  constexpr std::size_t margin = 16 * block; // for a count that is not what it seemed
  unsigned char *usm = nullptr;
  if (bytes) {
    usm = static_cast<unsigned char *>(sycl::malloc_host(rounds * bytes + 2 * margin + block, q));
    if (!usm) return "";
  }
  unsigned char *start = usm ? usm + margin - std::uintptr_t(usm) % block : nullptr;
  if (usm) std::memcpy(start, memory, rounds * bytes);
  std::string endings;
  for (unsigned round = 0; round < rounds; ++round) {
    host_trial trial{{specified, round, 0, log + 2 * notes * round, start + round * bytes, bytes}};
    trial.home = &q, trial.kernel = kernel, trial.queues = {q};
    std::string ending;
    try {
      body(trial, q);
    } catch (const sycl::exception &error) {
      ending = trial.ending(error);
    } catch (const std::exception &error) {
      ending = std::string("other - ") + error.what();
    }
    try {
      for (sycl::queue &each : trial.queues) each.wait();
      q.wait_and_throw();
    } catch (const std::exception &error) {
      if (ending.empty()) ending = std::string("asynchronous - ") + error.what();
    }
    std::replace(ending.begin(), ending.end(), '\n', ' ');
    endings += ending + "\n";
  }
  if (usm) std::memcpy(memory, start, rounds * bytes), sycl::free(usm, q);
  return endings;
}

} // namespace syclspec_trial
