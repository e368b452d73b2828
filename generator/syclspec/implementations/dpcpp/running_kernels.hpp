// The runner's part for DPC++'s run-time compiler.
namespace syclspec {
namespace syclex = sycl::ext::oneapi::experimental;

std::vector<sycl::kernel_bundle<sycl::bundle_state::executable>> bundles;
std::map<std::string, sycl::kernel> kernels;

void build_kernels(sycl::queue &q, const std::string &text, std::vector<std::string> options) {
  auto source = syclex::create_kernel_bundle_from_source(q.get_context(),
                                                         syclex::source_language::sycl, text);
  syclex::properties settings{syclex::build_options{options}};
  std::vector<sycl::device> devices{q.get_device()};
  bundles.push_back(syclex::build(source, devices, settings));
}

sycl::kernel &find_kernel(const std::string &name) {
  for (auto &bundle : bundles)
    if (!kernels.count(name) && bundle.ext_oneapi_has_kernel(name))
      kernels.emplace(name, bundle.ext_oneapi_get_kernel(name));
  if (!kernels.count(name)) throw Trouble{"The kernel was built, but is missing."};
  return kernels.at(name);
}

// The runtime needs only the extents and the element's size, so one type serves for all.
void set_local_memory(sycl::handler &handler, int index, const Value &value) {
  auto *numbers = static_cast<const int64_t *>(value.data);
  int dimensions = value.bytes / 8 - 1;
  sycl::range<3> extents{1, 1, 1};
  for (int d = 0; d < dimensions; ++d) extents[d] = numbers[1 + d];
  sycl::local_accessor<char> accessor;
  static_cast<sycl::detail::LocalAccessorBaseHost &>(accessor) =
      sycl::detail::LocalAccessorBaseHost(extents, dimensions, numbers[0]);
  handler.set_arg(index, accessor);
}

void launch_kernel(sycl::queue &q, const std::string &name, const std::vector<Value> &values) {
  sycl::kernel &kernel = find_kernel(name);
  using query = sycl::info::kernel_device_specific::compile_sub_group_size;
  int64_t required = *static_cast<const int64_t *>(values[2].data);
  if (required && kernel.get_info<query>(q.get_device()) != required)
    throw Trouble{"The kernel compiler ignored the sub-group size that was required."};
  q.submit([&](sycl::handler &handler) {
    for (int index = 0; first_argument + index < values.size(); ++index) {
      const Value &value = values[first_argument + index];
      if (value.kind == 'l') set_local_memory(handler, index, value);
      else if (is_array(value.kind)) handler.set_arg(index, static_cast<void *>(value.data));
      else handler.set_arg(index, syclex::raw_kernel_arg(value.data, value.bytes));
    }
    size_t dimensions = values[0].bytes / 8;
    if (dimensions == 1) handler.parallel_for(nd_range_of<1>(values.data()), kernel);
    if (dimensions == 2) handler.parallel_for(nd_range_of<2>(values.data()), kernel);
    if (dimensions == 3) handler.parallel_for(nd_range_of<3>(values.data()), kernel);
  });
}

} // namespace syclspec
