// Two objects of each class with common reference semantics, or as many as can be had.
#include "../sub_devices.hpp"

#include <optional>
#include <vector>

using Pixel = sycl::float4;
using Bundle = sycl::kernel_bundle<sycl::bundle_state::executable>;
using Image = sycl::unsampled_image<2>;
using SampledImage = sycl::sampled_image<2>;

// What the objects are made from. It outlives them.
struct Workshop {
  sycl::queue q;
  sycl::kernel kernels[2];
  sycl::buffer<int> data{1024};
  Pixel pixels[4];
  std::optional<Image> unsampled;
  std::optional<SampledImage> sampled;

  Image new_image() { return {sycl::image_format::r32g32b32a32_sfloat, sycl::range<2>{2, 2}}; }

  SampledImage new_sampled_image() {
    sycl::image_sampler sampler{sycl::addressing_mode::none,
                                sycl::coordinate_normalization_mode::unnormalized,
                                sycl::filtering_mode::nearest};
    return {pixels, sycl::image_format::r32g32b32a32_sfloat, sampler, sycl::range<2>{2, 2}};
  }

  Image &image() { return unsampled ? *unsampled : unsampled.emplace(new_image()); }

  SampledImage &sampled_image() {
    return sampled ? *sampled : sampled.emplace(new_sampled_image());
  }

  // The command group is abandoned, so that the runtime keeps no copy of the object.
  template <typename T, typename... Arguments> T in_command_group(Arguments &&...arguments) {
    struct Abandon {};
    std::optional<T> made;
    try {
      q.submit([&](sycl::handler &handler) {
        made.emplace(arguments..., handler);
        throw Abandon{};
      });
    } catch (Abandon) {
    }
    return *made;
  }

  std::vector<sycl::device> devices() {
    std::vector<sycl::device> parts = sub_devices(q.get_device());
    if (parts.empty()) return sycl::device::get_devices();
    return {q.get_device(), parts[0]};
  }

  // A whole buffer and a sub-buffer: a weak_object must remember which part it stands for.
  std::vector<sycl::buffer<int>> buffers() {
    sycl::buffer<int> parent{1024};
    return {sycl::buffer<int>{3}, sycl::buffer<int>{parent, 512, 5}};
  }

  template <typename Make> auto two(Make make) { return std::vector{make(), make()}; }
};

// Calls `use` with a function that makes the objects of the named class.
template <typename Use> auto with_maker(Workshop &w, const std::string &name, Use use) {
#define SOME(class_, ...) if (name == #class_) return use([&] { return __VA_ARGS__; });
#define TWO(class_, ...) SOME(class_, w.two([&] { return __VA_ARGS__; }))
  constexpr auto read = sycl::access_mode::read;
  SOME(platform, sycl::platform::get_platforms())
  SOME(device, w.devices())
  TWO(context, sycl::context{w.q.get_device()})
  TWO(queue, sycl::queue{w.q.get_context(), w.q.get_device()})
  TWO(event, sycl::event{})
  SOME(kernel, std::vector{w.kernels[0], w.kernels[1]})
  SOME(kernel_id, sycl::get_kernel_ids())
  TWO(kernel_bundle, sycl::get_kernel_bundle<sycl::bundle_state::executable>(
                         w.q.get_context(), [](const auto &) { return false; }))
  SOME(device_image, [bundle = w.kernels[0].get_kernel_bundle()] {
    return std::vector(bundle.begin(), bundle.end());
  }())
  SOME(buffer, w.buffers())
  TWO(unsampled_image, w.new_image())
  TWO(sampled_image, w.new_sampled_image())
  TWO(accessor, sycl::accessor<int>{w.data})
  TWO(host_accessor, sycl::host_accessor<int, 1, read>{w.data})
  TWO(local_accessor, w.in_command_group<sycl::local_accessor<int>>(4))
  TWO(stream, w.in_command_group<sycl::stream>(64, 16))
  TWO(host_unsampled_image_accessor, sycl::host_unsampled_image_accessor<Pixel, 2, read>{w.image()})
  TWO(host_sampled_image_accessor, sycl::host_sampled_image_accessor<Pixel, 2>{w.sampled_image()})
  TWO(unsampled_image_accessor,
      w.in_command_group<sycl::unsampled_image_accessor<Pixel, 2, read>>(w.image()))
  TWO(sampled_image_accessor,
      w.in_command_group<sycl::sampled_image_accessor<Pixel, 2>>(w.sampled_image()))
  throw std::out_of_range("no such class: " + name);
}

template <typename T> bool same(const T &a, const T &b) { return a == b; }

inline bool same(sycl::buffer<int> a, sycl::buffer<int> b) {
  auto start = [](sycl::buffer<int> &of) { return &sycl::host_accessor{of, sycl::read_only}[0]; };
  return a == b && a.size() == b.size() && a.is_sub_buffer() == b.is_sub_buffer() &&
         start(a) == start(b);
}
