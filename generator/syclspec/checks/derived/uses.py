"""Statements that use a declaration, so that the compiler must instantiate it."""

from syclspec.checks.calls import WrittenCall
from syclspec.checks.setting import Setting
from syclspec.cpp import CLASSES
from syclspec.model import Kind, Qualifier


def directives(setting: Setting) -> str:
    """They bring into scope the names in a clause that no given spec declares."""
    return " ".join(each.code for each in setting.context(True))


def running(call: WrittenCall) -> str:
    return f"[[maybe_unused]] inline void body() {{ static_cast<void>({call.unevaluated()}); }}"


def naming(setting: Setting) -> str:
    """A use of what is no function."""
    declaration = setting.declaration
    if declaration.kind in CLASSES and Qualifier.INCOMPLETE not in declaration.qualifiers:
        return f"static_assert(sizeof({setting.itself}) > 0);"
    if declaration.kind in {*CLASSES, Kind.ALIAS, Kind.ENUM}:
        return f"using Used = {setting.itself};"
    if declaration.kind is Kind.VARIABLE:  # `decltype` would not instantiate its initialiser
        return f"[[maybe_unused]] inline void body() {{ static_cast<void>(&{setting.itself}); }}"
    return f"using Used = decltype({setting.itself});"
