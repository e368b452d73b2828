"""Each function, called with a queue and with a handler, against what its command must do."""

import numpy as np
import pytest
from gate import GATED, INCLUDE_GATE, Hold, copier_kernel, each_order

from syclspec.testing import Suite, covers, expect, needs

suite = Suite(
    "sycl_ext_oneapi_enqueue_functions",
    host=INCLUDE_GATE
    + """
    // Runs `commands` on a copy of `data` in device memory.
    template <typename T, typename Commands>
    void on_device(sycl::queue& q, sycl::span<T> data, Commands commands) {
      std::shared_ptr<T> memory{sycl::malloc_device<T>(data.size(), q),
                                [q](T* block) { sycl::free(block, q); }};
      q.memcpy(memory.get(), data.data(), data.size_bytes()).wait();
      commands(memory.get());
      q.wait_and_throw();
      q.memcpy(data.data(), memory.get(), data.size_bytes()).wait();
    }
    """,
)
copier = copier_kernel(suite)
IN_DEVICE_MEMORY = needs(aspect="usm_device_allocations")

# A call names its first argument `to`.
TARGETS = {
    "queue": "{{ sycl::queue& to = q; {call}; }}",
    "handler": "q.submit([&](sycl::handler& to) {{ {call}; }});",
}


def both_targets(name, overloads, parameters, body, **options):
    """Cases with a snippet for a queue and one for a handler. The call replaces CALL in `body`.

    `overloads` has a call for each list of parameter types, without the first of either.
    """
    return [
        pytest.param(
            suite.host(
                parameters,
                body.replace("CALL", wrapper.format(call=f"syclex::{name}(to{arguments})")),
                **options,
            ),
            id=target + "-config" * ("launch_config" in types),
            marks=[
                covers(f"{name}({target}{types})"),
                *[covers("launch_config", "launch_config::launch_config")] * ("config" in types),
            ],
        )
        for types, arguments in overloads.items()
        for target, wrapper in TARGETS.items()
    ]


def each_call(*cases):
    return pytest.mark.parametrize("call", *cases)


ON_DATA = "on_device(q, data, [&](auto* p) { CALL });"
SIZE, GROUP = (6, 20), (3, 5)
RANGES = f"sycl::range<2> size{{{SIZE[0]}, {SIZE[1]}}}, group{{{GROUP[0]}, {GROUP[1]}}};"
CONFIG = "syclex::launch_config<sycl::range<2>>{size}"
ROWS, COLUMNS = np.indices(SIZE)

# Work-items add to their cells, so one that runs twice shows. The cells past the range must stay 0.
subtract = suite.kernel("int* out, int a, int b", "out[i] += a - b;")
stamp = suite.kernel(
    "int* out, int a, int b, int with_groups",
    """
    out[i] += a * item.get_global_id(0) + b * item.get_global_id(1) + 1;
    if (with_groups) out[i] += 10000 * item.get_local_range(0) + 100000 * item.get_local_range(1);
    """,
    dimensions=2,
)
STAMPS = 100 * ROWS + 2 * COLUMNS + 1
GROUP_STAMP = 10000 * GROUP[0] + 100000 * GROUP[1]
WITH_KERNEL = "sycl::span<int> data, sycl::kernel k"


def check_cells(device, call, expected, *kernel):
    cells = np.zeros(400, np.int32)
    call(device, cells, *kernel)
    expect(cells, np.pad(np.ravel(expected), (0, cells.size - np.size(expected))))


@IN_DEVICE_MEMORY
@each_call(both_targets("single_task", {", kernel, _": ", k, p, 50, 8"}, WITH_KERNEL, ON_DATA))
def test_a_kernel_object_runs_once(device, call):
    check_cells(device, call, [42], subtract)


@IN_DEVICE_MEMORY
@each_call(
    both_targets(
        "parallel_for",
        {
            ", range<Dimensions>, kernel, _": ", size, k, p, 100, 2, 0",
            ", launch_config, kernel, _": f", {CONFIG}, k, p, 100, 2, 0",
        },
        WITH_KERNEL,
        RANGES + ON_DATA,
    )
)
def test_a_kernel_object_covers_its_range(device, call):
    check_cells(device, call, STAMPS, stamp)


ND_RANGE = "sycl::nd_range<2>{size, group}"
ND_CONFIG = f"syclex::launch_config<sycl::nd_range<2>>{{{ND_RANGE}}}"


@IN_DEVICE_MEMORY
@each_call(
    both_targets(
        "nd_launch",
        {
            ", nd_range<Dimensions>, kernel, _": f", {ND_RANGE}, k, p, 100, 2, 1",
            ", launch_config, kernel, _": f", {ND_CONFIG}, k, p, 100, 2, 1",
        },
        WITH_KERNEL,
        RANGES + ON_DATA,
    )
)
def test_a_kernel_object_covers_its_nd_range(device, call):
    check_cells(device, call, STAMPS + GROUP_STAMP, stamp)


@IN_DEVICE_MEMORY
@each_call(
    both_targets(
        "single_task",
        {", KernelType": ", [=] { *p += 42; }"},
        "sycl::span<int> data",
        ON_DATA,
        kernels=True,
    )
)
def test_a_lambda_runs_once(device, call):
    check_cells(device, call, [42])


def lambda_launches(name, plain, config, kernel):
    overloads = {
        f", {plain[0]}, KernelType, _": f", {plain[1]}, {kernel}",
        ", launch_config, KernelType, _": f", {config}, {kernel}",
    }
    return both_targets(name, overloads, "sycl::span<int> data", RANGES + ON_DATA, kernels=True)


def basic_launches(kernel):
    return lambda_launches("parallel_for", ("range<Dimensions>", "size"), CONFIG, kernel)


def nd_launches(kernel):
    return lambda_launches("nd_launch", ("nd_range<Dimensions>", ND_RANGE), ND_CONFIG, kernel)


@IN_DEVICE_MEMORY
@each_call(
    basic_launches(
        "[=](sycl::item<2> it) { p[it.get_linear_id()] += 100 * it[0] + 2 * it[1] + 1; }"
    )
)
def test_a_lambda_covers_its_range(device, call):
    check_cells(device, call, STAMPS)


@IN_DEVICE_MEMORY
@each_call(
    nd_launches(
        """[=](sycl::nd_item<2> it) {
          p[it.get_global_linear_id()] += 100 * it.get_global_id(0) + 2 * it.get_global_id(1) + 1
              + 10000 * it.get_local_range(0) + 100000 * it.get_local_range(1);
        }"""
    )
)
def test_a_lambda_covers_its_nd_range(device, call):
    check_cells(device, call, STAMPS + GROUP_STAMP)


SUM = "sycl::reduction(p, sycl::plus<int>{})"


@IN_DEVICE_MEMORY
@each_call(basic_launches(f"[](sycl::item<2> it, auto& sum) {{ sum += int(it[1]); }}, {SUM}"))
def test_a_reduction_over_a_range(device, call):
    check_cells(device, call, [COLUMNS.sum()])


@IN_DEVICE_MEMORY
@each_call(
    nd_launches(f"[](sycl::nd_item<2> it, auto& sum) {{ sum += int(it.get_local_id(1)); }}, {SUM}")
)
def test_a_reduction_over_an_nd_range(device, call):
    check_cells(device, call, [(COLUMNS % GROUP[1]).sum()])


def memory_calls(name, arguments):
    parameters = "sycl::span<uint32_t> data, size_t n"
    return each_call(both_targets(name, {", ...": arguments}, parameters, ON_DATA))


def check_memory(device, call, change):
    for count in (0, 1, 7, 100):
        data = np.arange(300, dtype=np.uint32) * 0x01030507
        expected = data.copy()
        change(expected, count)
        call(device, data, count)
        expect(data, expected, count=count)


@IN_DEVICE_MEMORY
@memory_calls("memcpy", ", p + 150, p + 3, n")
def test_memcpy_counts_bytes(device, call):
    def change(data, count):
        data[150:].view(np.uint8)[:count] = data[3:].view(np.uint8)[:count]

    check_memory(device, call, change)


@IN_DEVICE_MEMORY
@memory_calls("copy", ", p + 3, p + 150, n")
def test_copy_counts_elements(device, call):
    check_memory(device, call, lambda data, count: np.copyto(data[150:][:count], data[3:][:count]))


@IN_DEVICE_MEMORY
@memory_calls("memset", ", p + 3, 0x1A5, n")
def test_memset_counts_bytes(device, call):
    check_memory(device, call, lambda data, count: data[3:].view(np.uint8)[:count].fill(0xA5))


@IN_DEVICE_MEMORY
@memory_calls("fill", ", p + 3, uint32_t{0xC0DE1234}, n")
def test_fill_counts_elements(device, call):
    check_memory(device, call, lambda data, count: data[3:][:count].fill(0xC0DE1234))


def hint_calls(name, arguments):
    body = """
    int* p = sycl::malloc_shared<int>(4096, q);
    std::fill_n(p, 4096, 5);
    CALL
    q.wait_and_throw();
    std::pair answer{uintptr_t(p + 1024), std::count(p, p + 4096, 5) == 4096};
    sycl::free(p, q);
    return answer;
    """
    return each_call(both_targets(name, {", ...": arguments}, "", body))


def check_hint(device, call, command):
    """A hint changes nothing that a program can read, so the runtime's calls are the evidence."""
    with device.trace() as calls:
        address, is_unchanged = call(device)
    assert is_unchanged
    sent = [(int(c.arguments["pMem"], 16), c.arguments["size"]) for c in calls if c.name == command]
    assert sent == [(address, 8192)]


@needs(aspect="usm_shared_allocations")
@hint_calls("prefetch", ", static_cast<void*>(p + 1024), 8192")
def test_prefetch_reaches_the_backend(device, call):
    check_hint(device, call, "urEnqueueUSMPrefetch")


@needs(aspect="usm_shared_allocations")
@hint_calls("mem_advise", ", p + 1024, 8192, 0")
def test_mem_advise_reaches_the_backend(device, call):
    check_hint(device, call, "urEnqueueUSMAdvise")


def barrier_calls(name, arguments, producer):
    body = f"""
    Gate gate{{q, copier}};
    sycl::queue other = gate.queue(false), idle = gate.queue(false);
    q = gate.queue(in_order);
    int *cell = gate.ints(1), *seen = gate.ints(1, -1);
    std::vector<sycl::event> events{{idle.memset(gate.ints(1), 0, 1), {{}}, {{}}}};
    events[place] = gate.hold({producer}, hold, cell);
    CALL
    q.submit([&](sycl::handler& handler) {{ handler.memcpy(seen, cell, sizeof(int)); }});
    gate.linger();
    gate.finish();
    return *seen;
    """
    parameters = "sycl::kernel copier, bool in_order, Hold hold, size_t place"
    overload = {", _" if arguments else "": arguments}
    return each_call(both_targets(name, overload, parameters, body))


@GATED
@barrier_calls("barrier", "", "q")
def test_later_commands_wait_for_earlier_ones(device, call):
    for hold in Hold:
        expect(call(device, copier, False, hold, 0), 1, hold=hold.name)


@GATED
@each_order
@barrier_calls("partial_barrier", ", events", "other")
def test_later_commands_wait_for_each_event(device, call, in_order):
    for hold in Hold:
        for place in range(3):
            expect(call(device, copier, in_order, hold, place), 1, hold=hold.name, place=place)


submit = suite.host(
    "sycl::kernel copier, Hold hold",
    """
    Gate gate{q, copier};
    sycl::queue target = gate.queue(true);
    int *cell = gate.ints(1), *seen = gate.ints(1, -1), calls = 0;
    gate.hold(target, hold, cell);
    syclex::submit(target, [&](sycl::handler& handler) {
      ++calls;
      handler.memcpy(seen, cell, sizeof(int));
    });
    gate.linger();
    gate.finish();
    return std::pair{calls, *seen};
    """,
)

submit_with_event = suite.host(
    "sycl::kernel copier, Hold hold",
    """
    Gate gate{q, copier};
    sycl::queue target = gate.queue(true);
    int *cell = gate.ints(1), *seen = gate.ints(1, -1), calls = 0;
    gate.hold(target, hold, cell);
    sycl::event event = syclex::submit_with_event(target, [&](sycl::handler& handler) {
      ++calls;
      handler.memcpy(seen, cell, sizeof(int));
    });
    gate.linger();
    bool early = is_complete(event) && gate.is_shut();
    gate.open();
    event.wait();
    return std::tuple{calls, *seen, early};
    """,
)


@GATED
@covers("submit")
def test_the_command_group_joins_that_queue(device):
    for hold in Hold:
        expect(submit(device, copier, hold), [1, 1], of=["calls", "copied"], hold=hold.name)


@GATED
@covers("submit_with_event")
def test_the_event_is_the_commands(device):
    for hold in Hold:
        answers = submit_with_event(device, copier, hold)
        expect(answers, [1, 1, False], of=["calls", "copied", "complete early"], hold=hold.name)
