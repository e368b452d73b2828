// Asks the OpenCL driver directly, as a second reading of what SYCL reports.
#pragma once

#include <dlfcn.h>

namespace device_info {

// Nothing, if the device is not OpenCL's or the driver does not know the query.
inline std::vector<uint8_t> ask_opencl(const sycl::device &device, uint32_t query) {
  if (device.get_backend() != sycl::backend::opencl) return {};
  void *loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD);
  if (!loader) return {};
  auto get = reinterpret_cast<int32_t (*)(void *, uint32_t, size_t, void *, size_t *)>(
      dlsym(loader, "clGetDeviceInfo"));
  std::vector<uint8_t> bytes(64);
  size_t size = 0;
  void *native = sycl::get_native<sycl::backend::opencl>(device);
  if (get(native, query, bytes.size(), bytes.data(), &size) != 0) size = 0;
  bytes.resize(size);
  return bytes;
}

template <typename T> std::vector<uint8_t> bytes_of(const T &value) {
  const auto *first = reinterpret_cast<const uint8_t *>(&value);
  return {first, first + sizeof(T)};
}

} // namespace device_info
