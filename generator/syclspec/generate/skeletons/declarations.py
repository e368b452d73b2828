"""What a spec says of a declaration's type or value, as C++ that is true if it holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from syclspec.checks import Prober
from syclspec.checks.setting import Setting
from syclspec.checks.text import Unwritable, is_open
from syclspec.cpp import FUNCTIONS
from syclspec.generate.python.type_map import integer_value
from syclspec.generate.skeletons.snippets import relative
from syclspec.model import Declaration, Kind, Qualifier


@dataclass(frozen=True)
class Assertion:
    claim: str  # "returns `bool`"
    statements: tuple[str, ...]


def assertion_about(declaration: Declaration, prober: Prober) -> Assertion | None:
    """None for a template: only `validate` can find arguments that suit an implementation."""
    around = (*prober.enclosing(declaration), declaration)
    is_template = any(d.template_parameters or d.scope_template_parameters for d in around)
    if is_template or Qualifier.DELETED in declaration.qualifiers:
        return None
    try:
        found = list(_claims(prober, prober.setting(declaration)))
        setup = prober.setup(declaration) if found else ()
    except Unwritable:
        return None
    if not found:
        return None
    claims, conditions = zip(*found, strict=True)
    statement = "return " + " &&\n       ".join(conditions) + ";"
    return Assertion(" and ".join(claims), tuple(map(relative, (*setup, statement))))


def _claims(prober: Prober, setting: Setting) -> Iterator[tuple[str, str]]:
    declaration = setting.declaration
    type_ = "" if is_open(declaration.type) else declaration.type
    if declaration.kind in FUNCTIONS:
        if call := prober.call(declaration):
            arguments = [f"std::declval<{each}>()" for each in call.argument_types]
            use = call.expression(arguments, f"std::declval<{call.object_type}>()")
            if type_:
                yield f"returns `{type_}`", _same(f"decltype({use})", setting.written(type_))
            if Qualifier.NOEXCEPT in declaration.qualifiers:
                yield "is noexcept", f"noexcept({use})"
    elif declaration.kind is Kind.ENUMERATOR:
        if (value := integer_value(declaration.value or "")) is not None and abs(value) < 2**63:
            yield f"is {declaration.value}", f"static_cast<long long>({setting.itself}) == {value}"
    elif declaration.kind is Kind.INFO_DESCRIPTOR and type_:
        yield f"gives `{type_}`", _same(f"{setting.itself}::return_type", setting.written(type_))
    elif declaration.kind is Kind.ALIAS and type_:
        yield f"is `{type_}`", _same(setting.itself, setting.written(type_))


def _same(actual: str, specified: str) -> str:
    if specified.startswith("const ") and not specified.endswith(("&", "*")):
        actual = f"const {actual}"  # on a returned value it makes no difference
    return f"std::is_same_v<{actual},\n                      {specified}>"
