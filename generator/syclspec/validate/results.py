"""The results of one extension."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from syclspec.checks import Depth
from syclspec.checks import ReasonCode as Code
from syclspec.core import has_vendor_prefix
from syclspec.cpp import CLASSES
from syclspec.model import Declaration, Excerpt, Kind, Outcome, Result, Status
from syclspec.toolchain.clang_cursors import Place
from syclspec.validate.extension_trials import ExtensionTrials
from syclspec.validate.macros import conventional_name, judge_macro
from syclspec.validate.sample_search import MAX_BODIES
from syclspec.validate.trials import State
from syclspec.validate.verdicts import HeaderVerdict, Judge

_NOT_CLAIMED = HeaderVerdict(
    Outcome.NOT_IMPLEMENTED,
    Code.NOT_CLAIMED,
    "The implementation does not claim this extension, and has none of its API.",
)


class ExtensionResults:
    def __init__(self, trials: ExtensionTrials, claimed_names: frozenset[str]) -> None:
        """`claimed_names` are those that the given extensions with a defined macro declare."""
        self._trials = trials
        self._extension = extension = trials.extension
        self.judge = Judge(trials)
        own = (each for each in extension.declarations if each.qualified_name not in claimed_names)
        self._witness = next(filter(self._shows_presence, own), None)
        # A spec that names another extension's macro by mistake does not inherit its claim.
        name = conventional_name(extension) if extension.declarations else trials.macro_name
        self.is_implemented = bool(self._witness) or trials.is_claimed_by(name)
        self.is_implemented |= trials.is_claimed_by(conventional_name(extension))

    def __iter__(self) -> Iterator[Result]:
        if self._extension.feature_macro:
            yield self._of_macro()
        yield from map(self._of_declaration, self._extension.declarations)

    def _shows_presence(self, declaration: Declaration) -> bool:
        """Whether this is a function, class, descriptor or aspect that the implementation has."""
        trials = self.judge.trials(declaration)
        # A proposal may add overloads to a name that some other extension has.
        is_settled = self._extension.status not in {Status.PROPOSED, Status.REMOVED, Status.UNKNOWN}
        is_misdeclared = any(trial.state in {State.REFUSED, State.FLAWED} for trial in trials)
        if not (any(trial.is_usable for trial in trials) or (is_settled and is_misdeclared)):
            return False
        if declaration.parent is not None and not declaration.extends_core:
            return False
        if declaration.kind is Kind.ASPECT or declaration.kind in CLASSES:
            return declaration.specialization is None  # for which the primary template stands in
        is_vendors = has_vendor_prefix(declaration.name) or (
            declaration.scope.startswith(("sycl::ext::", "sycl::khr"))
            and not declaration.name.startswith("operator")
        )
        return is_vendors and declaration.kind in {Kind.FUNCTION, Kind.METHOD}

    def _of_macro(self) -> Result:
        macro = self._extension.feature_macro
        assert macro
        verdict, is_device = _NOT_CLAIMED, False
        if self.is_implemented or self._extension.status is Status.REMOVED:
            verdict, is_device = self._macro_verdict()
        text = f"{macro.name} = {', '.join(map(str, macro.values))}".removesuffix(" = ")
        spec = Excerpt(file=self._extension.file, line=macro.line, text=text)
        result = self._result(macro.name, macro.name, spec, verdict, is_device)
        return replace(result, id=f"{self._extension.name}/{macro.name}")

    def _macro_verdict(self) -> tuple[HeaderVerdict, bool]:
        """And whether it is about device code."""
        trials, extension, witness = self._trials, self._extension, self._witness
        name, conventional = trials.macro_name, conventional_name(extension)
        shown = f"`{witness.qualified_name}`" if witness else "it in the other compilation"
        judged = [
            (judge_macro(extension, macros[name], macros[conventional], shown), is_device)
            for macros, is_device in ((trials.macros, False), (trials.device_macros, True))
            if macros
        ]
        unusual = (each for each in judged if each[0][0] is not Outcome.PASS)
        (outcome, reason, message), is_device = next(unusual, judged[0])
        index = trials.headers.index
        place = index.extension_macros.get(name)
        if outcome is Outcome.PASS:
            return HeaderVerdict(outcome, reason, message, place), False
        if witness and not (place and trials.macros[name].is_defined):
            place = self.judge.nearest.place(self.judge.trial(witness))
        if reason is Code.MACRO_MISSING and not trials.is_claimed_by(name):
            unseen = next((each for each in index.mentions(name) if each.only), None)
            if unseen and not trials.macros[name].is_defined:
                message, place = f"It is defined {unseen.only}.", (unseen.file, unseen.line)
                return HeaderVerdict(
                    Outcome.INCONCLUSIVE, Code.UNREAD_BRANCH, message, place
                ), False
        faults = (reason,) * (outcome is Outcome.FAIL)
        return HeaderVerdict(outcome, reason, message, place, faults), is_device

    def _of_declaration(self, declaration: Declaration) -> Result:
        verdict = self.judge.verdict(declaration) if self.is_implemented else _NOT_CLAIMED
        if verdict.outcome is Outcome.FAIL and not verdict.place:
            verdict = replace(verdict, place=self._neighbour(declaration))
        spec = Excerpt(file=declaration.file, line=declaration.line, text=declaration.signature)
        is_device = self.judge.trial(declaration).compilation.device
        result = self._result(declaration.id, declaration.qualified_name, spec, verdict, is_device)
        held = (each.probe for each in self.judge.trials(declaration) if each.state is State.HELD)
        deep = [each.sample for each in held if each.depth is Depth.DEFINITION]
        samples = [each.arguments for each in deep if each.bindings and self.is_implemented]
        kept = samples[:MAX_BODIES] * (verdict.outcome is Outcome.PASS)
        return replace(result, section=declaration.section, samples=tuple(kept))

    def _neighbour(self, declaration: Declaration) -> Place | None:
        """With nothing like a declaration to show: what the spec has next to it, else the macro."""
        near = [each for each in self._extension.declarations if each.scope == declaration.scope]
        near.sort(key=lambda e: (e.file != declaration.file, abs(e.line - declaration.line)))
        trials = (self.judge.trial(each) for each in near)
        place = next((each.places[0] for each in trials if each.is_usable and each.places), None)
        main = str(self._trials.context.implementation.header_dir / "sycl/sycl.hpp"), 1
        return place or self._trials.headers.index.extension_macros.get(
            self._trials.macro_name, main
        )

    def _result(
        self, key: str, subject: str, spec: Excerpt, verdict: HeaderVerdict, is_device: bool
    ) -> Result:
        remark = self._trials.remarks.get(key, "") if self.is_implemented else ""
        code: Literal["host", "device"] = "device" if is_device else "host"
        place = verdict.place
        return Result(
            id=key,
            extension=self._extension.name,
            subject=subject,
            outcome=verdict.outcome,
            reason=verdict.reason.value,
            faults=tuple(each.value for each in verdict.faults),
            consequence_of=verdict.cause.id if verdict.cause else "",
            message=f"{verdict.message} {remark}".strip(),
            code=code if verdict.outcome is Outcome.FAIL else "",
            spec=spec,
            implementation=self._trials.headers.index.excerpt(*place) if place else None,
        )
