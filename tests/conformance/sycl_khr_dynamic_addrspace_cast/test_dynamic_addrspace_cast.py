"""An object in each address space is cast to every space."""

from address_spaces import OTHER_SPACES, OWN_SPACES, PRELUDE, each_form

from syclspec.testing import Suite

suite = Suite("sycl_khr_dynamic_addrspace_cast", kernel=PRELUDE)
pytestmark = each_form(suite, "dynamic_addrspace_cast", OWN_SPACES + OTHER_SPACES)


def test_the_result_points_to_the_object(device, casts):
    casts.check(device, OWN_SPACES)


def test_the_result_is_null_for_another_space(device, casts):
    casts.check(device, OTHER_SPACES)
