"""group_load and group_store against the offsets that a placement gives.

Fast and general paths must both match the one model, so they agree with each other too.
"""

import re
from typing import NamedTuple

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, optimisation, timed

suite = Suite(
    "sycl_ext_oneapi_group_load_store",
    kernel="""
    #include <iterator>
    using namespace sycl::ext::oneapi::experimental;

    // Where a group's stretch of memory starts, counted in work-items.
    template <int D> size_t start(sycl::nd_item<D> item, sycl::group<D> g) {
      return g.get_group_linear_id() * g.get_local_linear_range();
    }
    inline size_t start(sycl::nd_item<1> item, sycl::sub_group g) {
      return start(item, item.get_group()) + g.get_group_linear_id() * g.get_max_local_range()[0];
    }
    template <typename T> auto global(T* pointer) {
      return sycl::address_space_cast<sycl::access::address_space::global_space,
                                      sycl::access::decorated::yes>(pointer);
    }

    template <typename... A> auto loads(int, A&&... a) -> decltype(group_load(a...), true) {
      return true;
    }
    template <typename... A> auto stores(int, A&&... a) -> decltype(group_store(a...), true) {
      return true;
    }
    template <typename... A> bool loads(long, A&&...) { return false; }
    template <typename... A> bool stores(long, A&&...) { return false; }
    struct unrelated {};
    struct copied_by_hand {
      copied_by_hand(int = 0) {}
      copied_by_hand(const copied_by_hand&) {}
      operator int() const { return 0; }
    };
    struct no_default {
      no_default(int) {}
      operator int() const { return 0; }
    };
    struct only_forward : std::iterator_traits<int*> {
      using iterator_category = std::forward_iterator_tag;
    };
    """,
)

DTYPES = {f"{sign}int{n}_t": f"{sign}int{n}" for sign in ("", "u") for n in (8, 16, 32, 64)}
DTYPES["float"] = "float32"
FAST, STRIPED = "full_group, contiguous_memory", "data_placement_striped"


class Case(NamedTuple):
    shape: str  # "scalar", "vec" or "span"
    count: int
    type: str
    properties: str = ""
    iterator: str = "p"
    held_as: str = ""  # the work-item's own type, if it differs from the memory's
    group: str = "item.get_sub_group()"
    dimensions: int = 1
    each_size: bool = False


# DPC++ reaches a CPU's block instructions only through a pointer that is known to be global.
GLOBAL, GLOBAL_POINTER = "global(p)", "global(p).get_decorated()"
WORK_GROUP, BLOCKED = "item.get_group()", "data_placement_blocked"
CASES = {
    "scalar": Case("scalar", 1, "int32_t"),
    "scalar_fast": Case("scalar", 1, "float", FAST, GLOBAL, each_size=True),
    "scalar_fast_generic": Case("scalar", 1, "uint32_t", FAST),
    "scalar_fast_converting": Case("scalar", 1, "int16_t", FAST, GLOBAL, held_as="float"),
    "scalar_aligned": Case("scalar", 1, "uint32_t", f"{FAST}, alignment<16>", GLOBAL_POINTER),
    "scalar_work_group": Case("scalar", 1, "uint64_t", group=WORK_GROUP),
    "vec": Case("vec", 4, "int32_t"),
    "vec_of_3_striped": Case("vec", 3, "float", STRIPED, held_as="int32_t"),
    "vec_striped": Case("vec", 2, "int32_t", f"contiguous_memory, {STRIPED}", GLOBAL),
    "vec_fast_striped": Case("vec", 4, "int32_t", f"{FAST}, {STRIPED}", GLOBAL, each_size=True),
    "vec_fast_blocked": Case("vec", 8, "int8_t", f"full_group, {BLOCKED}", GLOBAL),
    "vec_work_group": Case("vec", 2, "int16_t", f"{FAST}, {STRIPED}", group=WORK_GROUP),
    "span": Case("span", 5, "uint16_t", "data_placement<data_placement_enum::blocked>"),
    "span_striped": Case("span", 2, "int64_t", "data_placement<data_placement_enum::striped>"),
    "span_aligned": Case("span", 4, "uint16_t", f"{FAST}, alignment<16>", GLOBAL_POINTER),
    "span_fast_converting": Case("span", 8, "int32_t", f"{FAST}, {STRIPED}", GLOBAL, "float"),
    "span_too_wide_for_a_block": Case("span", 4, "float", FAST, GLOBAL),
    "span_reversed": Case("span", 2, "int32_t", "full_group", "std::reverse_iterator(p)"),
    "span_work_group_2d": Case("span", 3, "int8_t", STRIPED, group=WORK_GROUP, dimensions=2),
}
# Through a plain pointer, where a block would be made of another type than the memory's.
RETYPED = {
    "scalar": Case("scalar", 1, "float", FAST),
    "vec": Case("vec", 2, "int32_t", FAST),
    "span": Case("span", 4, "uint16_t", FAST),
}
OVERLOADS = {
    "load": {"scalar": "(_, _, OutputT&, _)", "vec": "(_, _, vec, _)", "span": "(_, _, span, _)"},
    "store": {"scalar": "(_, InputT&, _, _)", "vec": "(_, vec, _, _)", "span": "(_, span, _, _)"},
}
PROPERTIES = (
    *(BLOCKED, STRIPED, "data_placement", "data_placement_enum"),
    *("full_group", "contiguous_memory", "alignment"),
)


def moving(direction, case):
    """`mine` holds each work-item's elements in turn; `where` gets its start, id and group size."""
    own, count = case.held_as or case.type, case.count
    declaration, argument, element = {
        "scalar": (f"{own} held", "held", "held"),
        "vec": (f"sycl::vec<{own}, {count}> held", "held", "held[k]"),
        "span": (f"{own} held[{count}]", f"sycl::span<{own}, {count}>(held, {count})", "held[k]"),
    }[case.shape]
    properties = f", properties{{{case.properties}}}" if case.properties else ""
    each, mine = f"for (int k = 0; k < {count}; ++k)", f"mine[i * {count} + k]"
    move = f"group_load(g, {case.iterator}, {argument}{properties}); {each} {mine} = {element}"
    if direction == "store":
        move = f"{each} {element} = {mine};"
        move += f"group_store(g, {argument}, {case.iterator}{properties})"
    return suite.kernel(
        f"{case.type}* memory, {own}* mine, int64_t* where, int offset",
        f"""
        auto g = {case.group};
        auto p = memory + offset + start(item, g) * {count};
        where[3 * i] = p - memory;
        where[3 * i + 1] = g.get_local_linear_id();
        where[3 * i + 2] = g.get_local_linear_range();
        {declaration};
        {move};
        """,
        dimensions=case.dimensions,
        per_sub_group_size=case.each_size,
    )


def cases(direction):
    def row(name, case, *also):
        overload = f"group_{direction}{OVERLOADS[direction][case.shape]}"
        return pytest.param(case, moving(direction, case), id=name, marks=covers(overload, *also))

    rows = [row(f"retyped_{name}", case) for name, case in RETYPED.items()]
    for name, case in CASES.items():
        words = re.findall(r"\w+", case.properties)
        placements = [f"data_placement_enum::{w}" for w in ("blocked", "striped") if w in words]
        rows.append(row(name, case, *placements, *(each for each in PROPERTIES if each in words)))
    return pytest.mark.parametrize(("case", "kernel"), rows)


def runs(device, case, kernel):
    """Memory and the work-items' elements before and after each run, and the model's offsets."""
    random, widest = np.random.default_rng(1), max(device.sub_group_sizes)
    widths = [widest] if "full_group" in case.properties else [widest, 6]
    margin = 2048  # reversed iterators run backwards, and nothing outside a stretch may change
    offsets = [0, 16] if "alignment" in case.properties else [0, 1, 2, 4]
    for size in device.sub_group_sizes if case.each_size else [None]:
        for width, offset in ((w, margin + o) for w in widths for o in offsets):
            items = 4 * width
            memory = random.integers(1, 128, 2 * margin + items * case.count)
            mine = random.integers(1, 128, (items, case.count))
            before = (
                memory.astype(DTYPES[case.type]),
                mine.astype(DTYPES[case.held_as or case.type]),
            )
            after, where = [each.copy() for each in before], np.zeros((items, 3), np.int64)
            ranges = {"size": items, "group": width}
            if case.dimensions == 2:
                ranges = {"size": (4, width), "group": (2, width // 2)}
            kernel(device, *after, where, offset, sub_group_size=size, **ranges)
            start, me, everybody = where.T[..., None]
            k = np.arange(case.count)
            place = k * everybody + me if "striped" in case.properties else me * case.count + k
            place = start - 1 - place if "reverse" in case.iterator else start + place
            inputs = {"work_group": width, "sub_group_size": size, "offset": offset - margin}
            yield before, after, place, inputs


@cases("load")
def test_load(device, case, kernel):
    for (memory, _), (memory_after, mine), place, inputs in runs(device, case, kernel):
        expect(mine, memory[place], **inputs)
        assert (memory_after == memory).all(), "The load wrote to memory."


@cases("store")
def test_store(device, case, kernel):
    for (memory, mine), (memory_after, _), place, inputs in runs(device, case, kernel):
        expect(memory_after[place], mine, **inputs)
        memory[place] = mine
        assert (memory_after == memory).all(), "The store wrote outside the group's stretch."


HELD = {"scalar": "int()", "vec": "sycl::vec<int, 2>()", "span": "sycl::span<int, 1>(p, 1)"}
USES = {  # a group, an iterator and properties; and whether the call is well formed
    ("g", "p", "properties{}"): True,
    ("item.get_group()", "p", "properties{full_group}"): True,
    ("item", "p", "properties{}"): False,
    ("g", "only_forward()", "properties{}"): False,
    ("g", "(unrelated*)p", "properties{}"): False,
    ("g", "(copied_by_hand*)p", "properties{}"): False,
    ("g", "(no_default*)p", "properties{}"): False,
    ("g", "p", "unrelated()"): False,
}
SHAPES = [(direction, shape) for direction in OVERLOADS for shape in HELD]
well_formed = suite.kernel(
    "bool* out, int* p",
    "auto g = item.get_sub_group();"
    + "".join(
        f"*out++ = loads(0, {g}, {memory}, {HELD[shape]}, {properties});\n"
        if direction == "load"
        else f"*out++ = stores(0, {g}, {HELD[shape]}, {memory}, {properties});\n"
        for direction, shape in SHAPES
        for g, memory, properties in USES
    ),
)


@pytest.mark.parametrize(
    "row",
    [
        pytest.param(
            row, id=f"{d}_{s}", marks=covers(f"group_{d}{OVERLOADS[d][s]}", kind="constraints")
        )
        for row, (d, s) in enumerate(SHAPES)
    ],
)
def test_constraints(device, row):
    out = np.zeros((len(SHAPES), len(USES)), bool)
    well_formed(device, out, np.zeros(1, np.int32), size=1)
    expect(out[row], list(USES.values()), call=[", ".join(use) for use in USES])


def aligned(direction, shape):
    """Alignment is promised of an iterator that is no pointer, and then of one that is."""
    own = "held, {}" if direction == "store" else "{}, held"
    call = f"group_{direction}(item.get_sub_group(), {own}, properties{{{{alignment<16>}}}});"
    body, control = (
        f"auto held = {HELD[shape]}; {call.format(at)}" for at in ("std::reverse_iterator(p)", "p")
    )
    return pytest.param(
        suite.ill_formed(body, control=control, parameters="int* p", kernel=True),
        id=f"{direction}_{shape}",
        marks=covers(f"group_{direction}{OVERLOADS[direction][shape]}", kind="mandates"),
    )


@pytest.mark.parametrize("misuse", [aligned(*each) for each in SHAPES])
def test_mandates(device, misuse):
    misuse(device)


ALIGNED = "contiguous_memory, alignment<16>"


@optimisation
@pytest.mark.parametrize(
    ("instruction", "promised", "not_promised"),
    [
        pytest.param(
            instruction,
            moving(direction, Case("scalar", 1, "int32_t", f"full_group, {ALIGNED}")),
            moving(direction, Case("scalar", 1, "int32_t", ALIGNED)),
            id=direction,
            marks=covers(f"group_{direction}{OVERLOADS[direction]['scalar']}"),
        )
        for direction, instruction in [
            ("load", "OpSubgroupBlockReadINTEL"),
            ("store", "OpSubgroupBlockWriteINTEL"),
        ]
    ],
)
def test_block_instruction_needs_full_group(device, instruction, promised, not_promised):
    assert instruction in promised.spirv(device)
    assert instruction not in not_promised.spirv(device)


def summing(load):
    return suite.kernel(
        "int* sums, int* memory, int rounds",
        f"""
        auto g = item.get_sub_group();
        sycl::vec<int, 4> held, sum(0);
        for (int round = 0; round < rounds; ++round) {{
          int* p = memory + (start(item, g) + round * 64) * 4;
          {load};
          sum += held;
        }}
        sums[i] = sum[0] + sum[1] + sum[2] + sum[3];
        """,
    )


LOADS = {
    "block": f"group_load(g, {GLOBAL_POINTER}, held, "
    f"properties{{full_group, {ALIGNED}, {STRIPED}}})",
    "element": "for (int k = 0; k < 4; ++k) "
    "held[k] = p[k * g.get_local_linear_range() + g.get_local_linear_id()]",
}


@timed
@pytest.mark.parametrize("kernel", [*map(summing, LOADS.values())], ids=LOADS)
def test_block_against_element_loads(device, kernel):
    items, rounds = 8192, 128
    memory = np.ones((items + rounds * 64) * 4, np.int32)
    return kernel(device, np.zeros(items, np.int32), memory, rounds, group=64)
