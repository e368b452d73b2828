"""An object in each address space is cast to every space."""

from itertools import product

from address_spaces import PRELUDE, SPACES, each_form

from syclspec.testing import Suite

suite = Suite("sycl_khr_dynamic_addrspace_cast", kernel=PRELUDE)


@each_form(suite, "dynamic_addrspace_cast", list(product(SPACES[:3], SPACES)))
def test_the_result_is_null_for_another_space(device, casts):
    casts.check(device)
