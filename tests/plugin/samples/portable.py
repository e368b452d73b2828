"""Ordinary SYCL. Each test passes with an error of 0, and fails with one of 1."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, raises

TWICE = "using sycl::ext::acme::twice;"
suite = Suite("sycl_ext_acme_lanes", host=TWICE, kernel=TWICE)
pytestmark = [covers("twice"), pytest.mark.parametrize("error", [0, 1])]

reverse = suite.kernel(
    "int* x, sycl::local_accessor<int, 1> tile, sycl::int2 add",
    """
    tile[item.get_local_id(0)] = twice(x[i]) + add[1];
    sycl::group_barrier(item.get_group());
    x[i] = tile[tile.size() - 1 - item.get_local_id(0)];
    """,
)
in_buffer = suite.host(
    "int* x, size_t count",
    """
    sycl::buffer<int> data(x, sycl::range<1>(count));
    q.submit([&](sycl::handler& h) {
      sycl::accessor all(data, h, sycl::read_write);
      h.parallel_for(sycl::range<1>(count), [=](sycl::id<1> k) { all[k] = twice(all[k]); });
    });
    """,
)
summed = suite.host(
    """
    int* sum = sycl::malloc_shared<int>(1, q);
    *sum = 0;
    q.parallel_for(sycl::range<1>(4), sycl::reduction(sum, sycl::plus<int>()),
                   [](sycl::id<1> k, auto& part) { part += twice(k[0]); }).wait();
    return *sum;
    """
)
throw = suite.host('throw sycl::exception(sycl::make_error_code(sycl::errc::invalid), "");')


def test_kernel(device, error):
    reverse(device, x := np.arange(4, dtype=np.int32), 2, [0, 10], group=2)
    expect(x, [12, 10, 16, 14 + error])


def test_buffer(device, error):
    in_buffer(device, x := np.arange(3, dtype=np.int32), 3)
    expect(x, [0, 2, 4 + error])


def test_reduction(device, error):
    expect(summed(device), 12 + error)


def test_exception(device, error):
    with raises("runtime" if error else "invalid"):
        throw(device)
