"""The feature-test macros."""

from collections.abc import Iterable
from dataclasses import dataclass

from syclspec.checks import ReasonCode as Code
from syclspec.checks.text import is_name
from syclspec.model import Extension, Outcome, Status
from syclspec.toolchain.clang_cursors import variables
from syclspec.validate.compilation import Compilation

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


def read_macros(compilation: Compilation, names: Iterable[str]) -> dict[str, Macro]:
    macros = {name: Macro(name) for name in sorted(names)}
    valid = list(filter(is_name, macros))
    source = "".join(_PROBE.format(name=name, index=index) for index, name in enumerate(valid))
    found = compilation.parse(source, variables).data
    for index, name in enumerate(valid):
        if f"defined_{index}" in found:
            macros[name] = Macro(name, True, found.get(f"value_{index}"))
    return macros


def conventional_name(extension: Extension) -> str:
    return extension.name.upper()


def macro_names(extension: Extension) -> set[str]:
    stated = extension.feature_macro
    return {conventional_name(extension), *([stated.name] if stated else [])}


def judge_macro(
    extension: Extension, macro: Macro, named_after: Macro, witness: str
) -> tuple[Outcome, Code, str]:
    """`witness` is what shows the extension to be present, if the macro does not."""
    assert extension.feature_macro
    name, values = macro.name, extension.feature_macro.values
    if extension.status is Status.REMOVED:
        if macro.claims:
            message = f"The extension is removed, yet `{name}` is still defined."
            return Outcome.FAIL, Code.MACRO_NOT_REMOVED, message
        return Outcome.PASS, Code.REMOVED, "The extension is removed, and its macro is not defined."
    if not macro.claims and named_after.claims:
        message = (
            f"The fault is the spec's: it names the macro `{name}`, where SYCL's rule and the "
            f"implementation have `{named_after.name}`."
        )
        return Outcome.INCONCLUSIVE, Code.SPEC_NAME, message
    if not macro.claims:
        state = "is 0" if macro.is_defined else "is not defined"
        message = f"`{name}` {state}, although the implementation has {witness}."
        return Outcome.FAIL, Code.MACRO_MISSING, message
    if macro.value is None or macro.value < 0:
        message = f"`{name}` is defined, but not as a version that `#if` can test."
        return Outcome.FAIL, Code.MACRO_VALUE, message
    if values and macro.value not in values:
        message = f"`{name}` is {macro.value}; the spec's values are {', '.join(map(str, values))}."
        hint = " The spec may be older than the implementation." * (macro.value > max(values))
        return Outcome.FAIL, Code.MACRO_VALUE, message + hint
    return Outcome.PASS, Code.AS_SPECIFIED, f"`{name}` is {macro.value}."
