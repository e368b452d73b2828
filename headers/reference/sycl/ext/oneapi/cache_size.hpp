// A header-only implementation of sycl_ext_oneapi_cache_size for DPC++.
//
// A CPU device's sizes are those that Linux reports for the first processor. No SYCL backend
// tells which level a reported cache is, so any other device throws errc::feature_not_supported.
#ifndef SYCLSPEC_REFERENCE_SYCL_EXT_ONEAPI_CACHE_SIZE_HPP
#define SYCLSPEC_REFERENCE_SYCL_EXT_ONEAPI_CACHE_SIZE_HPP

// By a relative path, so that generated headers need not be on the include path.
#include "../../../../include/sycl/ext/oneapi/cache_size_api.hpp"

#include <cstddef>
#include <fstream>
#include <optional>
#include <string>

// An implementation that has the extension answers for itself.
#if !SYCLSPEC_SHADOW_SYCL_EXT_ONEAPI_CACHE_SIZE

namespace syclspec::reference {

/// The bytes in the data or unified cache of `level` that a sysfs `cache` folder lists, or 0 if
/// it lists none. Empty if the folder cannot tell.
inline std::optional<std::size_t> listed_cache_size(const std::string& folder, int level) {
  for (int index = 0;; ++index) {
    const std::string cache = folder + "/index" + std::to_string(index);
    std::ifstream level_file{cache + "/level"};
    if (!level_file) {
      return index == 0 ? std::nullopt : std::optional<std::size_t>{0};
    }

    int listed_level = 0;
    std::string type;
    if (!(level_file >> listed_level) || !(std::ifstream{cache + "/type"} >> type)) {
      return std::nullopt;
    }
    if (listed_level != level || type == "Instruction") {
      continue;
    }

    std::size_t kibibytes = 0;
    char unit = 0;
    if (!(std::ifstream{cache + "/size"} >> kibibytes >> unit) || unit != 'K') {
      return std::nullopt;
    }
    return kibibytes * 1024;
  }
}

inline std::size_t cache_size(const sycl::device& device, int level) {
  const auto unsupported = sycl::make_error_code(sycl::errc::feature_not_supported);
  if (!device.is_cpu()) {
    throw sycl::exception{unsupported, "cache_size is known only for CPU devices"};
  }
  // Not sysconf: in a virtual machine it can give the sum of the host's caches.
  if (const auto bytes = listed_cache_size("/sys/devices/system/cpu/cpu0/cache", level)) {
    return *bytes;
  }
  throw sycl::exception{unsupported, "the operating system does not report the CPU's caches"};
}

} // namespace syclspec::reference

// A member function template has no partial specialisations, so each level needs its own.
#define SYCLSPEC_DEFINE_CACHE_SIZE(LEVEL)                                                  \
  template <>                                                                              \
  inline std::size_t                                                                       \
  sycl::device::get_info<sycl::ext::oneapi::experimental::info::device::cache_size<        \
      sycl::ext::oneapi::experimental::info::cache_level::L##LEVEL>>() const {             \
    return ::syclspec::reference::cache_size(*this, LEVEL);                                \
  }

SYCLSPEC_DEFINE_CACHE_SIZE(1)
SYCLSPEC_DEFINE_CACHE_SIZE(2)
SYCLSPEC_DEFINE_CACHE_SIZE(3)
SYCLSPEC_DEFINE_CACHE_SIZE(4)

#undef SYCLSPEC_DEFINE_CACHE_SIZE

#endif // !SYCLSPEC_SHADOW_SYCL_EXT_ONEAPI_CACHE_SIZE
#endif // SYCLSPEC_REFERENCE_SYCL_EXT_ONEAPI_CACHE_SIZE_HPP
