"""Kernels and checks for the two address-space casts."""

from itertools import permutations

import numpy as np
import pytest

from syclspec.testing import covers, expect

SPACES = ["global", "local", "private", "generic"]
# Pairs of the space that an object is in, and the one that it is cast to.
OWN_SPACES = [(source, target) for source in SPACES[:3] for target in (source, "generic")]
OTHER_SPACES = list(permutations(SPACES[:3], 2))
GROUP, SIZE = 8, 32
NULL, ELSEWHERE = -1, -2

# The forms of the argument: its overload, its decoration, and how it is made from `object`.
FORMS = {
    "pointer": ("ElementType*", "no", "object"),
    "multi_ptr": ("multi_ptr", "no", "generic<decorated::no>(object)"),
    "decorated": ("multi_ptr", "yes", "generic<decorated::yes>(object)"),
}
PRELUDE = f"""
using sycl::access::address_space, sycl::access::decorated;

template <decorated Decoration> auto generic(int* object) {{
  return sycl::address_space_cast<address_space::generic_space, Decoration>(object);
}}

template <address_space Space, decorated Decoration, typename Result>
void record(int* out, const Result& result, int* object) {{
  out[0] = std::is_same_v<Result, sycl::multi_ptr<int, Space, Decoration>>;
  out[1] = result == nullptr ? {NULL} : result.get_raw() == object ? *result : {ELSEWHERE};
}}
"""


class Casts:
    def __init__(self, suite, function, form, pairs):
        _, decoration, argument = FORMS[form]
        self.pairs = pairs
        # The object is chosen through `order`, so that the compiler cannot know its space.
        casts = "".join(
            f"""{{
              constexpr auto space = address_space::{target}_space;
              int* object = objects[order[{SPACES.index(source)}]];
              auto result = sycl::khr::{function}<space>({argument});
              int* slot = out + 2 * ({len(pairs)} * i + {n});
              record<space, decorated::{decoration}>(slot, result, object);
            }}"""
            for n, (source, target) in enumerate(pairs)
        )
        self.kernel = suite.kernel(
            "int* out, int* memory, const int* order, sycl::local_accessor<int, 1> tile",
            f"""
            int own;
            int* objects[] = {{memory + i, &tile[item.get_local_id(0)], &own}};
            for (int n = 0; n < 3; ++n) *objects[n] = 1000 * n + i;
            {casts}
            """,
        )

    def check(self, device, pairs):
        out = np.full((SIZE, len(self.pairs), 2), -9, np.int32)
        memory, order = np.zeros(SIZE, np.int32), np.arange(3, dtype=np.int32)
        self.kernel(device, out, memory, order, GROUP, size=SIZE, group=GROUP)
        for source, target in pairs:
            n = self.pairs.index((source, target))
            value = 1000 * SPACES.index(source) + np.arange(SIZE)
            expected = value if target in (source, "generic") else NULL
            expect(out[:, n, 0], True, of="has the specified type", source=source, target=target)
            expect(
                out[:, n, 1], expected, of=f"its int; {NULL} if null", source=source, target=target
            )


def each_form(suite, function, pairs):
    cases = [
        pytest.param(
            Casts(suite, function, form, pairs), id=form, marks=covers(f"{function}({overload})")
        )
        for form, (overload, _, _) in FORMS.items()
    ]
    return pytest.mark.parametrize("casts", cases)
