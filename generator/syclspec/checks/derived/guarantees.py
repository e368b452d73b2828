"""The checks of what a spec promises of a class, and of the classes that take a property."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from syclspec.checks.calls import late, made
from syclspec.checks.check import HELPERS, Check, Expect
from syclspec.checks.derived.obligations import Case, Obligation
from syclspec.checks.derived.reasons import DerivedReason as Reason
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Sample
from syclspec.checks.text import Unwritable
from syclspec.core import CORE_TEMPLATE_PARAMETERS
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.model.fact_text import describe_condition
from syclspec.model.facts import Condition, Fact, Guarantee, Predicate
from syclspec.render.conditions import spell_condition

MAX_SAMPLES = 3
_CONST = made("const Itself&")
_SEMANTICS = (
    ("std::is_copy_constructible_v<Itself>", "cannot be copied", Reason.NOT_COPYABLE),
    ("std::is_copy_assignable_v<Itself>", "cannot be assigned a copy", Reason.NOT_COPYABLE),
    ("std::is_move_constructible_v<Itself>", "cannot be moved", Reason.NOT_MOVABLE),
    ("std::is_move_assignable_v<Itself>", "cannot be assigned by a move", Reason.NOT_MOVABLE),
    (f"sizeof(bool({_CONST} == {_CONST})) > 0", "has no `==`", Reason.NOT_COMPARABLE),
    (f"sizeof(bool({_CONST} != {_CONST})) > 0", "has no `!=`", Reason.NOT_COMPARABLE),
)
_HASH = f"[[maybe_unused]] inline std::size_t hash() {{ return std::hash<Itself>()({_CONST}); }}"


def guarantees(
    prober: Prober, declaration: Declaration, facts: Sequence[Fact], accepted: Sequence[Sample]
) -> Iterator[Obligation]:
    """One for each sort of promise: "value-semantics", "traits", "layout" or "property-of"."""
    sorts: dict[str, list[Fact]] = {}
    for fact in facts:
        sorts.setdefault(_sort(fact), []).append(fact)
    for name, sorted_facts in sorts.items():
        cases = []
        for sample in accepted[:MAX_SAMPLES]:
            with suppress(Unwritable):
                cases += _cases(prober, declaration, sorted_facts, sample)
        yield Obligation(declaration, name, cases, sorted_facts)


def _sort(fact: Fact) -> str:
    if fact.condition:
        is_layout = any(leaf.predicate is Predicate.COMPARISON for leaf in fact.condition.leaves())
        return "layout" if is_layout else "traits"
    return (fact.guarantee or fact.kind).value


def _cases(
    prober: Prober, declaration: Declaration, facts: Sequence[Fact], sample: Sample
) -> list[Case]:
    setting = prober.setting(declaration, sample)
    setup = (
        *prober.setup(declaration, sample),
        f"using Itself = {setting.itself}; static_assert(sizeof(Itself) > 0);",
    )
    where = f" with `{sample}`" if str(sample) else ""
    checks: list[Check] = []
    for fact in facts:
        if fact.condition:
            checks += _stated(fact.condition, declaration.name)
        elif fact.guarantee is Guarantee.NOT_CONSTRUCTIBLE:
            checks += _not_constructible(prober, declaration)
        elif fact.guarantee:
            checks += _semantics(fact.guarantee)
        else:
            checks += _property_of(fact.value)
    return [
        Case(
            Check(
                each.name,
                each.code,
                each.complaint + where,
                expect=each.expect,
                fault=each.fault,
                subject=declaration.id,
                setup=(*setup, *each.setup),
            )
        )
        for each in dict.fromkeys(checks)
    ]


def _semantics(guarantee: Guarantee) -> Iterator[Check]:
    for condition, complaint, fault in _SEMANTICS:
        yield Check("semantics", f"static_assert({condition});", complaint, fault=fault)
    if guarantee is Guarantee.REFERENCE_SEMANTICS:
        yield Check("hash", _HASH, "has no `std::hash`", fault=Reason.NOT_HASHABLE)


def _not_constructible(prober: Prober, declaration: Declaration) -> Iterator[Check]:
    """`T{}` makes an aggregate even if its constructor is deleted."""
    if any(
        each.parent == declaration.id
        and each.kind is Kind.CONSTRUCTOR
        and Qualifier.DELETED not in each.qualifiers
        and all(parameter.default for parameter in each.parameters)
        for each in prober.extension.declarations
    ):
        return  # the synopsis says otherwise
    for brackets in ("()", "{}"):
        yield Check(
            "constructible",
            f"{late('Itself')}{brackets}",
            f"can be made by `{declaration.name}{brackets}`",
            expect=Expect.NOT_VIABLE,
            fault=Reason.CONSTRUCTIBLE,
        )


def _stated(condition: Condition, name: str) -> Iterator[Check]:
    """The subject of a guarantee's condition is the class's bare name."""
    spelt = spell_condition(condition, lambda code: _with_itself(code, name))
    if spelt.expression and not spelt.omitted:
        is_layout = "of(" in spelt.expression
        # An implementation may lack the trait itself, which is another fault.
        exists = f"[[maybe_unused]] constexpr bool stated = {spelt.expression};"
        yield Check(
            "stated",
            "static_assert(stated);",
            f"is not as the spec promises: {describe_condition(condition, holds=False)}",
            fault=Reason.WRONG_LAYOUT if is_layout else Reason.WRONG_TRAIT,
            setup=(exists,),
        )


def _with_itself(code: str, name: str) -> str:
    return "Itself" if code == name else code.replace(f"({name})", "(Itself)")


def _property_of(owner: str) -> Iterator[Check]:
    """The trait is for run-time properties alone."""
    is_template = CORE_TEMPLATE_PARAMETERS.get(owner.removeprefix("sycl::"), "")
    arguments = (
        "<int>" if is_template.startswith(("typename", "class")) else "<>" * bool(is_template)
    )
    yield Check(
        "property-of",
        "static_assert(::sycl::is_property_of<Itself, Taker>::value);",
        f"is not a property of `{owner}`, says `sycl::is_property_of`",
        fault=Reason.NOT_PROPERTY_OF,
        setup=(
            "static_assert(::sycl::is_property<Itself>::value);",
            f"using Taker = ::{owner}{arguments};",
            f"using Asked = {HELPERS}named<::sycl::is_property_of<Itself, Taker>*>;",
        ),
    )
