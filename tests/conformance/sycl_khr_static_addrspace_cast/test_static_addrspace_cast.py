"""An object in each address space is cast to its own space, and to the generic one."""

from address_spaces import OWN_SPACES, PRELUDE, each_form

from syclspec.testing import Suite

suite = Suite("sycl_khr_static_addrspace_cast", kernel=PRELUDE)


@each_form(suite, "static_addrspace_cast", OWN_SPACES)
def test_the_result_points_to_the_object(device, casts):
    casts.check(device, OWN_SPACES)
