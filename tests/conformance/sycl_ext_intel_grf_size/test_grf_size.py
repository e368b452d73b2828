"""A register file's size cannot be read back. What can be seen is that a kernel runs with each."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, unsupported

suite = Suite(
    "sycl_ext_intel_grf_size",
    host="""
    namespace syclex = sycl::ext::oneapi::experimental;
    using namespace sycl::ext::intel::experimental;
    """,
)

is_listed_gpu = suite.host(
    """
    using enum_t = syclex::architecture;
    sycl::device device = q.get_device();
    for (auto each : {enum_t::intel_gpu_pvc, enum_t::intel_gpu_dg2_g10, enum_t::intel_gpu_dg2_g11,
                      enum_t::intel_gpu_dg2_g12})
      if (device.is_gpu() && device.ext_oneapi_architecture_is(each)) return true;
    return false;
    """
)


def case(property):
    squares = suite.host(
        "int* out",
        f"""
        sycl::buffer<int> buffer{{out, 64}};
        q.submit([&](sycl::handler& handler) {{
          sycl::accessor to{{buffer, handler, sycl::write_only}};
          handler.parallel_for(sycl::range<1>{{64}}, syclex::properties{{{property}}},
                               [=](sycl::id<1> n) {{ to[n] = n[0] * n[0]; }});
        }}).wait_and_throw();
        """,
        kernels=True,
    )
    name = property.partition("<")[0]
    return pytest.param(squares, id=property[8:].strip("_<>"), marks=covers(name))


@pytest.mark.parametrize(
    "squares", [*map(case, ["grf_size<128>", "grf_size<256>", "grf_size_automatic"])]
)
def test_a_kernel_runs(device, squares):
    if not is_listed_gpu(device):
        unsupported("The spec lists sizes only for Intel's PVC and DG2 GPUs.")
    out = np.zeros(64, np.int32)
    squares(device, out)
    expect(out, np.arange(64) ** 2)


both = suite.ill_formed(
    "syclex::properties list{grf_size<256>, grf_size_automatic};",
    control="syclex::properties one{grf_size<256>}; syclex::properties other{grf_size_automatic};",
)


@covers("grf_size", "grf_size_automatic")
def test_a_kernel_cannot_have_both(device):
    both(device)
