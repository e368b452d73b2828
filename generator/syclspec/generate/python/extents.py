"""How much memory a call uses, where its parameters are named as core SYCL names sizes."""

import re
from collections.abc import Sequence

from syclspec.generate.python.plan import Argument


def extents_of(function: str, arguments: Sequence[Argument]) -> dict[str, tuple[str, ...]]:
    """For each pointer whose size is plain, as `bindings.Call` takes it."""
    sizes = {each.name for each in arguments if each.cpp == "size_t"}
    pointers = [each for each in arguments if each.cpp.endswith("*")]
    pattern = next((each.cpp for each in arguments if re.fullmatch(r"\$\w+", each.cpp)), "char")
    extents: dict[str, tuple[str, ...]] = {}
    for pointer in pointers:
        element = pointer.cpp.removeprefix("const ").removesuffix("*")
        pitch = f"{pointer.name}_pitch"
        # A count may be that of the input alone, as in a reduction.
        is_counted = len(pointers) == 1 or "copy" in function
        if sizes >= {pitch, "width", "height"}:
            extents[pointer.name] = (pattern if element == "void" else element, pitch)
            extents[pointer.name] += ("width", "height")
        elif element == "void" and len(sizes) == 1 and sizes <= {"num_bytes", "bytes"}:
            extents[pointer.name] = ("char", *sizes)
        elif sizes == {"count"} and is_counted:
            extents[pointer.name] = (pattern if element == "void" else element, "count")
    return extents
