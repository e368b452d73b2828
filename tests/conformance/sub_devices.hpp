#pragma once

#include <vector>

// One for each compute unit, or none. A device may offer to be partitioned and then refuse, as the
// OpenCL CPU device does on one core, and that is no fault of the extension being tested.
inline std::vector<sycl::device> sub_devices(const sycl::device &device) {
  try {
    return device.create_sub_devices<sycl::info::partition_property::partition_equally>(1);
  } catch (const sycl::exception &) {
    return {};
  }
}
