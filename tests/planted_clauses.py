"""A made-up extension and its header, in which most functions have a planted fault."""

from typing import NamedTuple

from support import source_block, write_spec

NAME = "sycl_ext_acme_lanes"


class Planted(NamedTuple):
    signature: str  # `NAME` stands for the function's name
    clauses: str
    body: str | None  # None leaves it undefined
    verdict: str  # the outcome, and then the reason unless it is a pass


def throws(condition, code="invalid"):
    return f"_Throws:_ An `exception` with the `errc::{code}` error code if {condition}."


def refuse(condition, code="invalid"):
    return f'if ({condition}) throw exception(errc::{code}, "refused");'


_SIZED = "void NAME(queue q, size_t width, size_t pitch)"
_WIDE = throws("`width` is greater than `pitch`")
_COUNTED = "void NAME(queue q, size_t count)"
_POINTED = "void NAME(queue q, int* data)"
_FILLING = "void NAME(queue q, int* data, int value, size_t count)"
_FILLS = "_Effects:_ Equivalent to `std::fill_n(data, count, value);`."
_NUMBERS = "int NAME(const device& dev, int a, int b)"
_LARGER = "_Returns:_ `a` if `a > b`, otherwise `b`."
_ASKED = "int NAME(const device& dev)"
_EVEN = "_Preconditions:_ `n` is a multiple of 2.\n\n_Returns:_ `n / 2`."
_OUTSIDE = throws("`0 < count <= 4` is `false`")
_ORDER = throws("`q` is not an in-order queue")
_SPARED = throws("`count` is 0") + " However, no exception is thrown if the lanes are idle."
_STEP = "size_t NAME(queue q, size_t count)"
_STOPS = "_Returns:_ 0 if `count` is 0. Otherwise, returns `count - 1`."
_OPEN = "_Returns:_ `count / 2`.\n\n_Remarks:_ If `count` is odd, the result is unspecified."
_IN_WORDS = "_Returns:_ The larger of `a` and `b`."
_IFF = "_Returns:_ `true` if and only if `a` is greater than `b`."
_EIGHT = "_Returns:_ The number of lanes, which is always equal to 8."
_OWN = "_Returns:_ A `sub_group` that represents the sub-group of the calling work-item."
_TWO = (
    "_Throws:_\n\n* An `exception` with the `errc::invalid` error code if `count` is less than 3.\n"
    "* An `exception` with the `errc::runtime` error code if `count` is less than 5."
)

ON_THE_HOST = {
    "bounded": Planted(_SIZED, _WIDE, refuse("width > pitch"), "pass"),
    "in_range": Planted(_COUNTED, _OUTSIDE, refuse("count < 1 || count > 4"), "pass"),
    "out_of_order": Planted("void NAME(queue q)", _ORDER, refuse("!q.is_in_order()"), "pass"),
    "ignores_order": Planted("void NAME(queue q)", _ORDER, "", "fail does-not-throw"),
    "spares_zero": Planted(_COUNTED, _SPARED, "", "pass"),
    "stops_at_zero": Planted(_STEP, _STOPS, "return count ? count - 1 : 0;", "pass"),
    "wraps_at_zero": Planted(_STEP, _STOPS, "return count - 1;", "fail wrong-value"),
    "open_if_odd": Planted(_STEP, _OPEN, "return count % 2 ? 0 : count / 2;", "pass"),
    "greater": Planted(_NUMBERS, _IN_WORDS, "return std::max(a, b);", "pass"),
    "smaller": Planted(_NUMBERS, _IN_WORDS, "return std::min(a, b);", "fail wrong-value"),
    "only_if": Planted(
        "bool NAME(queue q, int a, int b)", _IFF, "return a >= b;", "fail wrong-value"
    ),
    "always_eight": Planted(_ASKED, _EIGHT, "return 8;", "pass"),
    "not_eight": Planted(_ASKED, _EIGHT, "return 4;", "fail out-of-bounds"),
    "clamps": Planted(
        "int NAME(queue q, int x, int low, int high)",
        "_Returns:_ `std::clamp(x, low, high)`.",
        "return x > high ? high : x < low ? low : x;",
        "pass",
    ),
    "unbounded": Planted(_SIZED, _WIDE, "", "fail does-not-throw"),
    "off_by_one": Planted(_SIZED, _WIDE, refuse("width > pitch + 1"), "fail does-not-throw"),
    "too_strict": Planted(_SIZED, _WIDE, refuse("width >= pitch"), "fail throws"),
    "other_code": Planted(_SIZED, _WIDE, refuse("width > pitch", "runtime"), "fail wrong-errc"),
    "either_code": Planted(_COUNTED, _TWO, refuse("count < 5", "runtime"), "pass"),
    "takes_zero": Planted(_COUNTED, throws("`count` is zero"), "", "fail does-not-throw"),
    "refuses_null": Planted(_POINTED, throws("`data` is null"), refuse("!data"), "pass"),
    "follows_null": Planted(_POINTED, throws("`data` is null"), "*data = 1;", "fail crash"),
    "half_aligned": Planted(
        _POINTED,
        throws("`data` is not aligned to 16 bytes"),
        refuse("std::uintptr_t(data) % 8"),
        "fail does-not-throw",
    ),
    "other_context": Planted(
        "void NAME(queue q, const context& ctx)",
        throws("`q` and `ctx` do not have the same context"),
        "",
        "fail does-not-throw",
    ),
    "other_backend": Planted(
        "void NAME(queue q)",
        throws("the backend of `q` is not `backend::ext_acme`", "backend_mismatch"),
        refuse("true", "backend_mismatch"),
        "pass",
    ),
    "own_backend": Planted(
        "void NAME(queue q)", throws("the backend of `q` is OpenCL"), "", "fail does-not-throw"
    ),
    "unordered": Planted(
        "void NAME(queue q)",
        throws("`q` does not have the `property::queue::in_order` property"),
        refuse("true"),
        "fail throws",
    ),
    "any_order": Planted(
        "void NAME(queue q)",
        throws("`q` does not have the `property::queue::in_order` property"),
        "",
        "fail does-not-throw",
    ),
    "when_busy": Planted(_COUNTED, throws("the lanes are busy"), "", "untested not-understood"),
    "fills": Planted(_FILLING, _FILLS, "while (count--) data[count] = value;", "pass"),
    "overfills": Planted(
        _FILLING, _FILLS, "std::fill_n(data, count + 1, value);", "fail wrong-memory"
    ),
    "larger": Planted(_NUMBERS, _LARGER, "return std::max(a, b);", "pass"),
    "always_first": Planted(_NUMBERS, _LARGER, "return a;", "fail wrong-value"),
    "halves": Planted("int NAME(queue q, int n)", _EVEN, "return (n + 1) >> 1;", "pass"),
    "of_primes": Planted(
        "int NAME(queue q, int n)",
        "_Preconditions:_ `n` is a prime.\n\n_Returns:_ `n - 1`.",
        "std::abort();",
        "untested precondition-not-understood",
    ),
    "ticket": Planted(_ASKED, "_Returns:_ A number.", "static int n; return ++n;", ""),
    "next_ticket": Planted(
        _ASKED,
        "_Effects:_ Equivalent to `ticket(dev)`.",
        "return ticket(dev);",
        "untested not-repeatable",
    ),
    "hints": Planted(
        _POINTED, "_Effects:_ Equivalent to `q.wait();`.", "", "untested nothing-observed"
    ),
    "misspelt": Planted(
        _ASKED, "_Returns:_ `dev.has(1, 2)`.", "return 1;", "inconclusive does-not-compile"
    ),
    "escapes": Planted(_ASKED, "_Returns:_ `getpid()`.", "return 1;", "untested code-not-allowed"),
    "positive": Planted(_ASKED, "The value is at least 1.", "return 1;", "pass"),
    "not_positive": Planted(_ASKED, "The value is at least 1.", "return 0;", "fail out-of-bounds"),
    "uneven": Planted(_ASKED, "The value is a multiple of 4.", "return 6;", "fail out-of-bounds"),
}
_OF_GROUP = "size_t NAME(sub_group g)"
_LANE = "_Returns:_ `g.get_local_linear_id()`."
_MIX = "template <typename T> T NAME(T x, T y)"
IN_KERNELS = {
    "lane": Planted(_OF_GROUP, _LANE, "return g.get_local_id()[0];", "pass"),
    "first_lane": Planted(_OF_GROUP, _LANE, "return 0;", "fail wrong-value"),
    "own_group": Planted(
        "sub_group NAME(nd_item<1> it)",
        "_Returns:_ `it.get_sub_group()`.",
        "return it.get_sub_group();",
        "pass",
    ),
    "callers_group": Planted(
        "sub_group NAME(nd_item<1> it)", _OWN, "return it.get_sub_group();", "pass"
    ),
    "mixes": Planted(_MIX, "_Returns:_ `x * y + x`.", "return x * (y + 1);", "pass"),
    "truncates": Planted(
        _MIX, "_Returns:_ `x * y + x`.", "return int(x * y) + x;", "fail wrong-value"
    ),
    "bumps": Planted(
        "void NAME(int& x)", "_Effects:_ Equivalent to `x += 2;`.", "++x;", "fail wrong-value"
    ),
}


def write(folder, functions, more_spec=(), more_header=""):
    """The paths of the spec and the header."""
    blocks, lines = [], []
    for name, each in functions.items():
        signature = each.signature.replace("NAME", name)
        blocks.append(
            source_block(f"namespace sycl::ext::acme {{ {signature}; }}") + f"\n{each.clauses}\n"
        )
        inline = "" if signature.startswith("template") or each.body is None else "inline "
        lines.append(inline + signature + (";" if each.body is None else f" {{ {each.body} }}"))
    header = folder / "lanes.hpp"
    header.write_text(
        "#pragma once\n#define SYCL_EXT_ACME_LANES 1\nnamespace sycl { inline namespace _V1 {\n"
        "namespace ext::acme {\n" + "\n".join(lines) + f"\n}}\n{more_header}}}}}\n"
    )
    return write_spec(folder, "\n'''\n".join([*blocks, *more_spec]), NAME), header
