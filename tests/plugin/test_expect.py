import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from syclspec.conformance.verdicts import Mismatch
from syclspec.testing import bfloat16, expect

FLOATS = {np.float16: np.uint16, bfloat16: np.uint16, np.float32: np.uint32, np.float64: np.uint64}


@pytest.mark.parametrize(
    ("actual", "expected", "bounds"),
    [
        ([], 0, {}),
        ([1, 2], [1, 2, 3], {}),
        (1, [1, 1], {}),
        (np.uint64(2**63 + 1), np.uint64(2**63), {}),
        (np.nan, 0.0, {}),
        ("a", "b", {}),
        (None, 0, {}),
        (-0.0, 0.0, {}),
        (bfloat16(0.0), -0.0, {}),
        (1.0, pytest.approx(1.1), {}),
        (np.nan, 1.0, {"atol": np.inf}),
        (1.0, np.nan, {"rtol": np.nan}),
        (np.inf, -np.inf, {"ulp": 1}),
        (1.0, np.inf, {"rtol": 1}),
        (np.float16(np.inf), 65504.0, {"ulp": 4}),
        (1e-30, 0.0, {"rtol": 0.5}),
        (np.float32(1), 1 + 2**-24, {"ulp": 0}),
        (np.int64(2**62 + 2), 2**62, {"atol": 1}),
        ([1.0, 1.2], 1, {"atol": [1, 0.1]}),
    ],
)
def test_it_is_not_fooled(actual, expected, bounds):
    with pytest.raises(Mismatch):
        expect(actual, expected, **bounds)


@pytest.mark.parametrize(
    ("actual", "expected", "bounds"),
    [
        (np.array([np.nan, -0.0], bfloat16), [np.nan, -0.0], {}),
        (-0.0, 0, {}),
        (-0.0, 0.0, {"ulp": 0}),
        (np.array([1.0, 2.0]), pytest.approx([1, 2 + 1e-9]), {}),
        ([np.nan, np.inf], [np.nan, np.inf], {"atol": [np.nan, 0]}),
        (np.float16(np.inf), 1e6, {"ulp": 1}),
        ([1e-9, 101.0], [0, 100], {"atol": 1e-8, "rtol": 0.01}),
    ],
)
def test_it_raises_no_false_alarm(actual, expected, bounds):
    expect(actual, expected, **bounds)


@given(st.sampled_from([*FLOATS]), st.floats(0, 60_000), st.integers(1, 4))
def test_a_last_place_is_one_step_of_the_results_type(type, number, steps):
    expected = np.array([number]).astype(type)
    below = expected.view(FLOATS[type])
    next_one, actual = ((below + n).view(type) for n in (1, steps))
    wide = [each.astype(np.float64) for each in (expected, next_one, actual)]
    ulp = (wide[2] - wide[0]) / (wide[1] - wide[0])
    expect(actual, expected, ulp=ulp)
    with pytest.raises(Mismatch):
        expect(actual, expected, ulp=ulp * 0.99)


def test_the_worst_case_is_shown():
    actual = np.float32(1) + np.float32([0, 3, 8, 4]) * np.float32(2**-23)
    with pytest.raises(Mismatch) as caught:
        expect(actual, 1.0, ulp=2, x=[10, 11, 12, 13])
    assert "at [2]; the error in ULP is 8, over 2. This is the worst of 3" in caught.value.message
    assert caught.value.inputs == "x=12"


@pytest.mark.parametrize("bounds", [{"ulp": 1}, {"atol": -1}])
def test_a_bound_that_makes_no_sense_is_the_tests_fault(bounds):
    with pytest.raises((TypeError, ValueError)):
        expect(1, 1, **bounds)
