"""What the model alone says of a declaration, as C++ that is true if it holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from syclspec.checks import Prober
from syclspec.cpp import FUNCTIONS
from syclspec.generate.python.mapping import integer_value
from syclspec.generate.skeletons.uses import relative
from syclspec.model import Declaration, Kind, Qualifier


@dataclass(frozen=True)
class Fact:
    claim: str  # "returns `bool`"
    statements: tuple[str, ...]


def fact_about(declaration: Declaration, prober: Prober) -> Fact | None:
    """None for a template: only `validate` can find arguments that suit an implementation."""
    around = (*prober.enclosing(declaration), declaration)
    is_template = any(d.template_parameters or d.scope_template_parameters for d in around)
    if is_template or Qualifier.DELETED in declaration.qualifiers:
        return None
    probe = prober.probe(declaration)
    if probe.obstacle:
        return None
    codes = {check.name: check.code for check in probe.checks}
    facts = list(_facts(declaration, prober, {n: _value_of(code) for n, code in codes.items()}))
    if not facts:
        return None
    context = [relative(c.code) for c in probe.checks if c.code.startswith("using namespace")]
    claims, conditions = zip(*facts, strict=True)
    statement = "return " + " &&\n       ".join(map(relative, conditions)) + ";"
    return Fact(" and ".join(claims), (*context, statement))


def _facts(
    declaration: Declaration, prober: Prober, written: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """`written` has what each check of the probe names: the entity is "use", its type "result"."""
    itself, specified = written.get("use"), written.get("result")
    if declaration.kind in FUNCTIONS:
        if call := prober.call(declaration):
            arguments = [f"std::declval<{type_}>()" for type_ in call.argument_types]
            use = call.expression(arguments, f"std::declval<{call.object_type}>()")
            if specified:
                yield f"returns `{declaration.type}`", _same(f"decltype({use})", specified)
            if Qualifier.NOEXCEPT in declaration.qualifiers:
                yield "is noexcept", f"noexcept({use})"
    elif declaration.kind is Kind.ASPECT:
        listed = "q.get_device().get_info<sycl::info::device::aspects>()"
        count = f"[](auto all) {{ return std::count(all.begin(), all.end(), {itself}); }}"
        claim = "is among a device's aspects if, and only if, the device has it"
        yield claim, f"q.get_device().has({itself}) ==\n       ({count}(\n           {listed}) > 0)"
    elif declaration.kind is Kind.ENUMERATOR:
        if (value := integer_value(declaration.value or "")) is not None and abs(value) < 2**63:
            yield f"is {declaration.value}", f"static_cast<long long>({itself}) == {value}"
    elif declaration.kind is Kind.INFO_DESCRIPTOR and specified:
        yield f"gives `{declaration.type}`", _same(f"{itself}::return_type", specified)
    elif declaration.kind is Kind.ALIAS and itself and specified:
        yield f"is `{declaration.type}`", _same(itself, specified)


def _same(actual: str, specified: str) -> str:
    if specified.startswith("const ") and not specified.endswith(("&", "*")):
        actual = f"const {actual}"  # on a returned value it makes no difference
    return f"std::is_same_v<{actual},\n                      {specified}>"


def _value_of(code: str) -> str:
    return code.partition(" = ")[2].removesuffix(";")
