// A host compiler accepts a kernel lambda or functor, but gives it no name and no device code.
// DPC++ then asserts, throws or crashes, depending on the call. These stand in for its two look-ups
// by name, and print what its assertion does, so that even a snippet that catches all is noticed.
namespace sycl { inline namespace _V1 { namespace detail {

[[noreturn]] inline void refuse_nameless_kernel() {
  fputs("Kernel must have a name!\n", stderr);
  throw std::logic_error("this kernel needs a SYCL compiler");
}

kernel_id get_kernel_id_impl(string_view) { refuse_nameless_kernel(); }

#if __has_include(<sycl/detail/get_device_kernel_info.hpp>)
DeviceKernelInfo &getDeviceKernelInfo(const CompileTimeKernelInfoTy &) { refuse_nameless_kernel(); }
#endif

}}} // namespace sycl::_V1::detail
