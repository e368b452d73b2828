"""The C++ of a library of entry points."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from syclspec.core import core_members
from syclspec.files import read_text

_ENTRY = "syclspec_call_"


def entry_name(number: int) -> str:
    return f"{_ENTRY}{number}"


def entries_named_in(log: str) -> set[int]:
    """The entry points that a compiler or a linker complains of."""
    return set(map(int, re.findall(rf"{_ENTRY}(\d+)", log)))


def library_source(bodies: Sequence[str]) -> str:
    """A function named `entry_name(n)` for the nth body."""
    codes = " ".join(f"SYCLSPEC_ERRC({name})" for name in sorted(core_members("sycl::errc")))
    return "\n".join(
        [
            f"#define SYCLSPEC_ERRCS {codes}",
            read_text(Path(__file__).with_name("converters.hpp")),
            *(_entry(entry_name(number), body) for number, body in enumerate(bodies)),
        ]
    )


def macro_body(macro: str) -> str:
    return f"#ifdef {macro}\nreply.put<std::int64_t>({macro} + 0);\n#else\nreply.put(0L);\n#endif"


def enumerators_body(enum: str, members: Iterable[str]) -> str:
    """It replies, for each member, whether it exists and then its value."""
    return "\n".join(f"SYCLSPEC_ENUMERATOR({enum}, {member});" for member in members)


def _entry(name: str, body: str) -> str:
    return (
        f'#line 1 "{name}"\n'
        "namespace syclspec_wire {\n"
        f"static void {name}_body(Request &request, Reply &reply) {{\n{body}\n}}\n"
        f'extern "C" int {name}(const char *bytes, char *out) {{\n'
        f"  return answer(bytes, out, {name}_body);\n"
        "}\n"
        "}"
    )
