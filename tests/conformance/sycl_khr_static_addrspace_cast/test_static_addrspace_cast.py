"""An object in each address space is cast to its own space, and to the generic one."""

from address_spaces import PRELUDE, SPACES, each_form

from syclspec.testing import Suite

suite = Suite("sycl_khr_static_addrspace_cast", kernel=PRELUDE)

PAIRS = [(source, target) for source in SPACES[:3] for target in (source, "generic")]


@each_form(suite, "static_addrspace_cast", PAIRS)
def test_the_result_points_to_the_object(device, casts):
    casts.check(device)
