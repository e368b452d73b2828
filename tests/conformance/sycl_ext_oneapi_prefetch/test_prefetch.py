"""A prefetch changes nothing that a program can read, so these tests read the kernel's SPIR-V.

An implementation may ignore the hints. One that passes them on must name the right bytes and cache.
"""

import pytest
from prefetches import prefetches

from syclspec.testing import Suite, covers, expect, unsupported

BLOCK, LINE = 1024, 64
suite = Suite(
    "sycl_ext_oneapi_prefetch",
    kernel=f"""
    namespace syclex = sycl::ext::oneapi::experimental;
    using sycl::access::address_space, sycl::access::decorated;

    struct Block {{ char bytes[{BLOCK}]; }};

    inline void* untyped(char* p, int n) {{ return p + n * sizeof(Block); }}
    inline Block* typed(char* p, int n) {{ return static_cast<Block*>(untyped(p, n)); }}

    template <typename T> auto global(T* p) {{
      return sycl::address_space_cast<address_space::global_space, decorated::no>(p);
    }}
    """,
)

# For each overload: its parameters' types, its arguments for block n, and the bytes that it names.
OVERLOADS = {
    "void": ("void*", "untyped(p, n)", 1),
    "void_bytes": ("void*, size_t", "untyped(p, n), 700", 700),
    "typed": ("T*", "typed(p, n)", BLOCK),
    "typed_count": ("T*, size_t", "typed(p, n), 3", 3 * BLOCK),
    "multi_void": ("multi_ptr<void>", "global(untyped(p, n))", 1),
    "multi_void_bytes": ("multi_ptr<void>, size_t", "global(untyped(p, n)), 700", 700),
    "multi": ("multi_ptr<T>", "global(typed(p, n))", BLOCK),
    "multi_count": ("multi_ptr<T>, size_t", "global(typed(p, n)), 3", 3 * BLOCK),
    "accessor": ("accessor, _", "*blocks, INDEX", BLOCK),
    "accessor_count": ("accessor, _, size_t", "*blocks, INDEX, 3", 3 * BLOCK),
}
PARAMETERS = "char* p, const sycl::accessor<Block, 1, sycl::access_mode::read>* blocks"


def case(name, joint):
    types, arguments, length = OVERLOADS[name]
    function, group = ("joint_prefetch", "item.get_sub_group(), ") if joint else ("prefetch", "")
    arguments = arguments.replace("INDEX", "size_t{n}" if joint else "sycl::id<1>{n}")
    call = f"syclex::{function}({group}{arguments}"
    kernel = suite.kernel(
        PARAMETERS,
        f"""
        {{ constexpr int n = 2; {call}); }}
        {{ constexpr int n = 10; {call}, syclex::properties{{syclex::prefetch_hint_L3}}); }}
        """,
    )
    marks = covers(f"{function}({'_, ' * joint}{types}, _)")
    return pytest.param(kernel, length, id=name, marks=marks)


hints = suite.kernel(
    "char* p",
    "".join(
        f"{{ syclex::properties hint{{syclex::prefetch_hint_{hint}}};"
        f"  syclex::prefetch(untyped(p, {n + 1}), hint); }}"
        for n, hint in enumerate(f"L{level}{nt}" for nt in ("", "_nt") for level in range(1, 5))
    ),
)


def passed_on(device):
    """The prefetches for each level, first for data that is used again and then for other data."""
    found = prefetches(hints.spirv(device))
    if not found:
        unsupported("The implementation ignores prefetches, as it may.")
    return found


def check(device, kernel, length):
    names_levels = passed_on(device)[0].level is not None
    found = prefetches(kernel.spirv(device))
    assert len(found) == 2, f"two calls made {found}"
    for prefetch, block, level in zip(found, (2, 10), (0, 2), strict=True):
        expected = [block * BLOCK, block * BLOCK + length]
        expect(prefetch[:2], expected, atol=LINE - 1, of=["first byte", "end"], block=block)
        assert prefetch.end > prefetch.start, "no byte is prefetched"
        if names_levels:
            assert prefetch.level == level, f"not for L{level + 1}: {prefetch}"


@pytest.mark.parametrize(("kernel", "length"), [case(name, False) for name in OVERLOADS])
def test_a_work_item_names_its_bytes_and_cache(device, kernel, length):
    check(device, kernel, length)


@pytest.mark.parametrize(("kernel", "length"), [case(name, True) for name in OVERLOADS])
def test_a_group_names_its_bytes_and_cache(device, kernel, length):
    check(device, kernel, length)


@covers("nontemporal")
def test_nontemporal_changes_the_policy_and_not_the_level(device):
    found = passed_on(device)
    if found[0].level is None:
        unsupported("The implementation ignores the cache hints, as it may.")
    assert [each.level for each in found] == [0, 1, 2, 3] * 2
    assert not {each.policy for each in found[:4]} & {each.policy for each in found[4:]}
