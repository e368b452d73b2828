"""Reserving, mapping and unmapping pages; and what each call throws on a device without them."""

import pytest

from syclspec.testing import Suite, covers, expect, needs, raises, unsupported

suite = Suite(
    "sycl_ext_oneapi_virtual_mem",
    host="""
    #include "ranges.hpp"
    using namespace virtual_mem;
    """,
)
ASPECT = "ext_oneapi_virtual_mem"
SETUP = "const sycl::device device = q.get_device(); const sycl::context context = q.get_context();"

OF_DEVICE, OF_CONTEXT = "get_mem_granularity(device, _, _)", "get_mem_granularity(context, _)"
RESERVE_AT, RESERVE = "reserve_virtual_mem(_, _, _)", "reserve_virtual_mem(_, _)"
ON_DEVICE, ON_QUEUE = (f"physical_mem::physical_mem({t}, ...)" for t in ("device", "queue"))

REFUSED = {
    "device_granularity": (OF_DEVICE, "get_mem_granularity(device, context)"),
    "context_granularity": (OF_CONTEXT, "get_mem_granularity(context)"),
    "reserve_at": (RESERVE_AT, "reserve_virtual_mem(0, 1 << 21, context)"),
    "reserve": (RESERVE, "reserve_virtual_mem(1 << 21, context)"),
    "memory_of_device": (ON_DEVICE, "physical_mem{device, context, 1 << 21}"),
    "memory_of_queue": (ON_QUEUE, "physical_mem{q, 1 << 21}"),
}


@pytest.mark.parametrize(
    "call",
    [
        pytest.param(suite.host(f"{SETUP} {call};"), id=name, marks=covers(declaration, ASPECT))
        for name, (declaration, call) in REFUSED.items()
    ],
)
def test_without_the_aspect_it_throws(device, call):
    if device.has(ASPECT):
        unsupported(f"The device has {ASPECT}, so the call has no cause to throw.")
    with raises("feature_not_supported"):
        call(device)


def case(name, declarations, statements, conditions):
    listed = ", ".join(f"bool({each})" for each in conditions)
    snippet = suite.host(f"{SETUP} {statements} return std::vector<bool>{{{listed}}};")
    return pytest.param(snippet, conditions, id=name, marks=covers(*declarations))


def granularity(name, declaration, owners):
    return case(
        name,
        [declaration],
        f"""
        const size_t least = get_mem_granularity({owners}, granularity_mode::minimum);
        const size_t best = get_mem_granularity({owners}, granularity_mode::recommended);
        """,
        ["least >= 1", "best >= least", f"get_mem_granularity({owners}) == best"],
    )


CASES = [
    granularity("device_granularity", OF_DEVICE, "device, context"),
    granularity("context_granularity", OF_CONTEXT, "context"),
    case(
        "reservations",
        [RESERVE_AT, RESERVE],
        """
        Range first{q, 2};
        const uintptr_t taken = first.start;
        const uintptr_t other = reserve_virtual_mem(taken, first.bytes, context);
        free_virtual_mem(other, first.bytes, context);
        const size_t least = get_mem_granularity(context, granularity_mode::minimum);
        """,
        [
            "taken != 0 && taken % least == 0",
            "other != 0 && other % least == 0",
            "other >= taken + first.bytes || taken >= other + first.bytes",
        ],
    ),
    case(
        "freed_ranges_return",
        ["free_virtual_mem"],
        """
        // Together these are more than a 48-bit address space holds.
        const size_t bytes = page_size(q) * ((size_t{1} << 36) / page_size(q));
        int reserved = 0;
        for (uintptr_t start; reserved < 5000 && (start = reserve_virtual_mem(bytes, context));
             ++reserved)
          free_virtual_mem(start, bytes, context);
        """,
        ["reserved == 5000"],
    ),
    case(
        "physical_memory",
        [
            ON_DEVICE,
            ON_QUEUE,
            *(f"physical_mem::{n}" for n in ("get_context", "get_device", "size")),
        ],
        """
        const sycl::context own{device};
        const size_t page = page_size(q);
        const physical_mem a{device, own, page}, b{q, 2 * page};
        """,
        [
            "a.get_context() == own && b.get_context() == context",
            "a.get_device() == device && b.get_device() == device",
            "a.size() == page && b.size() == 2 * page",
        ],
    ),
    case(
        "pages_keep_their_data",
        ["physical_mem::map", "unmap", "experimental::physical_mem", ASPECT],
        """
        const physical_mem memory{q, 2 * page_size(q)}, copy = memory;
        Range range{q, 2};
        const void *first = range.map(0, memory, 0), *second = range.map(1, memory, 1);
        range.fill(0, 10), range.fill(1, 11);
        range.unmap_all();
        range.map(0, copy, 1), range.map(1, copy, 0);
        """,
        [
            "first == range.address(0) && second == range.address(1)",
            "range.last_int(0) == 11 && range.last_int(1) == 10",
        ],
    ),
    case(
        "access_modes",
        ["set_access_mode", "get_access_mode"],
        """
        using Mode = address_access_mode;
        const physical_mem memory{q, 2 * page_size(q)};
        Range range{q, 2};
        range.map(0, memory, 0, Mode::read), range.map(1, memory, 1, Mode::read);
        auto mode = [&](size_t at) {
          return get_access_mode(range.address(at), range.page, context);
        };
        auto becomes = [&](Mode wanted) {
          set_access_mode(range.address(1), range.page, wanted, context);
          return mode(1) == wanted && mode(0) == Mode::read;
        };
        """,
        [
            "mode(1) == Mode::read",
            "becomes(Mode::none)",
            "becomes(Mode::read_write)",
            "(range.fill(1, 5), becomes(Mode::read)) && range.last_int(1) == 5",
        ],
    ),
]


@needs(aspect=ASPECT)
@pytest.mark.parametrize(("evaluate", "conditions"), CASES)
def test_with_the_aspect(device, evaluate, conditions):
    expect(evaluate(device), True, condition=conditions)
