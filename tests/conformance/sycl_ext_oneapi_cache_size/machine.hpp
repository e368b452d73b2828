// The implementation's cache sizes, and the processor's own account of them.
#include <sched.h>
#include <sys/resource.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

// Texts differ on whether cache_level is in `info` or just outside it. Lookup from here finds both.
namespace sycl::ext::oneapi::experimental::info {
using any_texts_cache_level = cache_level;
}

inline std::vector<size_t> reported_sizes(const sycl::device &device) {
  using Level = sycl::ext::oneapi::experimental::info::any_texts_cache_level;
  using sycl::ext::oneapi::experimental::info::device::cache_size;
  return {device.get_info<cache_size<Level::L1>>(), device.get_info<cache_size<Level::L2>>(),
          device.get_info<cache_size<Level::L3>>(), device.get_info<cache_size<Level::L4>>()};
}

// Bytes of data cache at levels 1 to 4 on the calling thread's core. Empty if CPUID does not say.
inline std::vector<size_t> cpuid_sizes() {
  std::vector<size_t> sizes;
#if defined(__x86_64__)
  constexpr unsigned intel_leaf = 4, amd_leaf = 0x8000001d, instructions_only = 2;
  for (unsigned leaf : {intel_leaf, amd_leaf}) {
    unsigned a, b, c, d;
    for (unsigned n = 0; __get_cpuid_count(leaf, n, &a, &b, &c, &d) && (a & 31); ++n) {
      size_t ways = (b >> 22) + 1, partitions = (b >> 12 & 1023) + 1, line = (b & 4095) + 1;
      sizes.resize(4);
      if ((a & 31) != instructions_only)
        sizes.at((a >> 5 & 7) - 1) = ways * partitions * line * (c + 1);
    }
    if (!sizes.empty()) break;
  }
#endif
  return sizes;
}

// The same for each core that this process may use, end to end: cores need not be alike.
inline std::vector<size_t> cpuid_sizes_of_each_core() {
  std::vector<size_t> sizes;
  std::thread([&] {
    for (int core = 0; core < CPU_SETSIZE; ++core) {
      cpu_set_t only{};
      CPU_SET(core, &only);
      if (sched_setaffinity(0, sizeof only, &only) == 0)
        for (size_t size : cpuid_sizes()) sizes.push_back(size);
    }
  }).join();
  return sizes;
}

// While this lives, the process can open no file.
struct NoFiles {
  NoFiles() {
    getrlimit(RLIMIT_NOFILE, &usual);
    rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
  }
  ~NoFiles() { setrlimit(RLIMIT_NOFILE, &usual); }
  rlimit usual;
};
