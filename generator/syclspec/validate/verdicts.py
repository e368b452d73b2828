"""The one place where a declaration's outcome and reason are decided."""

from collections.abc import Iterator
from dataclasses import dataclass

from syclspec.checks import ReasonCode as Code
from syclspec.core import CORE_NAMES
from syclspec.cpp import FUNCTIONS, identifiers
from syclspec.implementations.header_scan import IN_LATER_CPP, ON_DEVICE
from syclspec.model import Declaration, Kind, Outcome, Qualifier, Status
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate import messages
from syclspec.validate.alternatives import Alternative, find_alternatives
from syclspec.validate.clang_messages import is_about_abstract_class, searched_scope
from syclspec.validate.device_code import deciding
from syclspec.validate.extension_trials import ExtensionTrials
from syclspec.validate.macros import conventional_name
from syclspec.validate.messages import SPECS_FAULT
from syclspec.validate.nearest import Nearest
from syclspec.validate.sample_doubts import Decisive, SampleDoubts
from syclspec.validate.trials import State, Trial

_LACKING = frozenset({State.ABSENT, State.REFUSED})


@dataclass(frozen=True, slots=True)
class HeaderVerdict:
    outcome: Outcome
    reason: Code
    message: str
    place: Place | None = None  # the implementation's declaration, or what it has instead
    faults: tuple[Code, ...] = ()
    cause: Declaration | None = None  # whose failure this only follows from


class Judge:
    def __init__(self, trials: ExtensionTrials) -> None:
        self._trials = trials
        self._prober = prober = trials.prober
        self._extension = extension = prober.extension
        self._by_name: dict[str, list[Declaration]] = {}
        for each in extension.declarations:
            self._by_name.setdefault(each.name, []).append(each)
        self.nearest = Nearest(trials.headers.index, self._by_name)
        on_host = SampleDoubts(prober, trials.host)
        on_device = SampleDoubts(prober, trials.host | trials.device)  # the rest fare alike there
        self._on_device = {key: on_device.decisive(each) for key, each in trials.device.items()}
        self._decisive = {
            key: deciding(trials, on_host.decisive(each), self._on_device.get(key))
            for key, each in trials.host.items()
        }
        macros = (each for each in extension.declarations if each.kind is Kind.MACRO)
        self._claimed_parts = {
            e.condition for e in macros if e.condition and self.trial(e).is_usable
        }
        self._alternatives: dict[str, Alternative] | None = None
        self._verdicts: dict[str, HeaderVerdict] = {}

    def trial(self, declaration: Declaration) -> Trial:
        """The one that decides."""
        return self._decisive[declaration.id].trial

    def trials(self, declaration: Declaration) -> list[Trial]:
        """All those of the compilation that decides."""
        is_device = self.trial(declaration).compilation.device
        return (self._trials.device if is_device else self._trials.host)[declaration.id]

    def verdict(self, declaration: Declaration) -> HeaderVerdict:
        if declaration.id not in self._verdicts:
            decisive = self._decisive[declaration.id]
            self._verdicts[declaration.id] = (
                self._not_required(decisive.trial)
                or self._not_read(decisive.trial)
                or self._held(decisive.trial)
                or self._consequence(decisive.trial)
                or self._not_held(decisive)
            )
        return self._verdicts[declaration.id]

    def _not_required(self, trial: Trial) -> HeaderVerdict | None:
        declaration, trials = trial.declaration, self._trials
        macro = trials.macros[trials.macro_name]
        macro = macro if macro.claims else trials.macros[conventional_name(self._extension)]
        stated = self._extension.feature_macro
        first = min(stated.values if stated else (), default=1)
        is_new = f"It is new in version {declaration.since}"
        if macro.value and first <= macro.value < declaration.since:
            message = f"{is_new}; `{macro.name}` is {macro.value}."
            return HeaderVerdict(Outcome.UNSUPPORTED, Code.NEWER_VERSION, message)
        if trial.state in _LACKING and not macro.claims and declaration.since > first:
            message = f"{is_new}, which the implementation does not claim."
            return HeaderVerdict(Outcome.UNSUPPORTED, Code.NEWER_VERSION, message)
        if message := trials.standards.unavailable.get(declaration.id, ""):
            return HeaderVerdict(Outcome.UNSUPPORTED, Code.LATER_STANDARD, message)
        # An implementation may hold back all of a standard's API for want of one part's library.
        lack = trials.standards.lacks.get(trials.standards.chosen.get(declaration.id, ""))
        if lack and trial.state is State.ABSENT:
            message = f"It is not declared, but belongs with API that {lack}."
            return HeaderVerdict(Outcome.UNSUPPORTED, Code.LATER_STANDARD, message)
        if self._decisive[declaration.id].is_failure and self._extension.status is Status.REMOVED:
            message = "The extension is removed, so it need not be provided."
            return HeaderVerdict(Outcome.NOT_IMPLEMENTED, Code.REMOVED, message)
        if trial.state is State.ABSENT and self._is_optional(declaration):
            part = f" ({declaration.condition})" if declaration.condition else ""
            message = f"It is not declared, and belongs to a part that is optional{part}."
            return HeaderVerdict(Outcome.UNSUPPORTED, Code.OPTIONAL, message)
        return None

    def _is_optional(self, declaration: Declaration) -> bool:
        """What needs an aspect is optional for a device, but the headers must declare it."""
        is_of_backend = declaration.availability == "backend"
        if is_of_backend and declaration.condition in self._claimed_parts:
            return False
        if not is_of_backend and (declaration.availability == "required" or declaration.condition):
            return False
        around = self._prober.enclosing(declaration)
        return not around or around[-1].availability == "required"

    def _not_read(self, trial: Trial) -> HeaderVerdict | None:
        """The implementation may have it where libclang could not look."""
        declaration, trials, headers = trial.declaration, self._trials, self._trials.headers
        implementation = trials.context.implementation
        if declaration.name in implementation.compiler_macros:
            message = f"`{declaration.name}` comes from the compiler, not from the headers."
            return HeaderVerdict(Outcome.INCONCLUSIVE, Code.UNREAD_BRANCH, message)
        if not (trial.state in _LACKING or trial.missing or trial.takes_anything):
            return None
        has_device = bool(trials.device_macros) or self._extension.is_core
        unseen = headers.in_branch(trial, [IN_LATER_CPP, *[ON_DEVICE] * (not has_device)])
        if unseen and not (self._extension.is_core and trial.state is State.REFUSED):
            message = f"`{trial.missing or declaration.name}` is declared {unseen.only}."
            place = unseen.file, unseen.line
            if unseen.only == IN_LATER_CPP and declaration.standard > 17:
                return HeaderVerdict(Outcome.UNSUPPORTED, Code.LATER_STANDARD, message, place)
            remedy = " Give --std to check it." * (unseen.only == IN_LATER_CPP)
            return HeaderVerdict(Outcome.INCONCLUSIVE, Code.UNREAD_BRANCH, message + remedy, place)
        for header, error in trials.broken.items() if trial.state in _LACKING else ():
            if not trial.compilation.device and headers.declares(header, trial):
                message = f"It may be in {headers.spelt(header)}, which does not compile: {error}."
                return HeaderVerdict(Outcome.INCONCLUSIVE, Code.BROKEN_HEADER, message)
        return None

    def _held(self, trial: Trial) -> HeaderVerdict | None:
        if trial.state is not State.HELD:
            return None
        message = messages.held_with(self.trials(trial.declaration))
        if trial.compilation.standard:
            message += f" Checked as {trial.compilation.standard.upper()}."
        if trial.compilation.device:
            message += " Only device code declares it as specified."
        reason = Code.DEVICE_ONLY if trial.compilation.device else Code.AS_SPECIFIED
        return HeaderVerdict(Outcome.PASS, reason, message.strip(), next(iter(trial.places), None))

    def _consequence(self, trial: Trial) -> HeaderVerdict | None:
        for other in self._prerequisites(trial) if trial.state is not State.STOPPED else ():
            is_there = any(each.is_usable for each in self.trials(other))
            if is_there or other.id == trial.declaration.id:
                continue
            if other.id != trial.declaration.parent and self.trial(other).state not in _LACKING:
                continue
            verdict = self.verdict(other)
            if verdict.outcome in {Outcome.UNSUPPORTED, Outcome.NOT_IMPLEMENTED}:
                return HeaderVerdict(verdict.outcome, verdict.reason, verdict.message)
            if cause := other if verdict.outcome is Outcome.FAIL else verdict.cause:
                is_absent = self.trial(cause).state is State.ABSENT
                lacks = "lacks" if is_absent else "differs from the spec in"
                message = f"It cannot be checked, because the implementation {lacks} "
                message += f"`{cause.qualified_name}`."
                return HeaderVerdict(Outcome.INCONCLUSIVE, Code.CONSEQUENCE, message, cause=cause)
            if other.id == trial.declaration.parent:
                message = f"It cannot be checked, because `{other.qualified_name}` cannot."
                return HeaderVerdict(Outcome.INCONCLUSIVE, verdict.reason, message)
        return None

    def _prerequisites(self, trial: Trial) -> Iterator[Declaration]:
        """The spec's own types that the probe could not do without."""
        declaration = trial.declaration
        around = self._prober.enclosing(declaration)
        yield from around
        top = (*around, declaration)[0]
        if top.specialization is not None or top.kind is Kind.DEDUCTION_GUIDE:
            namesakes = (each for each in self._by_name[top.name] if each.scope == top.scope)
            yield from (
                e for e in namesakes if e.specialization is None and e.kind not in FUNCTIONS
            )
        if trial.state in {State.BLOCKED, State.UNSUITED}:
            scopes = {None, *(each.id for each in around), declaration.id}
            for name in [trial.missing] if trial.missing else identifiers(declaration.signature):
                types = [each for each in self._by_name.get(name, ()) if each.kind not in FUNCTIONS]
                yield from [each for each in types if each.parent in scopes] or types[:1]

    def _not_held(self, decisive: Decisive) -> HeaderVerdict:
        trial, declaration = decisive.trial, decisive.trial.declaration
        if trial.state not in {*_LACKING, State.FLAWED}:
            return self._undecided(trial)
        place = self.nearest.place(trial)
        complaint = messages.complaint(trial, place)
        if alternative := self._alternative(declaration):
            place = next(iter(alternative.trial.places), place)
        if doubt := self._spec_at_fault(trial, alternative):
            return HeaderVerdict(Outcome.INCONCLUSIVE, doubt[0], f"{complaint} {doubt[1]}", place)
        if alternative:
            message = f"`{declaration.name}` {alternative.words}."
            return HeaderVerdict(
                Outcome.FAIL, alternative.code, message, place, (alternative.code,)
            )
        if decisive.doubtful:
            message = messages.no_sample(trial, decisive.doubtful, place)
            return HeaderVerdict(Outcome.INCONCLUSIVE, Code.NO_SAMPLE, message, place)
        namesakes = self._by_name[declaration.name]
        is_overloaded = sum(each.scope == declaration.scope for each in namesakes) > 1
        codes = [each.code for each in messages.faults_of(trial, place, is_overloaded)]
        device = None if trial.compilation.device else self._on_device.get(declaration.id)
        if device and device.trial.state is State.HELD:
            complaint += " Device code has it as specified."
        elif device and device.is_failure and device.trial.state is State.FLAWED:
            codes += sorted(device.trial.codes - {*codes})
        return HeaderVerdict(Outcome.FAIL, codes[0], complaint, place, tuple(codes))

    def _undecided(self, trial: Trial) -> HeaderVerdict:
        declaration = trial.declaration
        providers = self._prober.resolver.providers(declaration.signature, declaration)
        is_in_sycl = trial.error is not None and searched_scope(trial.error) == ("sycl",)
        is_foreign = is_in_sycl and trial.missing in CORE_NAMES and not self._extension.is_core
        if trial.missing and (
            is_foreign or any(name.endswith(f"::{trial.missing}") for name, _ in providers)
        ):
            message = f"It cannot be checked, because the implementation lacks `{trial.missing}`."
            return HeaderVerdict(Outcome.INCONCLUSIVE, Code.MISSING_DEPENDENCY, message)
        return HeaderVerdict(
            Outcome.INCONCLUSIVE, trial.faults[0].code, messages.why_undecided(trial)
        )

    def _alternative(self, declaration: Declaration) -> Alternative | None:
        if self._alternatives is None:
            failed = (each.trial for each in self._decisive.values() if each.is_failure)
            self._alternatives = find_alternatives(self._trials, failed)
        return self._alternatives.get(declaration.id)

    def _spec_at_fault(
        self, trial: Trial, alternative: Alternative | None
    ) -> tuple[Code, str] | None:
        declaration = trial.declaration
        if alternative and alternative.code is Code.SPEC_CONTRADICTION:
            return alternative.code, f"{SPECS_FAULT}: {alternative.words}, and that holds."
        if is_about_abstract_class(trial.error) and any(
            Qualifier.PURE in each.qualifiers for each in self._extension.declarations
        ):
            return Code.ABSTRACT_CLASS, "The spec makes the class abstract, so no call shows this."
        if trial.state is not State.ABSENT:
            return None
        if "__" in declaration.name:
            return Code.SPEC_NAME, f"{SPECS_FAULT}: C++ reserves names with a double underscore."
        top = (*self._prober.enclosing(declaration), declaration)[0]
        is_assumed = top.scope_source == "assumed" and trial.missing in top.qualified_name.split(
            "::"
        )
        if is_assumed and (homes := self._trials.headers.homes(top)):
            has = f"The implementation has the name in `{homes[0]}`; an erratum can say so."
            return Code.SPEC_GIVES_NO_SCOPE, f"{SPECS_FAULT}: it gives no scope. {has}"
        return None
