"""Exact arithmetic and test values, for the two bfloat16 suites."""

from functools import cache

import numpy as np

from syclspec.testing import bfloat16

EVERY_VALUE = np.arange(1 << 16, dtype=np.uint16).view(bfloat16)
SMALLEST_NORMAL = 2.0**-126
_LARGEST = 2.0**128 - 2.0**120
_EDGES = [0, 2.0**-133, SMALLEST_NORMAL, 2.0**-8, 0.5, 1, 1 + 2.0**-7, 2, 3, 255, 256, _LARGEST]


def widened(values):
    return values.astype(np.float32).astype(np.float64)


def rounded(values):
    """The nearest bfloat16, ties to even. A cast would round to float first, and so twice."""
    exponent = np.maximum(np.frexp(values)[1], -125) - 8
    nearest = np.ldexp(np.rint(np.ldexp(values, -exponent)), exponent)
    return nearest.astype(np.float32).astype(bfloat16)


@cache
def pairs():
    """Each pair of edge values; then random, equal and nearby values. No NaN is signalling."""
    edges = np.array([*_EDGES, np.inf, np.nan])
    edges = rounded(np.concatenate([edges, -edges]))
    random = np.random.default_rng(16)
    anything = random.choice(EVERY_VALUE[~np.isnan(EVERY_VALUE)], (2, 1000))
    nearby = rounded(random.uniform(-300, 300, (2, 1800)))
    nearby[1, :200] = nearby[0, :200]
    every_edge = np.array(np.meshgrid(edges, edges)).reshape(2, -1)
    return tuple(np.concatenate([every_edge, anything, nearby], axis=1))


class SubnormalFilter:
    """Leaves out what a device that has no subnormal floats may flush to zero."""

    def __init__(self, suite):
        self.keeps_subnormals = suite.host(
            """
            auto features = q.get_device().get_info<sycl::info::device::single_fp_config>();
            return std::count(features.begin(), features.end(), sycl::info::fp_config::denorm) > 0;
            """
        )

    def __call__(self, device, place, *arrays):
        if place == "host" or self.keeps_subnormals(device):
            return np.ones(len(arrays[0]), bool)
        sizes = np.abs([each.astype(np.float64) for each in arrays])
        return ~((sizes > 0) & (sizes < SMALLEST_NORMAL)).any(axis=0)
