"""The free queries, against ids worked out from the launch's ranges.

Kernels here get their `item` from a query of the same kind, so it is no independent witness.
"""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_khr_work_item_queries")

LAUNCHES = {
    1: [((1,), (1,)), ((60,), (12,))],
    2: [((2, 3), (2, 3)), ((6, 20), (3, 5))],
    3: [((2, 3, 4), (2, 3, 4)), ((4, 9, 20), (2, 3, 5))],
}
each_dimensions = pytest.mark.parametrize("dimensions", LAUNCHES, ids="{}d".format)


def recorder(dimensions, query, getters):
    """A kernel in which each work-item records each getter of `query` in each dimension."""
    record = "".join(f"*out++ = it.{getter}; " for getter in getters)
    body = f"""
    auto it = sycl::khr::{query}<{dimensions}>();
    out += i * {dimensions * len(getters)};
    for (int d = 0; d < {dimensions}; ++d) {{ {record}}}
    """
    return suite.kernel("size_t* out", body, dimensions=dimensions)


# Each model takes a work-item's global id, and the global and local ranges.
GROUP = {
    "get_group_id(d)": lambda at, size, group: at // group,
    "get_local_id(d)": lambda at, size, group: at % group,
    "get_local_range(d)": lambda at, size, group: group,
    "get_group_range(d)": lambda at, size, group: size // group,
}
ND_ITEM = {
    "get_global_id(d)": lambda at, size, group: at,
    "get_global_range(d)": lambda at, size, group: size,
    "get_group(d)": GROUP["get_group_id(d)"],
    **{getter: GROUP[getter] for getter in GROUP if getter != "get_group_id(d)"},
}
record_nd_item = {d: recorder(d, "this_nd_item", ND_ITEM) for d in LAUNCHES}
record_group = {d: recorder(d, "this_group", GROUP) for d in LAUNCHES}
record_sub_group = {
    d: suite.kernel(
        "int64_t* out",
        """
        sycl::sub_group it = sycl::khr::this_sub_group();
        out += i * 7;
        *out++ = item.get_group_linear_id();
        *out++ = it.get_group_linear_id();
        *out++ = it.get_local_linear_id();
        *out++ = it.get_group_linear_range();
        *out++ = it.get_local_linear_range();
        *out++ = sycl::reduce_over_group(it, int64_t(i), sycl::plus<int64_t>{});
        *out++ = it == item.get_sub_group();
        """,
        dimensions=d,
    )
    for d in LAUNCHES
}


def check_getters(device, kernel, models, dimensions):
    for size, group in LAUNCHES[dimensions]:
        out = np.full((*size, dimensions, len(models)), 999, np.uint64)
        kernel(device, out, size=size, group=group)
        at = np.moveaxis(np.indices(size), 0, -1)
        for column, (getter, model) in enumerate(models.items()):
            expected = model(at, np.array(size), np.array(group))
            expect(out[..., column], expected, getter=getter, launch=f"{size} in groups of {group}")


@covers("this_nd_item")
@each_dimensions
def test_nd_item_is_the_callers(device, dimensions):
    check_getters(device, record_nd_item[dimensions], ND_ITEM, dimensions)


@covers("this_group")
@each_dimensions
def test_group_is_the_callers(device, dimensions):
    check_getters(device, record_group[dimensions], GROUP, dimensions)


@covers("this_sub_group")
@each_dimensions
def test_sub_group_is_the_callers(device, dimensions):
    """How a work-group is divided is not specified, but the answers must describe one division."""
    for size, group in LAUNCHES[dimensions]:
        out = np.full((np.prod(size), 7), -1, np.int64)
        record_sub_group[dimensions](device, out, size=size, group=group)
        work_group, sub_group, lane, sub_groups, lanes, total, equal = out.T
        expect(equal, 1)
        for outer, inner in np.unique(out[:, :2], axis=0):
            members = np.flatnonzero((work_group == outer) & (sub_group == inner))
            where = {"work_group": outer, "sub_group": inner, "launch": f"{size} in {group}"}
            expect(np.sort(lane[members]), np.arange(len(members)), **where)
            expect(lanes[members], len(members), **where)
            expect(total[members], members.sum(), **where)
            expect(sub_groups[members], len(set(sub_group[work_group == outer])), **where)
