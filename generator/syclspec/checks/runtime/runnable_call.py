"""What all of a declaration's run-time checks share: a sample call that may be run."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from syclspec.checks.runtime.check import Obstacle, RuntimeCheck, TrialInputs
from syclspec.checks.runtime.conditions import Conditions, conjunction
from syclspec.checks.runtime.placement import Place
from syclspec.checks.runtime.sample_call import NoSample
from syclspec.checks.runtime.sample_calls import SampleCalls
from syclspec.checks.runtime.spec_code import Forbidden, SpecCode, is_public, require_harmless
from syclspec.checks.samples import Sample
from syclspec.checks.text import is_name
from syclspec.model import Declaration, Qualifier
from syclspec.model.facts import Condition, Fact, FactKind

_LARGEST_COUNT = 64  # that the memory behind a pointer allows for


class Underivable(Exception):
    def __init__(self, obstacle: Obstacle, message: str) -> None:
        super().__init__(message)
        self.obstacle = obstacle


class RunnableCall:
    """Raises `Underivable`, and its methods `Forbidden` too."""

    def __init__(
        self,
        calls: SampleCalls,
        spec_code: SpecCode,
        declaration: Declaration,
        facts: Sequence[Fact],
        sample: Sample,
        place: Place,
    ) -> None:
        self.calls, self.spec_code = calls, spec_code
        self.declaration, self.facts = declaration, facts
        self._inputs = TrialInputs()
        try:
            self.call = calls.write(declaration, sample, place, self._inputs)
        except NoSample as error:
            message = f"No call can be written, since {error}."
            raise Underivable(Obstacle.NO_SAMPLE, message) from None
        self._require_harmless()
        self.conditions = Conditions(self.call, spec_code)

    def conditions_of(self, kind: FactKind) -> list[tuple[Fact, Condition]]:
        return [(f, f.condition) for f in self.facts if f.kind is kind and f.condition]

    @cached_property
    def unread_precondition(self) -> str:
        """The words of one that the arguments cannot be shown to meet."""
        unsure = (
            (*fact.unknown_words, fact.words)[0]
            for fact, condition in self.conditions_of(FactKind.PRECONDITION)
            if not self.conditions.surely(condition) and not self._is_about_place(fact)
        )
        of_makers = (self.calls.demanding.get(each.id) for each in self.call.declarations[1:])
        return next(filter(None, (*unsure, *of_makers)), "")

    def require_valid(self) -> None:
        if words := self.unread_precondition:
            message = f'No call is known to meet "{words}".'
            raise Underivable(Obstacle.PRECONDITION, message)

    def check(
        self,
        name: str,
        edits: Sequence[str] = (),
        given: Sequence[str | None] = (),
        *,
        is_valid: bool = True,
        **fields: Any,
    ) -> RuntimeCheck:
        """On arguments that meet the preconditions. Unless `is_valid`, `edits` spoil them."""
        call, conditions = self.call, self.conditions
        required = [condition for _, condition in self.conditions_of(FactKind.PRECONDITION)]
        repairs = list(conditions.toward_valid(self.facts, boundaries=is_valid))
        limits = []
        if repairs and is_valid and self._inputs.pointers:
            counts = (each.name for each in call.variables if each.kind == "number")
            edited = (name for name in counts if any(f") {name} = " in e for e in repairs))
            limits = [f"{name} <= {_LARGEST_COUNT}" for name in edited]
        return RuntimeCheck(
            name,
            call.expression,
            subject=self.declaration.id,
            setup=(*call.statements, *repairs, *edits),
            place=call.place,
            call=call,
            given=conjunction(*map(conditions.surely, required), *limits, *given),
            pointers=tuple(self._inputs.pointers),
            **fields,
        )

    def _is_about_place(self, precondition: Fact) -> bool:
        """Such as "must be called from device code", which the placement of the call meets."""
        places = (FactKind.KERNEL_ONLY, FactKind.HOST_ONLY)
        is_placed = any(f.kind in places and f.span == precondition.span for f in self.facts)
        return is_placed and not any(f"`{name}`" in precondition.words for name in self.call.names)

    def _require_harmless(self) -> None:
        for function in self.call.declarations:
            if not is_public(function.qualified_name):
                raise Forbidden(f"`{function.qualified_name}` is not in SYCL's public namespaces")
            if Qualifier.FRIEND in function.qualifiers and is_name(function.name):
                raise Forbidden(f"a call to the friend `{function.name}` could find a C function")
        for type_ in self.call.types:
            require_harmless(type_, self.call.setting.sample.arguments)
