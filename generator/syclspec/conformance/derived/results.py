"""One result for each derivation on each device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from syclspec.checks.runtime import Derivation, Deriver, RuntimeCheck
from syclspec.conformance.building.sources import Code
from syclspec.conformance.derived.check_verdicts import Tally, judge_check
from syclspec.conformance.derived.trial_logs import codes_of, observe
from syclspec.conformance.device import Device, Executor, aspect_query
from syclspec.conformance.judgement import Judgement, blank_result, fill, judge
from syclspec.conformance.verdicts import DoesNotBuild, SyclError, Verdict
from syclspec.model import Declaration, DeviceInfo, Outcome, Result

_WEIGHTIEST_FIRST = (
    *(Outcome.FAIL, Outcome.INCONCLUSIVE, Outcome.PASS),
    *(Outcome.UNSUPPORTED, Outcome.UNTESTED),
)
_NOT_BUILT = ("does-not-compile", "does-not-link")


@dataclass(frozen=True)
class DerivedCheck:
    blank: Result
    derivation: Derivation
    declaration: Declaration

    @property
    def codes(self) -> tuple[Code, ...]:
        """Those that it is sure to need."""
        derivation, extension = self.derivation, self.blank.extension
        aspects = filter(None, (aspect_query(extension, each) for each in derivation.aspects))
        return *aspects, *(code for each in derivation.checks for code in self._codes(each))

    def results(self, executor: Executor, devices: Sequence[DeviceInfo]) -> Iterator[Result]:
        if obstacle := self.derivation.obstacle:
            judgement = Judgement(Outcome.UNTESTED, obstacle.value, self.derivation.message)
            yield from fill([self.blank], judgement, 0)
            return
        for info in devices:
            device = Device(executor, info, self.blank.extension)
            tally = self._on(device)
            if tally.judgement.outcome is Outcome.FAIL:
                # An earlier check's sample arguments may have damaged the process.
                executor.runners.close()
                tally = self._on(device)
            yield from fill(
                [replace(self.blank, device=info.filter)], tally.judgement, tally.values
            )

    def _codes(self, check: RuntimeCheck) -> tuple[Code, ...]:
        declaration = self.declaration
        standard = max(each.standard for each in check.sample_call.declarations)
        origin = f"{declaration.file}:{declaration.line}"
        return codes_of(check, self.blank.extension, standard, origin)

    def _on(self, device: Device) -> Tally:
        derivation = self.derivation
        try:
            if absent := [each for each in derivation.aspects if not device.has(each)]:
                message = f"The device lacks {' and '.join(absent)}."
                return Tally(Judgement(Outcome.UNSUPPORTED, "need-not-met", message))
        except (Verdict, SyclError) as error:
            return Tally(replace(judge(error), outcome=_excused(judge(error).outcome)))
        tallies = [self._tally(device, check) for check in derivation.checks]
        if derivation.fallback and all(_is_unrun(each.judgement) for each in tallies):
            tallies = [self._tally(device, check) for check in derivation.fallback]
        return _together(tallies, derivation.message)

    def _tally(self, device: Device, check: RuntimeCheck) -> Tally:
        try:
            return judge_check(check, partial(observe, device, check, self._codes(check)))
        except DoesNotBuild as error:
            verb = "link" if error.linking else "compile"
            message = f"The check that follows from the spec does not {verb}:\n{error.log}"
            return Tally(Judgement(Outcome.INCONCLUSIVE, f"does-not-{verb}", message))
        except Verdict as error:
            return Tally(judge(error))


def derived_checks(deriver: Deriver) -> Iterator[DerivedCheck]:
    extension = deriver.prober.extension
    declarations = {each.id: each for each in extension.declarations}
    requirements = {each.id: each for each in extension.requirements}
    for derivation in deriver.derivations():
        declaration = declarations[derivation.subject]
        clauses = [requirements[each] for each in derivation.requirements]
        blank = blank_result(extension.name, declaration, clauses, derivation.name)
        if clauses and derivation.name != "query":
            blank = replace(blank, id=f"{clauses[0].id}/{derivation.name}-check")
        yield DerivedCheck(blank, derivation, declaration)


def _excused(outcome: Outcome) -> Outcome:
    """An aspect that cannot be asked for is that aspect's failure, and not this check's."""
    return Outcome.INCONCLUSIVE if outcome is Outcome.FAIL else outcome


def _is_unrun(judgement: Judgement) -> bool:
    return judgement.reason in _NOT_BUILT or judgement.reason == "needs-compiler"


def _together(tallies: Sequence[Tally], remark: str) -> Tally:
    """A sample that does not build takes nothing from one that was judged."""
    built = [each for each in tallies if each.judgement.reason not in _NOT_BUILT] or tallies
    first = min(built, key=lambda each: _WEIGHTIEST_FIRST.index(each.judgement.outcome))
    judgement = first.judgement
    if judgement.outcome is Outcome.PASS:
        said = (each.judgement for each in built)
        shown = (j.message for j in said if j.outcome is Outcome.PASS or "brought" in j.message)
        judgement = replace(
            judgement, message=" ".join(filter(None, dict.fromkeys([*shown, remark])))
        )
    return Tally(judgement, sum(each.values for each in built))
