"""Every byte value of an sRGBA image, against the sRGB transfer function. Alpha stays linear."""

import numpy as np

from syclspec.testing import Suite, covers, expect, needs

suite = Suite("sycl_ext_oneapi_srgb")

read_pixels = suite.host(
    "const uint8_t* bytes, float* channels",
    """
    sycl::image<2> image{static_cast<const void*>(bytes),
                         sycl::image_channel_order::ext_oneapi_srgba,
                         sycl::image_channel_type::unorm_int8, sycl::range<2>{16, 16}};
    sycl::buffer<float> out{channels, 4 * 256};
    q.submit([&](sycl::handler& handler) {
      auto pixels = image.get_access<sycl::float4, sycl::access::mode::read>(handler);
      sycl::accessor to{out, handler, sycl::write_only};
      handler.parallel_for(sycl::range<1>{256}, [=](sycl::id<1> n) {
        const sycl::float4 pixel = pixels.read(sycl::int2{int(n[0] % 16), int(n[0] / 16)});
        for (int channel = 0; channel < 4; ++channel) to[4 * n[0] + channel] = pixel[channel];
      });
    }).wait_and_throw();
    """,
    kernels=True,
)


@needs(aspect="ext_oneapi_srgb")
@covers("ext_oneapi_srgba")
def test_colours_are_made_linear(device):
    pixels = ((np.arange(256)[:, None] + [0, 50, 100, 150]) % 256).astype(np.uint8)
    channels = np.full(pixels.shape, -1, np.float32)
    read_pixels(device, pixels, channels)
    stored = pixels / 255
    expected = np.where(stored <= 0.04045, stored / 12.92, ((stored + 0.055) / 1.055) ** 2.4)
    expected[:, 3] = stored[:, 3]
    expect(channels, expected, atol=1 / 255, byte=pixels, channel=list("rgba"))
