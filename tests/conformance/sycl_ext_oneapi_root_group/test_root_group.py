"""The root group's queries against ids worked out from the launch, and its barrier."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect, needs, raises

ALIAS = "namespace syclex = sycl::ext::oneapi::experimental;"
suite = Suite(
    "sycl_ext_oneapi_root_group",
    host=ALIAS,
    kernel=f"{ALIAS} using Scope = syclex::execution_scope;",
)

LAUNCHES = {1: ((60,), (12,)), 2: ((6, 20), (3, 5)), 3: ((4, 9, 20), (2, 3, 5))}


class Position:
    """Where each work-item of a launch stands. The last axis is the dimension."""

    def __init__(self, size, group):
        self.size, self.groups = np.array(size), np.array(size) // group
        self.id = np.moveaxis(np.indices(size), 0, -1)
        self.group_id, self.local_id = np.divmod(self.id, group)
        self.linear_id = linear(self.id, self.size)
        self.linear_group_id = linear(self.group_id, self.groups)


def linear(ids, extents):
    return np.ravel_multi_index(tuple(np.moveaxis(ids, -1, 0)), extents)[..., None]


class Recorder:
    """Kernels in which each work-item records some expressions, in each dimension `d`."""

    def __init__(self, models):
        self.models = models
        stores = "".join(f"*out++ = {expression};\n" for expression in models)
        self.kernels = {
            dimensions: suite.kernel(
                "int* out",
                f"""
                constexpr int D = {dimensions};
                const auto root = item.ext_oneapi_get_root_group();
                out += i * D * {len(models)};
                for (int d = 0; d < D; ++d) {{ {stores} }}
                """,
                dimensions=dimensions,
            )
            for dimensions in LAUNCHES
        }

    def check(self, device, *expressions):
        for dimensions, (size, group) in LAUNCHES.items():
            out = np.full((*size, dimensions, len(self.models)), -1, np.int32)
            self.kernels[dimensions](device, out, size=size, group=group)
            for column, (expression, model) in enumerate(self.models.items()):
                if expression in expressions or not expressions:
                    expected = model(Position(size, group))
                    expect(out[..., column], expected, of=expression, launch=f"{size} in {group}")


GETTERS = {
    "root.get_group_id()[d]": lambda p: 0,
    "root.get_local_id()[d]": lambda p: p.id,
    "root.get_group_range()[d]": lambda p: 1,
    "root.get_local_range()[d]": lambda p: p.size,
    "root.get_max_local_range()[d]": lambda p: p.size,
    "root.get_group_linear_id()": lambda p: 0,
    "root.get_local_linear_id()": lambda p: p.linear_id,
    "root.get_group_linear_range()": lambda p: 1,
    "root.get_local_linear_range()": lambda p: p.size.prod(),
}
getters = Recorder(GETTERS)


def getter_case(expression):
    name = expression.removeprefix("root.").partition("(")[0]
    return pytest.param(expression, id=name, marks=covers(f"root_group::{name}"))


@pytest.mark.parametrize("expression", [*map(getter_case, GETTERS)])
def test_getter(device, expression):
    getters.check(device, expression)


@covers("nd_item::ext_oneapi_get_root_group", "experimental::root_group")
def test_the_group_spans_the_launch(device):
    getters.check(device, "root.get_local_id()[d]", "root.get_local_range()[d]")


# The condition is always true. DPC++'s function lacks a `return`, so an optimiser takes the other
# branch; without one, the kernel would run on into whatever code follows it.
FREE_QUERY = (
    "item.get_global_range(0) > 1 ? syclex::this_kernel::get_root_group<D>().get_local_id()[d] : -2"
)


def case(name, declaration, models):
    return pytest.param(Recorder(models), id=name, marks=covers(declaration))


@pytest.mark.parametrize(
    "recorder",
    [
        case("leader", "root_group::leader", {"root.leader()": lambda p: p.linear_id == 0}),
        case(
            "free_function",
            "this_kernel::get_root_group",
            {FREE_QUERY: lambda p: p.id},
        ),
    ],
)
def test_query(device, recorder):
    recorder.check(device)


SUB_GROUPS = "item.get_sub_group().get_group_linear_range()"
SUB_GROUP = f"({SUB_GROUPS} * item.get_group_linear_id() + item.get_sub_group().get_group_id()[0])"
ALL_SUB_GROUPS = f"{SUB_GROUPS} * item.get_group_range().size()"
BY_SCOPE = {
    "get_id": {
        "root.get_id<Scope::work_item>()[d]": lambda p: p.id,
        "root.get_id<Scope::work_group>()[d]": lambda p: p.group_id,
        f"root.get_id<Scope::sub_group>()[0] == {SUB_GROUP}": lambda p: True,
    },
    "get_linear_id": {
        "root.get_linear_id<Scope::work_item>()": lambda p: p.linear_id,
        "root.get_linear_id<Scope::work_group>()": lambda p: p.linear_group_id,
        f"root.get_linear_id<Scope::sub_group>() == {SUB_GROUP}": lambda p: True,
    },
    "get_range": {
        "root.get_range<Scope::work_item>()[d]": lambda p: p.size,
        "root.get_range<Scope::work_group>()[d]": lambda p: p.groups,
        f"root.get_range<Scope::sub_group>()[0] == {ALL_SUB_GROUPS}": lambda p: True,
    },
    "get_linear_range": {
        "root.get_linear_range<Scope::work_item>()": lambda p: p.size.prod(),
        "root.get_linear_range<Scope::work_group>()": lambda p: p.groups.prod(),
        f"root.get_linear_range<Scope::sub_group>() == {ALL_SUB_GROUPS}": lambda p: True,
    },
}
CHILD = "syclex::get_child_group"
CHILDREN = {
    f"{CHILD}(root).get_group_id(d)": lambda p: p.group_id,
    f"{CHILD}(root).get_local_id(d)": lambda p: p.local_id,
    f"{CHILD}(item.get_group()) == item.get_sub_group()": lambda p: True,
}


@pytest.mark.parametrize(
    "recorder",
    [
        *(case(name, f"root_group::{name}", models) for name, models in BY_SCOPE.items()),
        case("get_child_group", "get_child_group", CHILDREN),
    ],
)
def test_the_hierarchy_below(device, recorder):
    recorder.check(device)


# In each round, a work-item takes the number of the one at the other end of the launch.
mirror = suite.kernel(
    "int* cells, int rounds",
    """
    const auto root = item.ext_oneapi_get_root_group();
    for (int round = 0; round < rounds; ++round) {
      const int other = cells[item.get_global_range(0) - 1 - i];
      sycl::group_barrier(root);
      cells[i] = other + 1;
      sycl::group_barrier(root);
    }
    """,
)
launch_synchronised = suite.host(
    "sycl::kernel mirror, sycl::span<int> cells, size_t groups, int rounds",
    """
    std::shared_ptr<int> memory{sycl::malloc_shared<int>(cells.size(), q),
                                [q](int* block) { sycl::free(block, q); }};
    std::copy(cells.begin(), cells.end(), memory.get());
    syclex::launch_config config{sycl::nd_range<1>{32 * groups, 32},
                                 syclex::properties{syclex::use_root_sync}};
    syclex::nd_launch(q, config, mirror, memory.get(), int(rounds));
    q.wait_and_throw();
    std::copy_n(memory.get(), cells.size(), cells.begin());
    """,
)
most_groups = suite.host(
    "sycl::kernel mirror",
    """
    using query = syclex::info::kernel_queue_specific::max_num_work_groups;
    return mirror.ext_oneapi_get_info<query>(q, sycl::range<1>{32}, 0);
    """,
)


@needs(aspect="usm_shared_allocations")
@covers("use_root_sync")
def test_the_barrier_holds_every_work_item(device):
    for groups in sorted({1, most_groups(device, mirror)}):
        before = np.arange(32 * groups, dtype=np.int32) * 10
        cells = before.copy()
        launch_synchronised(device, mirror, cells, groups, 3)
        expect(cells, before[::-1] + 3, work_groups=groups)


@needs(aspect="usm_shared_allocations")
@covers("use_root_sync")
def test_too_many_work_groups_throw(device):
    """The kernel meets no barrier, so a launch that is wrongly accepted does not hang."""
    too_many = most_groups(device, mirror) + 1
    with raises("nd_range"):
        launch_synchronised(device, mirror, np.zeros(1, np.int32), too_many, 0)
