"""Memory with the property is of the kind asked for, and kernels see the host's writes."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs

suite = Suite("sycl_ext_oneapi_usm_device_read_only")

double = suite.kernel("const int* from, int* to", "to[i] = 2 * from[i];")
write_twice = suite.host(
    "sycl::kernel twice, bool shared",
    """
    const auto kind = shared ? sycl::usm::alloc::shared : sycl::usm::alloc::host;
    using sycl::ext::oneapi::property::usm::device_read_only;
    int* from = sycl::malloc<int>(64, q, kind, device_read_only{});
    int* to = sycl::malloc<int>(128, q, kind);
    std::vector<int> seen;
    if (!from || sycl::get_pointer_type(from, q.get_context()) != kind) return seen;
    for (int start : {0, 64}) {
      for (int n = 0; n < 64; ++n) from[n] = start + n;
      q.submit([&](sycl::handler& handler) {
        handler.set_args(from, to + start);
        handler.parallel_for(sycl::nd_range<1>{64, 8}, twice);
      }).wait_and_throw();
    }
    seen.assign(to, to + 128);
    sycl::free(from, q), sycl::free(to, q);
    return seen;
    """,
)


@covers("usm::device_read_only")
@pytest.mark.parametrize(
    "kind",
    [pytest.param(k, marks=needs(aspect=f"usm_{k}_allocations")) for k in ("shared", "host")],
)
def test_a_kernel_reads_what_the_host_last_wrote(device, kind):
    seen = write_twice(device, double, kind == "shared")
    assert len(seen), f"no {kind} memory was allocated"
    expect(seen, 2 * np.arange(128))
