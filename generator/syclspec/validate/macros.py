"""The feature-test macros."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from syclspec.model import Extension, Outcome, Status
from syclspec.toolchain.clang import Parsed
from syclspec.validate import cursors

_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)
# To `#if`, a macro that names a C++ constant is 0, and so gives no version.
_PROBE = """#ifdef {name}
int defined_{index};
#if {name}
constexpr long long value_{index} = {name};
#else
constexpr long long value_{index} = ({name}) ? throw 0 : 0;
#endif
#endif
"""


@dataclass(frozen=True, slots=True)
class Macro:
    name: str
    is_defined: bool = False
    value: int | None = None  # None if it is not a number that `#if` can test

    @property
    def claims(self) -> bool:
        return self.is_defined and self.value != 0


def read_macros(parse: Callable[[str], Parsed], names: Iterable[str]) -> dict[str, Macro]:
    macros = {name: Macro(name) for name in names}
    valid = [name for name in macros if _NAME.fullmatch(name)]
    source = "".join(_PROBE.format(name=name, index=index) for index, name in enumerate(valid))
    parsed = parse(source)
    found = cursors.children_by_name(parsed.unit.cursor)
    for index, name in enumerate(valid):
        if f"defined_{index}" in found:
            cursor = found.get(f"value_{index}")
            macros[name] = Macro(name, True, None if cursor is None else cursors.integer(cursor))
    return macros


def conventional_name(extension: Extension) -> str:
    return extension.name.upper()


def judge_macro(
    extension: Extension, macro: Macro, named_after: Macro, witness: str
) -> tuple[Outcome, str]:
    """Of an extension that is claimed or present. `witness` is a declaration that is present."""
    assert extension.feature_macro
    name, values = macro.name, extension.feature_macro.values
    if extension.status is Status.REMOVED:
        if macro.claims:
            return Outcome.FAIL, f"The extension is removed, yet `{name}` is still defined."
        return Outcome.PASS, "The extension is removed, and its macro is not defined."
    if not macro.claims and named_after.claims:
        return Outcome.INCONCLUSIVE, (
            f"The fault is the spec's: it names the macro `{name}`, where SYCL's rule and the "
            f"implementation have `{named_after.name}`."
        )
    if not macro.claims:
        state = "is 0" if macro.is_defined else "is not defined"
        return Outcome.FAIL, f"`{name}` {state}, although the implementation has `{witness}`."
    if macro.value is None or macro.value < 0:
        return Outcome.FAIL, f"`{name}` is defined, but not as a version that `#if` can test."
    if values and macro.value not in values:
        listed = ", ".join(map(str, values))
        hint = (
            " The spec may be older than the implementation." if macro.value > max(values) else ""
        )
        return Outcome.FAIL, f"`{name}` is {macro.value}; the spec's values are {listed}.{hint}"
    return Outcome.PASS, f"`{name}` is {macro.value}."
