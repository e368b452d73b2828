"""Every member of sub_group_mask against a bit-set model, at every sub-group size.

Each sub-group takes one pair of bit patterns, and each of its work-items another position `n`.
In the model a mask is a 64-bit number.
"""

from functools import cache

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs, timed, unsupported

suite = Suite(
    "sycl_ext_oneapi_sub_group_mask",
    kernel="""
    using sycl::ext::oneapi::group_ballot;
    using mask = sycl::ext::oneapi::sub_group_mask;

    inline mask make(sycl::sub_group lanes, uint64_t bits) {
    #if SYCL_EXT_ONEAPI_SUB_GROUP_MASK >= 2 // a vote takes several times as long to compile
      return mask(bits & ~0ull >> (64 - lanes.get_max_local_range()[0]));
    #else
      return group_ballot(lanes, bits >> lanes.get_local_linear_id() & 1);
    #endif
    }
    inline uint64_t bits_of(const mask& m) {
      uint64_t bits = 0;
      m.extract_bits(bits);
      return bits;
    }
    template <typename T, size_t K> sycl::marray<T, K> pieces(uint64_t bits) {
      sycl::marray<T, K> array;
      for (size_t k = 0; k < K; ++k)
        array[k] = T(k * sizeof(T) < 8 ? bits >> k * sizeof(T) * 8 : ~bits);
      return array;
    }
    """,
)

HOLDS = "the right object is returned, operands are unchanged, and no bit hides above size()"
ONE, ALL = np.uint64(1), ~np.uint64(0)


def ones(count):
    return ALL >> np.uint64(64 - min(count, 64))


def bit(a, n):
    return a >> n & ONE


def table(a, size):
    return bit(a[..., None], np.arange(size, dtype=np.uint64))


def lowest(a, size):
    return np.where(a, table(a, size).argmax(-1), size).astype(np.uint64)


def highest(a, size):
    return np.where(a, size - 1 - table(a, size)[..., ::-1].argmax(-1), size).astype(np.uint64)


def assigned(a, n, value):
    return a & ~(ONE << n) | value << n


def inserted(a, n, x, width, size):
    return (a & ~(ones(width) << n) | (x & ones(width)) << n) & ones(size)


@cache
def cases(size):
    """Columns a and b of bit patterns, a row of each position n, and 64 random bits x for each."""
    random = np.random.default_rng(size).integers(0, ALL, (size + 2, 96), np.uint64, True)
    single = ONE << np.arange(size, dtype=np.uint64)
    edges = np.array([0, ALL, ALL // 3, ~(ALL // 3)], np.uint64)
    a = np.concatenate([edges, single, ~single, random[0]]) & ones(size)
    b = np.resize(random[1], a.shape) & ones(size)
    # Equal pairs, and for each position a pair that differs there alone.
    a, b = np.concatenate([a, a, b[:size]]), np.concatenate([b, a, b[:size] ^ single])
    x = np.resize(random[2:], (len(a), size))
    x[:2] = [[ALL], [0]]
    return a[:, None], b[:, None], np.arange(size, dtype=np.uint64), x


def operation(code):
    """A kernel on the masks `a` and `b`. It sets `out`, or leaves a mask to look at in `a`."""
    ending = "" if "out =" in code else "out = bits_of(a); holds &= a == (a & make(lanes, ~0ull));"
    return suite.kernel(
        "const uint64_t* as, const uint64_t* bs, const uint64_t* ns, const uint64_t* xs, "
        "uint64_t* outs, bool* held",
        f"""
        sycl::sub_group lanes = item.get_sub_group();
        mask a = make(lanes, as[i]), b = make(lanes, bs[i]);
        const mask& constant = a;
        uint64_t n = ns[i], x = xs[i], out = 0;
        bool holds = true;
        {code};
        {ending}
        outs[i] = out;
        held[i] = holds;
        """,
        per_sub_group_size=True,
    )


def run(device, kernel, size, **instead):
    """The kernel's inputs, its `out` and its `holds`."""
    if size > 64:
        unsupported("The model holds 64 bits.")
    inputs = dict(zip("abnx", cases(size), strict=True)) | instead
    arrays = np.broadcast_arrays(*inputs.values())
    out, held = np.zeros(arrays[0].shape, np.uint64), np.zeros(arrays[0].shape, bool)
    kernel(device, *arrays, out, held, group=size, sub_group_size=size)
    return inputs, out, held


def check(device, kernel, model, size, **instead):
    inputs, out, held = run(device, kernel, size, **instead)
    names = model.__code__.co_varnames
    shown = {name: inputs[name] for name in names if name != "size"}
    expect(out, model(**{name: {**inputs, "size": size}[name] for name in names}), **shown)
    expect(held, True, checked=HOLDS, **shown)


def members(*rows):
    """One test for each row of a name, the declaration covered, its use in C++ and its model."""
    return pytest.mark.parametrize(
        ("kernel", "model"),
        [pytest.param(operation(use), model, id=id, marks=covers(m)) for id, m, use, model in rows],
    )


M, REFERENCE = "sub_group_mask::", "sub_group_mask::reference::"


@members(
    ("size", M + "size", "out = constant.size()", lambda size: size),
    ("count", M + "count", "out = constant.count()", lambda a, size: table(a, size).sum(-1)),
    ("none", M + "none", "out = constant.none()", lambda a: a == 0),
    ("any", M + "any", "out = constant.any()", lambda a: a != 0),
    ("all", M + "all", "out = constant.all()", lambda a, size: a == ones(size)),
    ("low", M + "find_low", "out = constant.find_low()[0]", lambda a, size: lowest(a, size)),
    ("high", M + "find_high", "out = constant.find_high()[0]", lambda a, size: highest(a, size)),
    ("test", M + "test", "out = constant.test(n)", bit),
    ("index", M + "operator[](id) const", "out = constant[n]", bit),
    ("equal", M + "operator==", "out = constant == b", lambda a, b: a == b),
    ("unequal", M + "operator!=", "out = constant != b", lambda a, b: a != b),
    ("room", M + "max_bits", "out = mask::max_bits >= a.size()", lambda: True),
)
def test_query(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


@members(
    ("set_all", M + "set()", "a.set()", lambda size: ones(size)),
    ("reset_all", M + "reset()", "a.reset()", lambda: 0),
    ("flip_all", M + "flip()", "a.flip()", lambda a, size: ~a & ones(size)),
    ("set", M + "set(id, bool)", "a.set(n)", lambda a, n: a | ONE << n),
    ("put", M + "set(id, bool)", "a.set(n, x & 1)", lambda a, n, x: assigned(a, n, x & ONE)),
    ("reset", M + "reset(id)", "a.reset(n)", lambda a, n: a & ~(ONE << n)),
    ("flip", M + "flip(id)", "a.flip(n)", lambda a, n: a ^ ONE << n),
    ("low", M + "reset_low", "a.reset_low()", lambda a: a & (a - ONE)),
    ("high", M + "reset_high", "a.reset_high()", lambda a, size: a & ~(ONE << highest(a, size))),
    ("and", M + "operator&=", "holds = &(a &= b) == &a", lambda a, b: a & b),
    ("or", M + "operator|=", "holds = &(a |= b) == &a", lambda a, b: a | b),
    ("xor", M + "operator^=", "holds = &(a ^= b) == &a", lambda a, b: a ^ b),
    ("up", M + "operator<<=", "holds = &(a <<= n) == &a", lambda a, n, size: a << n & ones(size)),
    ("down", M + "operator>>=", "holds = &(a >>= n) == &a", lambda a, n: a >> n),
)
def test_change(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


def fresh(expression):
    """The expression's value, which must leave its operand as it was."""
    return f"mask made = {expression}; holds = bits_of(a) == as[i]; a &= made; a |= made"


@members(
    ("not", M + "operator~", fresh("~constant"), lambda a, size: ~a & ones(size)),
    ("and", "operator&", fresh("a & b"), lambda a, b: a & b),
    ("or", "operator|", fresh("a | b"), lambda a, b: a | b),
    ("xor", "operator^", fresh("a ^ b"), lambda a, b: a ^ b),
    ("up", M + "operator<<", fresh("constant << n"), lambda a, n, size: a << n & ones(size)),
    ("down", M + "operator>>", fresh("constant >> n"), lambda a, n: a >> n),
)
def test_new_mask(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


@members(
    ("up", M + "operator<<", "out = bits_of(constant << n)", lambda a, n: 0),
    ("down", M + "operator>>", "out = bits_of(constant >> n)", lambda a, n: 0),
    ("up_in_place", M + "operator<<=", "a <<= n", lambda a, n: 0),
    ("down_in_place", M + "operator>>=", "a >>= n", lambda a, n: 0),
)
def test_shift_past_the_size(device, sub_group_size, kernel, model):
    within_a_word = np.linspace(sub_group_size, max(sub_group_size, 63), sub_group_size)
    for shifts in (within_a_word, 64 + np.arange(sub_group_size)):
        check(device, kernel, model, sub_group_size, n=shifts.astype(np.uint64))


@members(
    (
        "index",
        M + "operator[](id)",
        "holds = a[n] == bool(as[i] >> n & 1); a[n] = !(as[i] >> n & 1)",
        lambda a, n: a ^ ONE << n,
    ),
    ("read", REFERENCE + "operator bool", "out = bool(a[n])", bit),
    ("not", REFERENCE + "operator~", "out = ~a[n]", lambda a, n: bit(~a, n)),
    (
        "assign",
        REFERENCE + "operator=(bool)",
        "auto r = a[n]; holds = &(r = bool(x & 1)) == &r",
        lambda a, n, x: assigned(a, n, x & ONE),
    ),
    (
        "copy",
        REFERENCE + "operator=(reference)",
        "auto r = a[n]; holds = &(r = b[x % b.size()]) == &r",
        lambda a, b, n, x, size: assigned(a, n, bit(b, x % np.uint64(size))),
    ),
    (
        "flip",
        REFERENCE + "flip",
        "auto r = a[n]; holds = &r.flip() == &r",
        lambda a, n: a ^ ONE << n,
    ),
)
def test_reference(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


def by_type(*rows):
    """Several types in one kernel: the case's `x` chooses among the rows of C++ and bit counts."""
    code = " else ".join(f"if (x % {len(rows)} == {k}) {{{row[0]};}}" for k, row in enumerate(rows))

    def each(x, model):
        return np.choose((x % np.uint64(len(rows))).astype(int), [model(row[1]) for row in rows])

    return operation(code), each


UNSIGNED = {"uint8_t": 8, "uint16_t": 16, "uint32_t": 32, "uint64_t": 64}
SIGNED = {"int8_t": 8, "int16_t": 16, "int32_t": 32}
ARRAYS = {"uint8_t, 3": 24, "uint16_t, 2": 32, "uint32_t, 4": 128}

extract, each_extract = by_type(
    *(
        (f"{name} v = x; constant.extract_bits(v, n); out = std::make_unsigned_t<{name}>(v)", width)
        for name, width in (UNSIGNED | SIGNED).items()
    ),
    *(
        (
            f"auto v = pieces<{name}>(x); constant.extract_bits(v, n); "
            "for (size_t k = 0, at = 0; k < v.size(); ++k, at += 8 * sizeof v[0]) "
            "if (at < 64) out = out | uint64_t(v[k]) << at; else holds &= v[k] == 0",
            width,
        )
        for name, width in ARRAYS.items()
    ),
    ("uint8_t v = x; constant.extract_bits(v); holds = v == uint8_t(as[i]); out = as[i] >> n", 64),
)


@covers(M + "extract_bits")
def test_extract_bits(device, sub_group_size):
    inputs, out, held = run(device, extract, sub_group_size)
    a, n, x = inputs["a"], inputs["n"], inputs["x"]
    expect(out, each_extract(x, lambda width: a >> n & ones(width)), a=a, n=n, x=x)
    expect(held, True, a=a, n=n, x=x)


def inserting(values):
    return by_type(*((f"a.insert_bits({v}, n); out = bits_of(a)", w) for v, w in values.items()))


def check_insertion(device, size, kernel, each):
    inputs, out, _ = run(device, kernel, size)
    a, n, x = inputs["a"], inputs["n"], inputs["x"]
    expect(out, each(x, lambda width: inserted(a, n, x, width, size)), a=a, n=n, x=x)


insert_unsigned = inserting(
    {f"{name}(x)": width for name, width in UNSIGNED.items()}
    | {f"pieces<{name}>(x)": width for name, width in ARRAYS.items()}
)
insert_signed = inserting({f"{name}(x)": w for name, w in SIGNED.items()} | {"int64_t(x)": 64})


@covers(M + "insert_bits")
def test_insert_unsigned_bits(device, sub_group_size):
    check_insertion(device, sub_group_size, *insert_unsigned)


@covers(M + "insert_bits")
def test_insert_signed_bits(device, sub_group_size):
    check_insertion(device, sub_group_size, *insert_signed)


@members(("whole", M + "insert_bits", "a.insert_bits(x)", lambda x, size: x & ones(size)))
def test_insertion_drops_excess_bits(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


def made(arguments, *, visible=False):
    """With `visible`, only the bits below size() are looked at."""
    ending = "out = bits_of(a)" if visible else ""
    return f"mask made{arguments}; holds = made.size() == a.size(); a = made; {ending}"


FROM_NUMBER, FROM_ARRAY = M + "sub_group_mask(unsigned long long)", M + "sub_group_mask(marray)"


@needs(version=2)
@members(
    ("empty", M + "sub_group_mask()", made(""), lambda: 0),
    ("number", FROM_NUMBER, made("(x)", visible=True), lambda x, size: x & ones(size)),
    (
        "short_array",
        FROM_ARRAY,
        made("(pieces<int8_t, 3>(x))", visible=True),
        lambda x, size: x & ones(min(size, 24)),
    ),
    (
        "long_array",
        FROM_ARRAY,
        made("(pieces<uint32_t, 4>(x))", visible=True),
        lambda x, size: x & ones(size),
    ),
    (
        "copy",
        M + "sub_group_mask(sub_group_mask)",
        "mask copy(b); b.flip(); holds = copy.size() == b.size(); out = bits_of(copy)",
        lambda b: b,
    ),
    ("assign", M + "operator=", "holds = &(a = b) == &a; b.flip()", lambda b: b),
)
def test_construct(device, sub_group_size, kernel, model):
    check(device, kernel, model, sub_group_size)


def against_set(argument):
    return operation(f"mask made({argument}); a.set(); out = made == a")


@needs(version=2)
@pytest.mark.parametrize(
    "kernel",
    [
        pytest.param(against_set("x"), id="number", marks=covers(FROM_NUMBER)),
        pytest.param(against_set("pieces<uint16_t, 4>(x)"), id="array", marks=covers(FROM_ARRAY)),
    ],
)
def test_all_ones_equals_set(device, sub_group_size, kernel):
    """What the argument holds from bit size() upwards must be dropped."""
    _, equal, _ = run(device, kernel, sub_group_size, x=ALL)
    expect(
        equal.astype(bool),
        True,
        checked="a mask made from val equals one after set()",
        val=ALL,
        size=sub_group_size,
    )


alone = operation("if (x & 1) a[n] = !a[n]; else if (x & 2) a.reset()")


@covers("oneapi::sub_group_mask", "sub_group_mask::reference")
def test_work_items_use_masks_independently(device, sub_group_size):
    def model(a, n, x):
        return np.where(x & ONE, a ^ ONE << n, np.where(x & np.uint64(2), 0, a))

    check(device, alone, model, sub_group_size)


ballot = suite.kernel(
    "const bool* votes, uint32_t* group, uint64_t* lane, uint64_t* chosen, uint64_t* everybody",
    """
    sycl::sub_group lanes = item.get_sub_group();
    group[i] = lanes.get_group_linear_id();
    lane[i] = lanes.get_local_linear_id();
    mask some = group_ballot(lanes, votes[i]);
    for (uint32_t k = 0; k < some.size(); ++k) chosen[i] |= uint64_t(some.test(k)) << k;
    everybody[i] = bits_of(group_ballot(lanes));
    """,
    per_sub_group_size=True,
)


@covers("group_ballot")
@pytest.mark.parametrize("halves", [4, 3], ids=["full", "last_is_partial"])
def test_ballot(device, sub_group_size, halves):
    width = max(sub_group_size * halves // 2, 1)
    votes = np.random.default_rng(width).random((32, width)) < np.linspace(0, 1, 32)[:, None]
    group = np.zeros(votes.shape, np.uint32)
    lane, chosen, everybody = (np.zeros(votes.shape, np.uint64) for _ in range(3))
    ballot(
        device, votes, group, lane, chosen, everybody, group=width, sub_group_size=sub_group_size
    )
    fellows = (group[:, :, None] == group[:, None, :]) * (ONE << lane)[:, None, :]
    expect(chosen, (fellows * votes[:, None, :]).sum(-1), lane=lane, work_group_size=width)
    expect(everybody, fellows.sum(-1), lane=lane, work_group_size=width)


def constraint(name, member, call, allowed, refused):
    """Whether `call` is well formed for an `x` of each of the types."""
    verdicts = (f"*out++ = std::is_invocable_v<decltype(use), {t}&>;" for t in (allowed, refused))
    use = f"auto use = [](auto& x) -> decltype(void({call})) {{}};"
    kernel = suite.kernel("bool* out", use + "".join(verdicts))
    version = needs(version=2 if member == FROM_ARRAY else None)
    return pytest.param(kernel, id=name, marks=[covers(member, kind="constraints"), version])


INSERT, EXTRACT = (f"std::declval<mask&>().{verb}_bits(x)" for verb in ("insert", "extract"))
INTEGERS, FLOATS = "sycl::marray<int, 2>", "sycl::marray<float, 2>"


@pytest.mark.parametrize(
    "kernel",
    [
        constraint(
            "ballot", "group_ballot", "group_ballot(x)", "sycl::sub_group", "sycl::group<1>"
        ),
        constraint("insert", M + "insert_bits", INSERT, "short", "float"),
        constraint("insert_array", M + "insert_bits", INSERT, INTEGERS, FLOATS),
        constraint("extract", M + "extract_bits", EXTRACT, "short", "float"),
        constraint("extract_array", M + "extract_bits", EXTRACT, INTEGERS, FLOATS),
        constraint("construct", FROM_ARRAY, "mask{x}", INTEGERS, FLOATS),
    ],
)
def test_constraint(device, kernel):
    accepted = np.zeros(2, bool)
    kernel(device, accepted, size=1)
    expect(accepted, [True, False], argument=["an allowed type", "a type that is not allowed"])


def repeating(step):
    return suite.kernel(
        "uint64_t* bits, int rounds",
        f"""
        mask m = make(item.get_sub_group(), bits[i]);
        uint64_t sum = bits[i];
        for (int k = 0; k < rounds; ++k) {{ m.flip(sum % m.size()); sum = sum * 3 + {step}; }}
        bits[i] = sum;
        """,
    )


TIMED = {"count": "m.count()", "find_low": "m.find_low()[0]", "shift": "bits_of(m << 1)"}


@timed
@pytest.mark.parametrize("kernel", [*map(repeating, TIMED.values())], ids=TIMED)
def test_mask_operations(device, kernel):
    return kernel(device, np.arange(2048, dtype=np.uint64) * (ALL // 4099), 100)
