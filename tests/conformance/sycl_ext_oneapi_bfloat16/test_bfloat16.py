"""Conversions and operators, on the host and in kernels, against exact arithmetic rounded once."""

import operator

import numpy as np
import pytest
from bfloat16_model import EVERY_VALUE, SubnormalFilter, pairs, rounded, widened

from syclspec.testing import Suite, bfloat16, covers, expect, needs

ALIAS = "using sycl::ext::oneapi::bfloat16;"
suite = Suite("sycl_ext_oneapi_bfloat16", host=ALIAS, kernel=ALIAS)
pytestmark = [
    pytest.mark.parametrize("place", ["host", "kernel"]),
    pytest.mark.filterwarnings("ignore::RuntimeWarning"),  # overflow and NaN are meant
]
is_comparable = SubnormalFilter(suite)


class Elementwise:
    """Statements about element `i` of some arrays, compiled for both places."""

    def __init__(self, parameters, statements):
        loop = f"for (size_t i = 0; i < count; ++i) {{ {statements} }}"
        self.host = suite.host(f"size_t count, {parameters}", loop)
        self.kernel = suite.kernel(parameters, statements)

    def __call__(self, device, place, *arrays):
        if place == "host":
            self.host(device, len(arrays[0]), *arrays)
        else:
            self.kernel(device, *arrays, size=len(arrays[0]))


def blank(like, dtype=bfloat16, columns=()):
    return np.full((len(like), *columns), 77, dtype)


def named(**declarations):
    """One case for each keyword, which covers the declaration that is its value."""
    cases = [pytest.param(n, id=n, marks=covers(d)) for n, d in declarations.items()]
    return pytest.mark.parametrize("name", cases)


def narrow(type):
    return Elementwise(
        f"const {type}* x, bfloat16* made, bfloat16* assigned, bool* returns_itself",
        """
        made[i] = bfloat16(x[i]);
        returns_itself[i] = &(assigned[i] = x[i]) == &assigned[i];
        """,
    )


from_float, from_half = narrow("float"), narrow("sycl::half")


def check_narrowing(device, place, convert, x, name):
    made, assigned, returns_itself = blank(x), blank(x), blank(x, bool)
    convert(device, place, x, made, assigned, returns_itself)
    expected = rounded(x.astype(np.float64))
    expect(made if name == "constructor" else assigned, expected, x=x)
    if name == "assignment":
        expect(returns_itself, True)


@covers("oneapi::bfloat16")
@named(constructor="bfloat16::bfloat16(float)", assignment="bfloat16::operator=(float)")
def test_floats_round_to_nearest_even(device, place, name):
    """Each bfloat16, and the floats at and on both sides of each tie between two."""
    upper = EVERY_VALUE.view(np.uint16).astype(np.uint32) << 16
    lower = np.array([0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF], np.uint32)
    x = (upper[:, None] | lower).ravel().view(np.float32)
    check_narrowing(device, place, from_float, x, name)


@named(constructor="bfloat16::bfloat16(half)", assignment="bfloat16::operator=(half)")
@needs(aspect="fp16")
def test_every_half_rounds_to_nearest_even(device, place, name):
    check_narrowing(device, place, from_half, EVERY_VALUE.view(np.float16), name)


to_float = Elementwise("const bfloat16* x, float* out", "out[i] = x[i].operator float();")
to_half = Elementwise("const bfloat16* x, sycl::half* out", "out[i] = x[i].operator sycl::half();")
to_bool = Elementwise("const bfloat16* x, bool* out", "bfloat16 a = x[i]; out[i] = bool(a);")
negate = Elementwise("const bfloat16* x, bfloat16* out", "bfloat16 a = x[i]; out[i] = -a;")


@covers("bfloat16::operator float")
def test_every_value_widens_exactly(device, place):
    out = blank(EVERY_VALUE, np.float32)
    to_float(device, place, EVERY_VALUE, out)
    expect(out, widened(EVERY_VALUE), x=EVERY_VALUE)


@covers("bfloat16::operator sycl::half")
@needs(aspect="fp16")
def test_every_value_converts_to_half(device, place):
    """The rounding is not specified, so what a half cannot hold may go to either neighbour."""
    x = EVERY_VALUE[~(np.abs(widened(EVERY_VALUE)) > 65504) | np.isinf(EVERY_VALUE)]
    out = blank(x, np.float16)
    to_half(device, place, x, out)
    exact = widened(x).astype(np.float16) == widened(x)
    expect(out[exact], widened(x[exact]), x=x[exact])
    expect(out[~exact], widened(x[~exact]), ulp=1, x=x[~exact])


@covers("bfloat16::operator bool")
def test_only_zero_is_false(device, place):
    x = EVERY_VALUE[is_comparable(device, place, EVERY_VALUE)]
    out = blank(x, bool)
    to_bool(device, place, x, out)
    expect(out, widened(x) != 0, x=x)


@covers("bfloat16::operator-(bfloat16)")
def test_negation(device, place):
    x = EVERY_VALUE[is_comparable(device, place, EVERY_VALUE)]
    out = blank(x)
    negate(device, place, x, out)
    expect(out, -widened(x), x=x)


STEPS = {"++a": 1, "--a": -1, "a++": 1, "a--": -1}
step = Elementwise(
    "const bfloat16* x, bfloat16* after, bfloat16* result, bool* returns_itself",
    "".join(
        f"{{ bfloat16 a = x[i]; auto&& r = {expression}; const size_t n = 4 * i + {column};"
        "  after[n] = a; result[n] = r; returns_itself[n] = &r == &a; }\n"
        for column, expression in enumerate(STEPS)
    ),
)


@named(
    pre_increment="bfloat16::operator++(bfloat16)",
    pre_decrement="bfloat16::operator--(bfloat16)",
    post_increment="bfloat16::operator++(bfloat16, int)",
    post_decrement="bfloat16::operator--(bfloat16, int)",
)
def test_steps_of_one(device, place, name):
    x, is_prefix = EVERY_VALUE, name.startswith("pre")
    column = 2 * (not is_prefix) + name.endswith("decrement")
    after, result = blank(x, columns=[4]), blank(x, columns=[4])
    returns_itself = blank(x, bool, [4])
    step(device, place, x, after, result, returns_itself)
    expected = rounded(widened(x) + list(STEPS.values())[column])
    expect(after[:, column], expected, x=x, of="the operand")
    expect(result[:, column], expected if is_prefix else x, x=x, of="the result")
    expect(returns_itself[:, column], is_prefix)


ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}
OPERANDS = {
    "both": [("bfloat16", "bfloat16")],
    "left": [("bfloat16", "float"), ("bfloat16", "int")],
    "right": [("float", "bfloat16"), ("int", "bfloat16")],
}
SIGNATURES = {"both": "bfloat16, bfloat16", "left": "bfloat16, T", "right": "T, bfloat16"}


def stores(array, operators):
    return "".join(
        f"{array}[{len(operators)} * i + {column}] = x[i] {sign} y[i];\n"
        for column, sign in enumerate(operators)
    )


binary = {
    (left, right): Elementwise(
        f"const {left}* x, const {right}* y, bfloat16* values, bool* truths",
        stores("values", ARITHMETIC) + stores("truths", COMPARISONS),
    )
    for types in OPERANDS.values()
    for left, right in types
}
compound = Elementwise(
    "const bfloat16* x, const bfloat16* y, bfloat16* values, bool* returns_itself",
    "".join(
        f"{{ const size_t n = 4 * i + {column}; values[n] = x[i];"
        f"  returns_itself[n] = &(values[n] {sign}= y[i]) == &values[n]; }}\n"
        for column, sign in enumerate(ARITHMETIC)
    ),
)


def operand(values, type):
    """These values as another type. Some gain bits that a bfloat16 cannot hold."""
    if type == "bfloat16":
        return values
    extra = np.arange(len(values), dtype=np.uint32) % 3
    if type == "float":
        bits = values.astype(np.float32).view(np.uint32)
        return (bits | extra * 0x2001).view(np.float32)
    whole = np.nan_to_num(widened(values)).clip(-(2**20), 2**20).astype(np.int32)
    return whole + (extra == 2)


def apply_binary(device, place, types):
    x, y = (operand(values, type) for values, type in zip(pairs(), types, strict=True))
    values, truths = blank(x, columns=[4]), blank(x, bool, [6])
    binary[types](device, place, x, y, values, truths)
    return x, y, values, truths


def check_arithmetic(device, place, sign, actual, x, y):
    """The spec lets the work be done in float, whose own rounding can move a result off a tie."""
    exact = ARITHMETIC[sign](widened(x), widened(y))
    # SYCL allows a kernel's float division an error of 2.5 units in the last place.
    error = 2.0**-24 * (5 if sign == "/" else 1)
    low, high = rounded(exact * (1 - error)), rounded(exact * (1 + error))
    expected = np.where((actual == low) & (low != high), low, rounded(exact))
    expected = np.where((actual == high) & (low != high), high, expected)
    if x.dtype == y.dtype and sign != "/":
        expected = rounded(exact)  # a float is wide enough to round these only once
    kept = is_comparable(device, place, x, y, exact)
    expect(actual[kept], expected[kept], x=x[kept], y=y[kept])


def each_operator(operators, suffix=""):
    sides = ["both"] if suffix else SIGNATURES
    cases = [
        pytest.param(
            sign,
            side,
            id=f"{function.__name__}-{side}",
            marks=covers(f"bfloat16::operator{sign}{suffix}({SIGNATURES[side]})"),
        )
        for sign, function in operators.items()
        for side in sides
    ]
    return pytest.mark.parametrize(("sign", "side"), cases)


@each_operator(ARITHMETIC)
def test_arithmetic(device, place, sign, side):
    for types in OPERANDS[side]:
        x, y, values, _ = apply_binary(device, place, types)
        check_arithmetic(device, place, sign, values[:, list(ARITHMETIC).index(sign)], x, y)


@each_operator(ARITHMETIC, "=")
def test_compound_assignment(device, place, sign, side):
    x, y = pairs()
    values, returns_itself = blank(x, columns=[4]), blank(x, bool, [4])
    compound(device, place, x, y, values, returns_itself)
    column = list(ARITHMETIC).index(sign)
    check_arithmetic(device, place, sign, values[:, column], x, y)
    expect(returns_itself[:, column], True)


@each_operator(COMPARISONS)
def test_comparison(device, place, sign, side):
    for types in OPERANDS[side]:
        x, y, _, truths = apply_binary(device, place, types)
        kept = is_comparable(device, place, x, y)
        x, y, actual = x[kept], y[kept], truths[kept, list(COMPARISONS).index(sign)]
        expect(actual, COMPARISONS[sign](widened(x), widened(y)), x=x, y=y)
