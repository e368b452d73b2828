"""Work-groups against ids worked out from the launch, and sub-groups against `sycl::sub_group`."""

import numpy as np
import pytest

from syclspec.testing import Suite, covers, expect

suite = Suite("sycl_khr_group_interface", kernel="namespace khr = sycl::khr;")

# No two extents of a launch are equal, and the larger groups leave a sub-group partly filled.
LAUNCHES = {
    1: [((1,), (1,)), ((210,), (70,))],
    2: [((3, 1), (3, 1)), ((6, 100), (3, 25))],
    3: [((4, 15, 42), (2, 5, 7))],
}


class Position:
    """Where each work-item of a launch stands. The last axis is the dimension."""

    def __init__(self, size, group):
        at = np.moveaxis(np.indices(size), 0, -1)
        self.local_range, self.group_range = np.array(group), np.array(size) // group
        self.group_id, self.local_id = np.divmod(at, group)
        self.linear_group_id = linear(self.group_id, self.group_range)
        self.linear_local_id = linear(self.local_id, self.local_range)


def linear(ids, extents):
    return np.ravel_multi_index(tuple(np.moveaxis(ids, -1, 0)), extents)[..., None]


# What is covered, an expression of the work-group `g` or its member `m`, and the right answer.
OF_WORK_GROUPS = [
    ("khr::work_group", "g.id()[d]", lambda p: p.group_id),
    ("khr::member_item", "m.id()[d]", lambda p: p.local_id),
    ("work_group::work_group", "g.id()[d]", lambda p: p.group_id),
    ("work_group::id", "g.id()[d]", lambda p: p.group_id),
    ("work_group::linear_id", "g.linear_id()", lambda p: p.linear_group_id),
    ("work_group::range", "g.range()[d]", lambda p: p.group_range),
    ("work_group::size", "g.size()", lambda p: p.local_range.prod()),
    ("work_group::operator group", "core.get_group_id(d)", lambda p: p.group_id),
    ("work_group::operator group", "core.get_local_range(d)", lambda p: p.local_range),
    ("get_member_item", "m.id()[d]", lambda p: p.local_id),
    ("member_item::id", "m.id()[d]", lambda p: p.local_id),
    ("member_item::linear_id", "m.linear_id()", lambda p: p.linear_local_id),
    ("member_item::range", "m.range()[d]", lambda p: p.local_range),
    ("member_item::size", "m.size()", lambda p: 1),
    ("leader_of", "khr::leader_of(g)", lambda p: p.linear_local_id == 0),
]
# How a work-group is divided is not specified, so core SYCL's `sg` is the witness.
OF_SUB_GROUPS = [
    ("khr::sub_group", "g.id()[0]", "sg.get_group_id()[0]"),
    ("sub_group::sub_group", "g.id()[0]", "sg.get_group_id()[0]"),
    ("sub_group::id", "g.id()[0]", "sg.get_group_id()[0]"),
    ("sub_group::linear_id", "g.linear_id()", "sg.get_group_linear_id()"),
    ("sub_group::range", "g.range()[0]", "sg.get_group_linear_range()"),
    ("sub_group::size", "g.size()", "sg.get_local_linear_range()"),
    ("sub_group::max_size", "g.max_size()", "required"),
    ("sub_group::operator sycl::sub_group", "core.get_group_id()[0]", "sg.get_group_id()[0]"),
    ("sub_group::operator sycl::sub_group", "core.get_local_id()[0]", "sg.get_local_id()[0]"),
    ("get_member_item", "m.id()[0]", "sg.get_local_id()[0]"),
    ("member_item::id", "m.id()[0]", "sg.get_local_id()[0]"),
    ("member_item::linear_id", "m.linear_id()", "sg.get_local_linear_id()"),
    ("member_item::range", "m.range()[0]", "sg.get_local_linear_range()"),
    ("member_item::size", "m.size()", "1"),
    ("leader_of", "khr::leader_of(g)", "sg.get_local_linear_id() == 0"),
]


def each_subject(rows):
    """One case for each declaration, which gets the numbers of its rows."""
    cases = [
        pytest.param(
            [number for number, row in enumerate(rows) if row[0] == name],
            id=name.replace("::", "-").replace(" ", "_"),
            marks=covers(name, kind=("effects", "returns", "remarks", "description")),
        )
        for name in dict.fromkeys(row[0] for row in rows)
    ]
    return pytest.mark.parametrize("rows", cases)


def stores(expressions):
    return " ".join(f"*out++ = {expression};" for expression in expressions)


record_work_group = {
    dimensions: suite.kernel(
        "int* out",
        f"""
        const khr::work_group<{dimensions}> g = item.get_group();
        const auto m = khr::get_member_item(g);
        const sycl::group<{dimensions}> core = g;
        out += i * {dimensions * len(OF_WORK_GROUPS)};
        for (int d = 0; d < {dimensions}; ++d) {{ {stores(row[1] for row in OF_WORK_GROUPS)} }}
        """,
        dimensions=dimensions,
    )
    for dimensions in LAUNCHES
}

record_sub_group = suite.kernel(
    "int* out, int required",
    f"""
    const sycl::sub_group sg = item.get_sub_group();
    const khr::sub_group g = sg;
    const auto m = khr::get_member_item(g);
    const sycl::sub_group core = g;
    out += i * {2 * len(OF_SUB_GROUPS)};
    {stores(expression for row in OF_SUB_GROUPS for expression in row[1:])}
    """,
    dimensions=2,
    per_sub_group_size=True,
)


@each_subject(OF_WORK_GROUPS)
def test_in_a_work_group(device, rows):
    for dimensions, launches in LAUNCHES.items():
        for size, group in launches:
            out = np.full((*size, dimensions, len(OF_WORK_GROUPS)), -1, np.int32)
            record_work_group[dimensions](device, out, size=size, group=group)
            for row in rows:
                _, expression, model = OF_WORK_GROUPS[row]
                expected = model(Position(size, group))
                expect(out[..., row], expected, of=expression, launch=f"{size} in {group}")


@each_subject(OF_SUB_GROUPS)
def test_in_a_sub_group(device, rows):
    size, group = LAUNCHES[2][-1]
    for width in device.sub_group_sizes:
        out = np.full((*size, len(OF_SUB_GROUPS), 2), [-1, -2], np.int32)
        record_sub_group(device, out, width, size=size, group=group, sub_group_size=width)
        for row in rows:
            actual, expected = out[..., row, 0], out[..., row, 1]
            expect(actual, expected, of=OF_SUB_GROUPS[row][1], sub_group_size=width)


# The members of C++23. Each row has the answers of a work-group, a sub-group and a member of each.
DYNAMIC, LANES = "std::dynamic_extent", "sg.get_local_linear_range()"
SHAPES = {
    "extents": ("extents().extent(d)", "item.get_local_range(d)", LANES, "1", "1"),
    "extent": ("extent(d)", "item.get_local_range(d)", LANES, "1", "1"),
    "rank": ("rank()", "D", "1", "D", "1"),
    "rank_dynamic": ("rank_dynamic()", "D", "1", "0", "0"),
    "static_extent": ("static_extent(d)", DYNAMIC, DYNAMIC, "1", "1"),
}
# The class of each of those, the object, and the number of its dimensions.
SHAPED = [
    ("work_group", "g", "D"),
    ("sub_group", "s", "1"),
    ("member_item", "khr::get_member_item(g)", "D"),
    ("member_item", "khr::get_member_item(s)", "1"),
]
record_shapes = {
    dimensions: suite.kernel(
        "int64_t* out",
        f"""
        constexpr int D = {dimensions};
        const sycl::sub_group sg = item.get_sub_group();
        const khr::work_group<D> g = item.get_group();
        const khr::sub_group s = sg;
        out += i * D * {len(SHAPES) * len(SHAPED) * 2};
        for (int dimension = 0; dimension < D; ++dimension) {{
        """
        + "".join(
            f"{{ const int d = dimension % {rank}; {stores([f'{group}.{call}', answer])} }}\n"
            for call, *answers in SHAPES.values()
            for (_, group, rank), answer in zip(SHAPED, answers, strict=True)
        )
        + "}",
        dimensions=dimensions,
        standard=23,
        library="__cpp_lib_mdspan",
    )
    for dimensions in LAUNCHES
}


@pytest.mark.parametrize(
    ("owner", "member"),
    [
        pytest.param(owner, member, id=member + "-" + owner, marks=covers(f"{owner}::{member}"))
        for owner in ("work_group", "sub_group", "member_item")
        for member in SHAPES
    ],
)
def test_extents(device, owner, member):
    for dimensions, launches in LAUNCHES.items():
        size, group = launches[-1]
        out = np.full((*size, dimensions, len(SHAPES), len(SHAPED), 2), [-3, -4], np.int64)
        record_shapes[dimensions](device, out, size=size, group=group)
        for column, (name, expression, _) in enumerate(SHAPED):
            if name == owner:
                pair = out[..., list(SHAPES).index(member), column, :]
                expect(pair[..., 0], pair[..., 1], of=expression, launch=f"{size} in {group}")
