"""`exp2` and `tanh` in kernels. The spec states no accuracy, so only a gross error fails."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs

suite = Suite("sycl_ext_oneapi_native_math", kernel='#include "native.hpp"')

MODELS = {"exp2": np.exp2, "tanh": np.tanh}
DTYPES = {"sycl::half": np.float16, "float": np.float32}
FORMS = ["scalar", "vec", "marray"]


def case(name, type):
    kernel = suite.kernel(
        f"const {type}* x, {type}* out",
        f"""
        x += 3 * i, out += 9 * i;
        const auto vec = native_math::{name}_of(sycl::vec<{type}, 3>{{x[0], x[1], x[2]}});
        const auto marray = native_math::{name}_of(sycl::marray<{type}, 3>{{x[0], x[1], x[2]}});
        for (int n = 0; n < 3; ++n)
          *out++ = native_math::{name}_of(x[n]), *out++ = vec[n], *out++ = marray[n];
        """,
    )
    marks = [covers(name, kind="declaration"), needs(aspect=["fp16"] * ("half" in type))]
    return pytest.param(name, kernel, DTYPES[type], id=f"{name}-{type.split(':')[-1]}", marks=marks)


@pytest.mark.parametrize(
    ("name", "kernel", "dtype"),
    [case("exp2", "sycl::half"), case("tanh", "sycl::half"), case("tanh", "float")],
)
def test_values_are_near_the_true_ones(device, name, kernel, dtype):
    x = np.linspace(-12, 12, 3 * 1024).astype(dtype)
    out = np.full((len(x), len(FORMS)), 77, dtype)
    kernel(device, x, out, size=len(x) // 3)
    expected = MODELS[name](x.astype(np.float64))[:, None]
    expect(out, expected, rtol=2**-6, atol=2**-12, x=x[:, None], form=FORMS)
