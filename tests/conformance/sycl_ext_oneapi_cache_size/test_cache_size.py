"""Cache sizes, against the CPUID instruction. The reference header reads sysfs instead."""

import pytest

from syclspec.testing import Suite, covers, expect, needs, raises, unsupported

suite = Suite("sycl_ext_oneapi_cache_size", host='#include "machine.hpp"')
pytestmark = needs(aspect="cpu")

reported = suite.host("return reported_sizes(q.get_device());")
measured = suite.host("return cpuid_sizes_of_each_core();")
reported_without_files = suite.host("NoFiles no_files; return reported_sizes(q.get_device());")


@covers("device::cache_size", "cache_level")
@pytest.mark.parametrize("level", [1, 2, 3, 4], ids="L{}".format)
def test_size_is_the_processors(device, level):
    """Each level is judged by itself, since a level may be missing between two others."""
    cores = measured(device).reshape(-1, 4)
    if not cores.size:
        unsupported("The processor does not describe its caches through CPUID.")
    assert reported(device)[level - 1] in set(cores[:, level - 1].tolist())


@covers("device::cache_size", kind="throws")
def test_an_unknown_size_is_not_guessed(device):
    with raises("feature_not_supported"):
        expect(reported_without_files(device), reported(device), level=[1, 2, 3, 4])
        unsupported("The implementation knows the sizes even when it can open no file.")
