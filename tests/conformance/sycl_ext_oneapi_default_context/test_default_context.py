"""`platform::ext_oneapi_get_default_context`: which devices it has, and which queues use it."""

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_ext_oneapi_default_context")

CONDITIONS = [
    "std::is_permutation(held.begin(), held.end(), all.begin(), all.end())",
    "context == platform.ext_oneapi_get_default_context()",
    "context == sycl::queue{q.get_device()}.get_context()",
    "context == sycl::queue(q.get_device(), sycl::property::queue::in_order{}).get_context()",
    "context != sycl::context{all}",
]
conditions = suite.host(
    f"""
    sycl::platform platform = q.get_device().get_platform();
    const sycl::context context = platform.ext_oneapi_get_default_context();
    const auto all = platform.get_devices(), held = context.get_devices();
    return std::vector<bool>{{{", ".join(CONDITIONS)}}};
    """
)


@covers("platform::ext_oneapi_get_default_context")
def test_it_has_every_device_and_queues_use_it(device):
    expect(conditions(device), True, condition=CONDITIONS)
