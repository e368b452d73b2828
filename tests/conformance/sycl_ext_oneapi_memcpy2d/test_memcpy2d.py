"""2D copies and fills against NumPy slices. All of the destination is compared, gaps included."""

from enum import IntEnum
from functools import cache
from itertools import product

import numpy as np
import pytest
from gate import copier_kernel

from syclspec.testing import Suite, covers, environments, expect, needs

suite = Suite("sycl_ext_oneapi_memcpy2d", host='#include "regions.hpp"')
pytestmark = needs(aspect=[f"usm_{kind}_allocations" for kind in ("host", "shared", "device")])

Operation = IntEnum("Operation", "memcpy2d copy2d memset2d fill2d", start=0)
Route = IntEnum("Route", "handler queue queue_event queue_events", start=0)
Memory = IntEnum("Memory", "ordinary host shared device", start=0)
COPIES = (Operation.memcpy2d, Operation.copy2d)
ON_HOST, ON_DEVICE = (Memory.ordinary, Memory.host), (Memory.shared, Memory.device)
# In the order of EACH_TYPE, with their sizes.
TYPES = {
    **{"Byte": 1, "int16_t": 2, "int32_t": 4, "int64_t": 8},
    **{"half": 2, "float": 4, "double": 8, "Colour": 3, "Record": 24},
}
# Source offset and pitch, destination offset and pitch, width, height.
REGIONS = [
    (0, 1, 0, 1, 1, 1),
    (23, 10, 27, 12, 5, 8),
    (3, 13, 1, 7, 7, 3),
    (0, 9, 2, 11, 9, 4),
    (1, 16, 0, 16, 16, 5),
    (2, 3, 5, 2, 1, 6),
    (7, 400, 9, 300, 257, 1),
    (5, 1031, 3, 1040, 1025, 3),
]


def calls(operations=Operation, routes=Route, kind="effects"):
    """Each call that the extension adds. A shortcut has one clause for all that it does."""
    cases = []
    for operation, route in product(operations, routes):
        blanks = ["_"] * (6 if operation in COPIES else 5)
        last = {Route.queue_event: ["event"], Route.queue_events: ["vector"]}.get(route, [])
        owner, clause = ("handler", kind) if route is Route.handler else ("queue", "effects")
        covered = covers(
            f"{owner}::ext_oneapi_{operation.name}({','.join(blanks + last)})", kind=clause
        )
        cases.append(
            pytest.param(operation, route, id=f"{operation.name}-{route.name}", marks=covered)
        )
    return pytest.mark.parametrize(("operation", "route"), cases)


def types(operation):
    return list(TYPES) if operation in (Operation.copy2d, Operation.fill2d) else ["Byte"]


def noise(seed, count, type_name):
    size = TYPES[type_name]
    return np.random.default_rng(seed).integers(0, 256, count * size, np.uint8).view(f"V{size}")


@cache
def model(copies, type_name, regions):
    """A source; a destination with room for each region, and what it must become; the regions."""
    src = noise(1, max(offset + pitch * rows for offset, pitch, *_, rows in regions) + 8, type_name)
    rooms = [offset + pitch * rows + 8 for _, _, offset, pitch, _, rows in regions]
    placed = np.array(regions, np.uint64)
    placed[:, 2] += np.cumsum([0, *rooms[:-1]], dtype=np.uint64)
    before = noise(2, sum(rooms), type_name)
    after = before.copy()
    for src_offset, src_pitch, offset, pitch, width, height in placed.tolist():
        rows, columns = np.ogrid[:height, :width]
        origins = src_offset + rows * src_pitch + columns if copies else 0
        after[offset + rows * pitch + columns] = src[origins]
    return src, before, after, placed


CALL = "Operation operation, Route route, int type"
transfer = suite.host(
    f"""{CALL}, Memory src_kind, Memory dest_kind,
    sycl::span<const Byte> src, sycl::span<Byte> dest, sycl::span<const Region> regions""",
    """
    Block from{q, src_kind, src.data(), src.size()}, to{q, dest_kind, dest.data(), dest.size()};
    std::vector<sycl::event> events;
    for (Region region : regions)
      events.push_back(Call{operation, route, type}(q, from.data, src.data(), to.data, region));
    sycl::event::wait(events);
    to.read(dest.data());
    """,
)


def check(device, operation, route, type_name, src_kind, dest_kind, regions=tuple(REGIONS)):
    src, before, after, placed = model(operation in COPIES, type_name, regions)
    dest = before.copy()
    call = operation, route, list(TYPES).index(type_name)
    transfer(device, *call, src_kind, dest_kind, src, dest, placed)
    expect(dest, after, type=type_name, src=src_kind.name, dest=dest_kind.name)


@calls()
def test_with_host_memory_on_one_side(device, operation, route):
    """Every kind of memory for one type, and every type for one kind in each direction."""
    pairs = some = [(Memory.ordinary, Memory.host)]
    if operation in COPIES:
        pairs = [pair for pair in product(Memory, Memory) if not set(pair) <= set(ON_DEVICE)]
        some = [*some, (Memory.host, Memory.device), (Memory.shared, Memory.ordinary)]
    for type_name in types(operation):
        for pair in pairs if type_name == types(operation)[-1] else some:
            check(device, operation, route, type_name, *pair)


@calls()
def test_within_device_and_shared_memory(device, operation, route):
    sources = ON_DEVICE if operation in COPIES else [Memory.ordinary]
    for type_name, *pair in product(types(operation), sources, ON_DEVICE):
        check(device, operation, route, type_name, *pair)


def usual_pairs(operation):
    across = [(Memory.host, Memory.device), (Memory.device, Memory.ordinary)]
    return [(Memory.ordinary, Memory.host), *(across if operation in COPIES else [])]


@calls(routes=[Route.handler])
def test_large_regions(device, operation, route):
    wide, tall = (1, 70_001, 2, 66_000, 65_537, 2), (0, 5, 1, 4, 3, 300)
    for pair in usual_pairs(operation):
        check(device, operation, route, types(operation)[:3][-1], *pair, (wide, tall))


@calls(routes=[Route.handler])
@pytest.mark.parametrize(
    "region", [(0, 4, 0, 4, 0, 3), (0, 4, 0, 4, 3, 0)], ids=["no_width", "no_height"]
)
def test_an_empty_region_changes_nothing(device, operation, route, region):
    for pair in usual_pairs(operation):
        check(device, operation, route, types(operation)[-1], *pair, (region,))


refusal = suite.host(
    f"{CALL}, Memory kind, sycl::span<const Region> region",
    """
    std::vector<Byte> ones(1000, 1), dest(1000, 0);
    Block from{q, kind, ones.data(), ones.size()}, to{q, kind, dest.data(), dest.size()};
    std::string thrown = "nothing";
    try {
      Call{operation, route, type}(q, from.data, ones.data(), to.data, region[0]);
    } catch (const sycl::exception &error) {
      thrown = error.code() == sycl::errc::invalid ? "errc::invalid" : error.what();
    }
    q.wait();
    to.read(dest.data());
    return std::pair{thrown, std::count(dest.begin(), dest.end(), 1)};
    """,
)


@calls(kind="throws")
def test_a_width_beyond_a_pitch_is_refused_at_once(device, operation, route):
    pitches = [(9, 4), (4, 9), (4, 4)] if operation in COPIES else [(9, 4), (9, 0)]
    kinds = {types(operation)[-1]: Memory.device} | dict.fromkeys(
        types(operation)[:-1], Memory.host
    )
    for (type_name, kind), (src_pitch, dest_pitch) in product(kinds.items(), pitches):
        region = np.array([0, src_pitch, 0, dest_pitch, 5, 2], np.uint64)
        call = operation, route, list(TYPES).index(type_name)
        thrown, written = refusal(device, *call, kind, region)
        inputs = {"type": type_name, "width": 5, "src_pitch": src_pitch, "dest_pitch": dest_pitch}
        expect(thrown, "errc::invalid", **inputs)
        expect(written, 0, **inputs)


copier = copier_kernel(suite)
after_a_held_kernel = suite.host(
    "sycl::kernel copier, Operation operation, Route route, size_t place",
    """
    // The kernel puts 7 in byte 0, the source, and 0 in byte 1, the destination. So the destination
    // ends as 7 only if the call comes after the kernel.
    Gate gate{q, copier};
    bool takes_events = route == Route::queue_event || route == Route::queue_events;
    sycl::queue mine = gate.queue(!takes_events), other = takes_events ? gate.queue(false) : mine;
    int *cell = gate.ints(1), pattern = 7;
    Byte *bytes = reinterpret_cast<Byte *>(cell);
    Call call{operation, route, 0, std::vector<sycl::event>(3)};
    call.dependencies[place] = gate.hold(other, Hold::kernel, gate.ints(1, pattern), cell);
    sycl::event done = call(mine, bytes, &pattern, bytes + 1, {0, 1, 0, 1, 1, 1});
    gate.linger();
    bool early = is_complete(done) && gate.is_shut();
    gate.open();
    done.wait();
    return std::pair{early, int{bytes[1]}};
    """,
)


@calls(routes=[Route.queue, Route.queue_event, Route.queue_events])
@needs(aspect="usm_atomic_host_allocations")
def test_a_shortcut_waits_and_gives_its_event(device, operation, route):
    for place in [0, 1, 2] if route is Route.queue_events else [1]:
        early, byte = after_a_held_kernel(device, copier, operation, route, place)
        assert not early, f"complete while dependency {place} was still held"
        expect(byte, 7, held_dependency=place)


scramble = suite.kernel("uint32_t* data", "data[i] = data[i] * 3 + i;")
interleave = suite.host(
    "sycl::kernel scramble, bool in_order, size_t copies, sycl::span<uint32_t> data",
    """
    // Three rounds of: some copies to the device, a kernel, and as many copies back.
    sycl::queue mine = q;
    if (in_order) mine = {q.get_context(), q.get_device(), sycl::property::queue::in_order{}};
    std::vector<uint32_t> zeros(data.size());
    Block host{mine, Memory::host, data.data(), data.size_bytes()};
    Block device{mine, Memory::device, zeros.data(), data.size_bytes()};
    const size_t pitch = data.size() / 2, width = pitch / copies;
    std::vector<sycl::event> after;
    auto copy_in_strips = [&](Block &from, Block &to) {
      std::vector<sycl::event> strips;
      auto *src = static_cast<int32_t *>(from.data), *dest = static_cast<int32_t *>(to.data);
      for (size_t x = 0; x < pitch; x += width)
        strips.push_back(mine.ext_oneapi_copy2d(src + x, pitch, dest + x, pitch, width, 2, after));
      if (!in_order) after = strips;
    };
    for (int round = 0; round < 3; ++round) {
      copy_in_strips(host, device);
      sycl::event kernel = mine.submit([&](sycl::handler &handler) {
        handler.depends_on(after);
        handler.set_args(device.data);
        handler.parallel_for(sycl::nd_range<1>{data.size(), 1}, scramble);
      });
      if (!in_order) after = {kernel};
      copy_in_strips(device, host);
    }
    mine.wait();
    host.read(data.data());
    """,
)


def check_interleaved(device, counts):
    for in_order, copies in product([True, False], counts):
        expected = np.random.default_rng(copies).integers(0, 2**32, 2 * 5 * copies, np.uint32)
        data = expected.copy()
        interleave(device, scramble, in_order, copies, data)
        for _ in range(3):
            expected = expected * 3 + np.arange(data.size, dtype=np.uint32)
        expect(data, expected, in_order=in_order, copies=copies)


COPY_AFTER_EVENTS = covers("queue::ext_oneapi_copy2d(_, _, _, _, _, _, vector)")


@COPY_AFTER_EVENTS
def test_copies_between_kernels(device):
    check_interleaved(device, [1, 3, 4, 5, 17])


@COPY_AFTER_EVENTS
@needs(backend="level_zero")
@environments(
    UR_L0_COPY_BATCH_SIZE=[1, 4, 16],
    # Only the first adapter batches, and only on command lists that are not immediate.
    SYCL_UR_USE_LEVEL_ZERO_V2=[0],
    UR_L0_USE_IMMEDIATE_COMMANDLISTS=[0],
)
def test_batched_copies_between_kernels(device):
    batch = int(device.environment["UR_L0_COPY_BATCH_SIZE"])
    check_interleaved(device, sorted({max(batch - 1, 1), batch, batch + 1, 2 * batch + 1}))
