"""The checks that follow from a spec's words, as far as that can be told with no implementation."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from syclspec.checks import Expect, Prober
from syclspec.checks.derived.derivation import derive
from syclspec.checks.derived.obligations import Obligation
from syclspec.checks.runtime import Deriver, RuntimeCheck
from syclspec.checks.samples import Sample
from syclspec.lint.spec_view import SpecView
from syclspec.model import Declaration
from syclspec.model.fact_text import describe_condition

_REFUSALS = {Expect.NOT_VIABLE: "is not viable", Expect.ILL_FORMED: "does not compile"}


class PlannedCheck(NamedTuple):
    command: Literal["validate", "conform"]
    text: str
    requirements: tuple[str, ...] = ()  # the ids of those that it speaks for


class CheckPlan:
    """For some of a spec's declarations. The spec must have been read with its facts."""

    def __init__(self, view: SpecView, declarations: Sequence[Declaration]) -> None:
        others = view.dependencies
        self._prober = Prober(view.extension, others, view.tree.config.samples)
        self._ids = {each.id for each in declarations}
        self._deriver = Deriver(self._prober, others)
        self.checks: list[PlannedCheck] = []
        self.obstacles: dict[str, str] = {}  # why a requirement gives no check, by its id
        if any(map(self._samples, declarations)):
            self.checks.append(PlannedCheck("validate", "it is declared as specified"))
        for obligation in derive(self._prober, self._samples):
            if obligation.declaration.id in self._ids:
                self.checks += _of_obligation(obligation)
        for derivation in self._deriver.derivations():
            keys = derivation.requirements
            if derivation.subject in self._ids:
                self.checks += (PlannedCheck("conform", _run(e), keys) for e in derivation.checks)
                self.obstacles |= dict.fromkeys(
                    keys if derivation.obstacle else (), derivation.message
                )
        self.covered = {key for each in self.checks for key in each.requirements}

    def _samples(self, declaration: Declaration) -> list[Sample]:
        return self._deriver.samples(declaration) if declaration.id in self._ids else []


def _of_obligation(obligation: Obligation) -> Iterator[PlannedCheck]:
    keys = tuple(each.requirement for each in obligation.facts if each.requirement)
    for case in obligation.cases:
        if case.broken and case.check.expect in _REFUSALS:
            situation = describe_condition(case.broken, holds=False)
            text = f"a use {_REFUSALS[case.check.expect]} if `{situation}`"
        elif obligation.name in ("constraints", "mandates"):
            text = "a use that the clause allows compiles"
        else:
            text = f"it fails if it {case.check.complaint or case.check.name}"
        if not case.is_control:
            yield PlannedCheck("validate", text, keys)


def _run(check: RuntimeCheck) -> str:
    situation = f": {check.situation}" * bool(check.situation)
    if check.expect is Expect.THROWS and check.expected:
        return f"a call throws `errc::{check.expected}`{situation}"
    if check.expect is Expect.THROWS:
        return f"a valid call does not throw{situation}"
    if check.bound:
        return f"the result keeps its bound{situation}"
    where = "in a kernel" if check.place == "device" else "on the host"
    return f"a call does the same as the spec's code, {where}{situation}"
