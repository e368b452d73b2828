"""What a suite needs in order to use gate.hpp."""

from enum import IntEnum

import pytest

from syclspec.testing import needs

INCLUDE_GATE = '#include "../gate.hpp"\nnamespace syclex = sycl::ext::oneapi::experimental;'
GATED = needs(aspect=("usm_host_allocations", "usm_atomic_host_allocations"))

Hold = IntEnum("Hold", "host_task kernel", start=0)
each_order = pytest.mark.parametrize("in_order", [True, False], ids=["in_order", "out_of_order"])


def copier_kernel(suite):
    """The kernel that a `Gate` is made with."""
    return suite.kernel(
        "int* flag, const int* from, int* to",
        """
        sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system> open{*flag};
        while (!open.load()) {}
        to[i] = from[i];
        """,
    )
