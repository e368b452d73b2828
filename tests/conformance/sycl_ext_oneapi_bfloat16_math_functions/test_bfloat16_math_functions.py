"""Each function of one argument on all 65,536 values, and the others on pairs and triples.

Every function is called on the host and in a kernel, with scalars, marrays, vecs and swizzles.
"""

from functools import cache

import numpy as np
import pytest
from bfloat16_model import EVERY_VALUE, SubnormalFilter, pairs, rounded, widened

from syclspec.testing import Suite, bfloat16, covers, expect

PRELUDE = """
#include "forms.hpp"
using sycl::ext::oneapi::bfloat16;
"""
suite = Suite("sycl_ext_oneapi_bfloat16_math_functions", host=PRELUDE, kernel=PRELUDE)
pytestmark = [
    pytest.mark.parametrize("place", ["host", "kernel"]),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),  # overflow and NaN are meant
]
is_comparable = SubnormalFilter(suite)

FORMS = ["scalar", "marray", "vec", "swizzle"]
LANES = 3

EXACT = {"fabs": np.abs, "ceil": np.ceil, "floor": np.floor, "rint": np.rint, "trunc": np.trunc}
# The spec states no accuracy for these. Either neighbour of the true value is accepted.
APPROXIMATE = {
    "cos": np.cos,
    "sin": np.sin,
    "exp": np.exp,
    "exp2": np.exp2,
    "exp10": lambda x: 10.0**x,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
}
EXTREMES = {"fmin": np.fmin, "fmax": np.fmax}


class Function:
    def __init__(self, name, arguments="x", result="bfloat16"):
        arrays = [f"const bfloat16* {each}" for each in "xyz" if each in arguments]
        parameters = f"{result}* out, bool* has_its_type, int form, {', '.join(arrays)}"
        statement = f"""
        has_its_type[i] = bfloat16_math::apply(
            [](auto... a) {{ return sycl::ext::oneapi::experimental::{name}(a.get()...); }},
            form, {LANES} * i, out, {arguments});
        """
        loop = f"for (size_t i = 0; i < count; ++i) {{ {statement} }}"
        self.host = suite.host(f"size_t count, {parameters}", loop)
        self.kernel = suite.kernel(parameters, statement)
        self.dtype = bfloat16 if result == "bfloat16" else np.int16

    def __call__(self, device, place, form, *arrays):
        calls = -(-len(arrays[0]) // (64 * LANES)) * 64
        out, has_its_type = np.full(calls * LANES, 77, self.dtype), np.zeros(calls, bool)
        arguments = out, has_its_type, FORMS.index(form), *(np.resize(a, len(out)) for a in arrays)
        if place == "host":
            self.host(device, calls, *arguments)
        else:
            self.kernel(device, *arguments, size=calls)
        assert has_its_type.all(), f"the result for a {form} has another type than the spec gives"
        return out[: len(arrays[0])]


FUNCTIONS = {
    **{name: Function(name) for name in EXACT | APPROXIMATE},
    **{name: Function(name, "x, y") for name in EXTREMES},
    "isnan": Function("isnan", result="int16_t"),
    "fma": Function("fma", "x, y, z"),
}
WITH_A_SCALAR = {name: Function(name, "x, bfloat16_math::Scalar{y}") for name in EXTREMES}


def overloads(names, arity=1):
    """A case for each function's scalar overload, and one for its template."""
    generic = ["NonScalar"] if arity == 1 else [f"NonScalar{n + 1}" for n in range(arity)]
    cases = [
        pytest.param(name, forms, id=f"{name}-{id}", marks=covers(f"{name}({', '.join(types)})"))
        for name in names
        for id, forms, types in [
            ("scalar", FORMS[:1], ["bfloat16"] * arity),
            ("vector", FORMS[1:], generic),
        ]
    ]
    return pytest.mark.parametrize(("name", "forms"), cases)


@overloads(["isnan"])
def test_isnan_of_every_value(device, place, name, forms):
    for form in forms:
        true = 1 if form in ("scalar", "marray") else -1
        actual = FUNCTIONS[name](device, place, form, EVERY_VALUE)
        expect(actual, true * np.isnan(widened(EVERY_VALUE)), x=EVERY_VALUE, form=form)


@cache
def true_values(name):
    return (EXACT | APPROXIMATE)[name](widened(EVERY_VALUE))


@overloads(EXACT | APPROXIMATE)
def test_every_value(device, place, name, forms):
    kept = is_comparable(device, place, EVERY_VALUE, true_values(name))
    x, expected = EVERY_VALUE[kept], true_values(name)[kept]
    expected = np.where(np.isinf(rounded(expected)), np.copysign(np.inf, expected), expected)
    for form in forms:
        actual = FUNCTIONS[name](device, place, form, x)
        expect(actual, expected, ulp=None if name in EXACT else 1, x=x, form=form)


def check_extreme(device, place, name, form, actual, x, y):
    """Which of two zeros is returned is left open, as it is for float."""
    kept = is_comparable(device, place, x, y)
    expected = EXTREMES[name](widened(x), widened(y))
    expect(actual[kept], expected[kept], ulp=0, x=x[kept], y=y[kept], form=form)


@overloads(EXTREMES, 2)
def test_extreme_of_two(device, place, name, forms):
    for form in forms:
        actual = FUNCTIONS[name](device, place, form, *pairs())
        check_extreme(device, place, name, form, actual, *pairs())


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=covers(f"{n}(NonScalar, bfloat16)")) for n in EXTREMES]
)
def test_extreme_of_each_element_and_a_scalar(device, place, name):
    x, y = np.tile(pairs()[0], LANES), np.repeat(pairs()[1], LANES)
    for form in FORMS[1:]:
        actual = WITH_A_SCALAR[name](device, place, form, x, y)
        check_extreme(device, place, name, form, actual, x, y)


def fused(x, y, z):
    """x * y + z as a double, whose last bit is set if the sum was inexact, so ties stay true."""
    product, addend = widened(x) * widened(y), widened(z)
    total = product + addend
    part = total - product
    lost = (product - (total - part)) + (addend - part)
    nudge = np.isfinite(total) & (lost != 0) & (total.view(np.uint64) % 2 == 0)
    return np.where(nudge, np.nextafter(total, np.copysign(np.inf, lost)), total)


@cache
def triples():
    """Addends that are unrelated to the product, nearly cancel it, are far smaller, or are 0."""
    x, y = pairs()
    product = widened(x) * widened(y)
    addends = [np.roll(x, 5), rounded(-product), rounded(product * 2.0**-40), np.zeros_like(x)]
    x, y, z = np.tile(x, len(addends)), np.tile(y, len(addends)), np.concatenate(addends)
    exact = fused(x, y, z)
    as_float = exact.astype(np.float32)
    near_a_tie = (as_float != exact) & (as_float.view(np.uint32) & 0xFFFF == 0x8000)
    return x, y, z, exact, near_a_tie


def check_fma(device, place, forms, near_a_tie):
    *arrays, is_near = triples()
    kept = (is_near == near_a_tie) & is_comparable(device, place, *arrays)
    x, y, z, exact = (each[kept] for each in arrays)
    for form in forms:
        actual = FUNCTIONS["fma"](device, place, form, x, y, z)
        expect(actual, rounded(exact), a=x, b=y, c=z, form=form)


@overloads(["fma"], 3)
def test_the_product_is_not_rounded(device, place, name, forms):
    check_fma(device, place, forms, near_a_tie=False)


@overloads(["fma"], 3)
def test_a_small_addend_breaks_a_tie(device, place, name, forms):
    """These sums round to a tie as floats, so going through float rounds half of them wrongly."""
    check_fma(device, place, forms, near_a_tie=True)
