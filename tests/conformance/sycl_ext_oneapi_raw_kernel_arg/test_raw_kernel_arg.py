"""Arguments of several sizes reach a kernel from a string of bytes, in which none is aligned."""

import struct

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs

suite = Suite(
    "sycl_ext_oneapi_raw_kernel_arg", host="using sycl::ext::oneapi::experimental::raw_kernel_arg;"
)

record = suite.kernel(
    "int64_t* out, int8_t a, int16_t b, int32_t c, int64_t d, float e",
    "out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e;",
)
RAW = [
    f"raw_kernel_arg(bytes + {start}, {size})"
    for start, size in [(0, 1), (1, 2), (3, 4), (7, 8), (15, 4)]
]
WAYS = {
    "set_arg": "handler.set_arg(0, out);"
    + "".join(f"handler.set_arg({n + 1}, {RAW[n]});" for n in (3, 0, 4, 2, 1)),
    "set_args": f"handler.set_args(out, {', '.join(RAW)});",
}
launches = {
    name: suite.host(
        "sycl::kernel record, const uint8_t* bytes",
        f"""
        int64_t* out = sycl::malloc_shared<int64_t>(5, q);
        q.submit([&](sycl::handler& handler) {{
          {statements}
          handler.parallel_for(sycl::nd_range<1>{{1, 1}}, record);
        }}).wait_and_throw();
        std::vector<int64_t> seen(out, out + 5);
        sycl::free(out, q);
        return seen;
        """,
    )
    for name, statements in WAYS.items()
}


@needs(aspect="usm_shared_allocations")
@covers("experimental::raw_kernel_arg", "raw_kernel_arg::raw_kernel_arg", "handler::set_arg")
@pytest.mark.parametrize("way", WAYS)
def test_the_kernel_gets_the_bytes(device, way):
    for values in [(1, 2, 3, 4, 5), (-128, -12345, 0x7EDCBA98, -0x123456789ABCDEF, -(2**40))]:
        packed = np.frombuffer(struct.pack("=bhiqf", *values), np.uint8)
        expect(launches[way](device, record, packed), values, parameter=list("abcde"))
