"""Each work-group fills its variables, and then each work-item reads what another one wrote."""

import numpy as np

from syclspec.testing import Suite, covers, expect

suite = Suite(
    "sycl_ext_oneapi_work_group_static",
    kernel="""
    using sycl::ext::oneapi::experimental::work_group_static;
    struct Pair { int first, second; };
    work_group_static<int[32]> in_namespace;
    struct Holder { static work_group_static<int> in_class; };
    work_group_static<int> Holder::in_class;
    """,
)

OP_VARIABLE, WORKGROUP = 59, 4  # in SPIR-V
GROUP, SIZE = 32, 256
GROUPS, MIRRORED = np.arange(SIZE) // GROUP, np.arange(SIZE).reshape(-1, GROUP)[:, ::-1].ravel()


def run(device, kernel, columns):
    out = np.full((SIZE, columns), -1, np.int32)
    kernel(device, out, size=SIZE, group=GROUP)
    return out.T


scopes = suite.kernel(
    "int* out",
    """
    static work_group_static<int[32]> in_block, beside_it;
    int (&a)[32] = in_namespace, (&b)[32] = in_block, (&c)[32] = beside_it;
    int& scalar = Holder::in_class;
    const size_t me = item.get_local_id(0), other = 31 - me;
    a[me] = i, b[me] = 1000 + i, c[me] = 2000 + i;
    if (me == 7) scalar = item.get_group(0);
    sycl::group_barrier(item.get_group());
    out += 4 * i;
    out[0] = a[other], out[1] = b[other], out[2] = c[other], out[3] = scalar;
    """,
)


@covers("experimental::work_group_static", "work_group_static::operator T&")
def test_each_variable_is_one_object_for_each_work_group(device):
    expected = [MIRRORED, 1000 + MIRRORED, 2000 + MIRRORED, GROUPS]
    scope = [["namespace"], ["block"], ["block"], ["class"]]
    expect(run(device, scopes, 4), expected, scope=scope)


@covers("experimental::work_group_static")
def test_the_variables_are_in_local_memory(device):
    """In global memory they would go wrong only when two work-groups happened to run at once."""
    spirv = scopes.spirv(device)
    used = {operand for _, operands in spirv.reached for operand in operands}
    variables = [operands for opcode, operands in spirv.declarations if opcode == OP_VARIABLE]
    assert any(name in used and storage == WORKGROUP for _, name, storage, *_ in variables)


assign = suite.kernel(
    "int* out",
    """
    static work_group_static<Pair> pair;
    static work_group_static<int> returns_itself;
    if (item.get_local_id(0) == 5) {
      const int group = item.get_group(0);
      pair = Pair{-7, -7};
      const auto& result = (pair = Pair{group, 100 + group});
      static_cast<int&>(returns_itself) = std::addressof(result) == std::addressof(pair);
    }
    sycl::group_barrier(item.get_group());
    const Pair& stored = pair;
    out[3 * i] = stored.first, out[3 * i + 1] = stored.second, out[3 * i + 2] = returns_itself;
    """,
)


@covers("work_group_static::operator=(T)")
def test_assignment_replaces_the_value(device):
    first, second, returns_itself = run(device, assign, 3)
    expect([first, second], [GROUPS, 100 + GROUPS])
    expect(returns_itself, True)


address = suite.kernel(
    "int* out",
    """
    static work_group_static<int> number;
    int* pointer = &number;
    if (item.get_local_id(0) == 9) *pointer = 50 + item.get_group(0);
    sycl::group_barrier(item.get_group());
    constexpr auto local = sycl::access::address_space::local_space;
    out[2 * i] = static_cast<int&>(number);
    auto as_local = sycl::address_space_cast<local, sycl::access::decorated::no>(pointer);
    out[2 * i + 1] = as_local != nullptr;
    """,
)


@covers("work_group_static::operator&")
def test_the_address_is_the_objects_in_local_memory(device):
    value, is_local = run(device, address, 2)
    expect(value, 50 + GROUPS)
    expect(is_local, True)
