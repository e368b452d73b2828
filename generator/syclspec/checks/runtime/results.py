"""The checks of what a call gives and does: "Equivalent to", Returns, and bounds."""

from collections.abc import Iterator

from syclspec.checks.check import Expect
from syclspec.checks.runtime.check import Obstacle, RuntimeCheck
from syclspec.checks.runtime.conditions import plain_edits
from syclspec.checks.runtime.runnable_call import RunnableCall, Underivable
from syclspec.checks.runtime.sample_values import is_fundamental
from syclspec.checks.text import is_name
from syclspec.cpp import identifiers, strip_qualifiers, tokenize
from syclspec.model import Kind, Qualifier
from syclspec.model.fact_text import describe_condition
from syclspec.model.facts import THIS, WORK_ITEM, Condition, Facet, Fact, FactKind, Predicate

_MAX_ACCESSORS = 4


def equivalence_check(trial: RunnableCall, fact: Fact) -> RuntimeCheck:
    trial.require_valid()
    call, declaration = trial.call, trial.declaration
    # Beside a Returns clause, equivalent code gives only the effects.
    requirements = trial.calls.prober.extension.requirements
    returns = [
        r.id for r in requirements if r.declaration == declaration.id and r.kind == "returns"
    ]
    tokens = tokenize(fact.code)
    gives_result = "return" in tokens and (not returns or fact.requirement in returns)
    # What fails to wait for these events sees other memory.
    awaited = {tokens[at + 2] for at, each in enumerate(tokens[:-2]) if each == "depends_on"}
    delays = [
        f"{each.name} = {{trial.late_write()}};"
        for each in call.variables
        if each.parameter in awaited and each.kind in {"sycl::event", "std::vector"}
        if call.has("pointer")
    ]
    changed = [(place, each) for place, each in enumerate(call.variables) if each.is_mutable]
    return trial.check(
        "equivalent",
        delays,
        expect=Expect.VALUE,
        expected=trial.spec_code.rewritten(fact.code, call.setting, call.names),
        situation=" ".join(fact.code.split()),
        compares_result=gives_result,
        accessors=tuple(_accessors(trial, _result_class(trial))),
        observed=tuple(
            (place, variable.name + accessor)
            for place, variable in changed
            if variable.kind not in {"pointer", "callable"} and variable.name != "cgh"
            if variable.kind.removeprefix("sycl::") not in {"queue", "device", "context"}
            for accessor in ("", *_accessors(trial, variable.kind))
        ),
        is_certain=not call.has("pointer"),
    )


def returns_check(trial: RunnableCall, fact: Fact) -> RuntimeCheck:
    trial.require_valid()
    call = trial.call
    is_identity = fact.code in call.names and (trial.declaration.type or "").endswith("&")
    own = set(identifiers(fact.code))
    uses_object = THIS in call.names and not own <= {*call.names, *call.setting.sample.arguments}
    for each in call.variables:
        is_used = each.parameter in own or (each.parameter == THIS and uses_object)
        is_read = each.kind != "pointer" or not {"*", "[", "->"}.isdisjoint(tokenize(fact.code))
        if each.is_mutable and is_used and is_read and not is_identity and _has_effects(trial):
            message = f"`{fact.code}` may be meant before or after the call's effects."
            raise Underivable(Obstacle.NOT_UNDERSTOOD, message)
    names = {WORK_ITEM: "item", **call.names} if call.place == "device" else call.names
    code = trial.spec_code.rewritten(fact.code, call.setting, names)
    return trial.check(
        "returns",
        _toward_case(trial, fact.condition) if fact.condition else (),
        given=[_surely(trial, fact, fact.condition) if fact.condition else None],
        expect=Expect.VALUE,
        expected=f"return {code};",
        situation=fact.code,
        compares_effects=False,
        compares_identity=is_identity,
        accessors=tuple(_accessors(trial, _result_class(trial))),
        is_certain=not call.has("pointer"),
    )


def _toward_case(trial: RunnableCall, condition: Condition) -> list[str]:
    """Edits that bring numbers to a case such as "if `count` is 0", where that can do no harm."""
    if (
        trial.call.has("pointer")
        or trial.call.declarations[1:]
        or trial.conditions_of(FactKind.THROWS)
    ):
        return []
    return plain_edits(trial.conditions.repairs(condition, True, boundaries=False))


def bound_check(trial: RunnableCall, fact: Fact) -> RuntimeCheck:
    trial.require_valid()
    assert fact.condition
    parts = fact.condition.parts if fact.condition.predicate is Predicate.ANY else (fact.condition,)
    bounds = [each for each in parts if _is_about_result(each)]
    bound = Condition(predicate=Predicate.ANY, parts=tuple(bounds)) if bounds[1:] else bounds[0]
    return trial.check(
        "bound",
        given=[_surely(trial, fact, each, False) for each in parts if each not in bounds],
        expect=Expect.VALUE,
        bound=f"!({_surely(trial, fact, bound, False)})",
        situation=describe_condition(bound),
        is_certain=not trial.call.has("pointer"),
    )


def aspect_check(trial: RunnableCall) -> RuntimeCheck:
    """A device has an aspect if, and only if, it lists it."""
    listed = "auto all = q.get_device().get_info<::sycl::info::device::aspects>();"
    count = f"::std::count(all.begin(), all.end(), {trial.call.setting.itself})"
    return trial.check(
        "listed",
        expect=Expect.VALUE,
        expected=f"{listed} return {count} > 0;",
        situation="whether info::device::aspects lists it",
    )


def _surely(trial: RunnableCall, fact: Fact, condition: Condition, holds: bool = True) -> str:
    if not (code := trial.conditions.surely(condition, holds)):
        words = (*fact.unknown_words, fact.words)[0]
        raise trial.conditions.refusal or Underivable(
            Obstacle.NOT_UNDERSTOOD, f'No check follows from "{words}".'
        )
    return code


def _is_about_result(condition: Condition) -> bool:
    return any(leaf.subject.facet is Facet.RESULT for leaf in condition.leaves())


def _has_effects(trial: RunnableCall) -> bool:
    """Whether the spec says more of the function than what it returns and when it may be called."""
    return any(each.kind in {FactKind.NOT_UNDERSTOOD, FactKind.EQUIVALENT} for each in trial.facts)


def _result_class(trial: RunnableCall) -> str:
    """Of a result that is no reference."""
    declaration = trial.declaration
    written = trial.calls.prober.resolver.qualify(declaration.type or "", declaration)
    return "" if written.endswith(("&", "*")) else strip_qualifiers(written).partition("<")[0]


def _accessors(trial: RunnableCall, class_: str) -> Iterator[str]:
    """Calls that show the state of an object of one of the spec's own classes: `.count()`."""
    extension = trial.calls.prober.extension
    risky = {FactKind.PRECONDITION, FactKind.THROWS, FactKind.CONSTRAINT, FactKind.MANDATE}
    getters = [
        each
        for each in (extension.declarations if class_ in trial.calls.prober.resolver.own else ())
        if each.scope == class_ and each.kind is Kind.METHOD and is_name(each.name)
        if Qualifier.CONST in each.qualifiers and not (each.parameters or each.template_parameters)
        if is_fundamental(each.type or "")
        if trial.calls.is_available(each)
        and trial.calls.placement.direct(each) in {None, trial.call.place}
        if not any(f.declaration == each.id and f.kind in risky for f in extension.facts)
    ]
    return (f".{each.name}()" for each in getters[:_MAX_ACCESSORS])
