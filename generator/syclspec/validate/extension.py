"""The results of one extension."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from syclspec.cpp import CLASSES
from syclspec.errors import SyclspecError
from syclspec.model import Declaration, Excerpt, Extension, Kind, Outcome, Result, Status
from syclspec.render.probes import Prober
from syclspec.toolchain.implementation import Implementation
from syclspec.validate.attempts import attempt
from syclspec.validate.cursors import tidy
from syclspec.validate.elsewhere import Headers
from syclspec.validate.macros import Macro, conventional_name, judge_macro, read_macros
from syclspec.validate.prose import Prose
from syclspec.validate.trials import DEVICE_BRANCH, Bench, State, Trial, Trials
from syclspec.validate.verdicts import Judge, Verdict


class Validation:
    def __init__(
        self,
        prober: Prober,
        implementation: Implementation,
        headers: Headers,
        macros: Mapping[str, Macro],
        reference: Path | None,
    ) -> None:
        self._extension = prober.extension
        self._prober = prober
        self._prose = Prose(prober)
        self._headers = headers
        self._bench = Bench(implementation, prober, self._prose)
        self._macros = macros
        self._trials: Trials = {}
        self._found_in: dict[str, str] = {}  # by a result's subject or id: its header of its own
        self._broken: dict[str, str] = {}  # by header: why it does not compile
        self._reference = reference

    def results(self) -> list[Result]:
        extension = self._extension
        if self._reference:
            self._include_reference(str(self._reference))
        self._trials = attempt(self._bench, extension.declarations, {})
        self._try_further_headers()
        witness = next(filter(self._shows_presence, extension.declarations), None)
        if not witness and not self._is_claimed():
            return list(self._not_implemented())
        self._see_through_stand_ins()
        judge = Judge(self._prober, self._prose, self._trials)
        return [
            *self._macro_result(witness),
            *(self._result(each, judge) for each in extension.declarations),
        ]

    @property
    def _macro(self) -> Macro:
        """The one that the spec names."""
        feature_macro = self._extension.feature_macro
        return self._macros[feature_macro.name] if feature_macro else self._named_after

    @property
    def _named_after(self) -> Macro:
        return self._macros[conventional_name(self._extension)]

    def _is_claimed(self) -> bool:
        # A spec that names another extension's macro by mistake does not inherit its claim.
        is_own = self._macro == self._named_after or not self._extension.declarations
        return self._named_after.claims or (is_own and self._macro.claims)

    def _include_reference(self, header: str) -> None:
        self._bench = self._bench.including(header)
        if errors := self._bench.parse("").errors:
            raise SyclspecError(
                f"The reference header does not compile with this implementation: {errors[0]}.",
                "Name the specs to check, to leave it out.",
                header,
            )
        self._read_macros()

    def _read_macros(self) -> None:
        self._macros = read_macros(self._bench.parse, {self._macro.name, self._named_after.name})

    def _unsettled(self) -> list[Declaration]:
        return [
            each
            for each in self._extension.declarations
            if not any(t.state in {State.HELD, State.FLAWED} for t in self._trials[each.id])
        ]

    def _try_further_headers(self) -> None:
        firsts = (self._trials[each.id][0] for each in self._unsettled())
        wanted = [trial for trial in firsts if trial.missing or trial.state is State.REFUSED]
        macro = None if self._macro.is_defined else self._macro.name
        for header in self._headers.further_headers(wanted, macro):
            unsettled = self._unsettled()
            if not unsettled and self._macro.is_defined:
                return
            bench = self._bench.including(header)
            if errors := bench.parse("").errors:
                self._broken[header] = tidy(errors[0].message)
                continue
            gained = {
                key: trials
                for key, trials in attempt(bench, unsettled, self._trials).items()
                if _progress(trials) > _progress(self._trials[key])
            }
            name = self._macro.name
            defines = (
                not self._macro.is_defined and read_macros(bench.parse, [name])[name].is_defined
            )
            if gained or defines:
                self._bench = bench
                self._trials |= gained
                self._found_in |= dict.fromkeys([*gained, *[name] * defines], header)
                self._read_macros()

    def _see_through_stand_ins(self) -> None:
        """Where the host has only `f(Args...)`, which cannot fail, read the device's declarations."""
        behind: dict[tuple[str, str], list[Declaration]] = {}
        for declaration in self._extension.declarations:
            first = self._trials[declaration.id][0]
            if (
                first.takes_anything
                and declaration.kind is Kind.FUNCTION
                and not declaration.parent
            ):
                if mention := self._headers.uncompiled(first):
                    key = mention.file, self._headers.index.branch_text(mention)
                    behind.setdefault(key, []).append(declaration)
        for (file, text), declarations in behind.items():
            bench = replace(self._bench, device_branch=text)
            for key, trials in attempt(bench, declarations, self._trials).items():
                reached = [
                    replace(trial, places=((file, trial.places[0][1]),))
                    for trial in trials
                    if trial.is_usable and trial.places and trial.places[0][0] == DEVICE_BRANCH
                ]
                self._trials[key] = reached or self._trials[key]

    def _shows_presence(self, declaration: Declaration) -> bool:
        """Whether the implementation has a function, class, descriptor or aspect of this spec's."""
        trials = self._trials[declaration.id]
        is_usable = any(trial.is_usable for trial in trials)
        exists = any(trial.state in {State.REFUSED, State.FLAWED} for trial in trials)
        # A proposal may add overloads to a name that some other extension has.
        exists &= self._extension.status not in {Status.PROPOSED, Status.REMOVED, Status.UNKNOWN}
        if declaration.parent is not None and not declaration.extends_core:
            return False
        if declaration.specialization is not None:
            return False  # the primary template would stand in
        if declaration.kind is Kind.ASPECT or declaration.kind in CLASSES:
            return is_usable or exists
        is_vendors = declaration.name.startswith(("ext_", "khr_")) or (
            declaration.scope.startswith(("sycl::ext::", "sycl::khr"))
            and not declaration.name.startswith("operator")
        )
        is_function = declaration.kind in {Kind.FUNCTION, Kind.METHOD}
        return is_function and is_vendors and (is_usable or exists)

    def _not_implemented(self) -> Iterator[Result]:
        macro, outcome = self._macro, Outcome.NOT_IMPLEMENTED
        message = "The implementation does not claim this extension, and has none of its API."
        if self._extension.feature_macro:
            yield self._of_macro(outcome, message, macro)
        for declaration in self._extension.declarations:
            yield self._of_declaration(declaration, outcome, message)

    def _macro_result(self, witness: Declaration | None) -> Iterator[Result]:
        if not self._extension.feature_macro:
            return
        macro = self._macro
        shown = witness.qualified_name if witness else ""
        outcome, message = judge_macro(self._extension, macro, self._named_after, shown)
        found = None
        if outcome is not Outcome.PASS:
            place = self._headers.index.extension_macros.get(macro.name)
            if witness and not (place and macro.is_defined):
                place = self._headers.closest(self._trials[witness.id][0])
            found = self._headers.index.excerpt(*place) if place else None
        if outcome is Outcome.FAIL and not macro.is_defined:
            unseen = [each for each in self._headers.index.mentions(macro.name) if each.only]
            if unseen:
                outcome, message = Outcome.INCONCLUSIVE, f"It is defined {unseen[0].only}."
                found = self._headers.index.excerpt(unseen[0].file, unseen[0].line)
        message = " ".join(filter(None, (message, self._whereabouts(macro.name))))
        yield replace(self._of_macro(outcome, message, macro), implementation=found)

    def _result(self, declaration: Declaration, judge: Judge) -> Result:
        claimed = self._macro if self._macro.claims else self._named_after
        if (
            claimed.value
            and 0 < claimed.value < declaration.since
            and claimed.value >= self._first_version
        ):
            message = (
                f"It is new in version {declaration.since}; `{claimed.name}` is {claimed.value}."
            )
            return self._of_declaration(declaration, Outcome.UNSUPPORTED, message)
        verdict = judge.verdict(declaration)
        found = None
        if verdict.outcome is not Outcome.PASS or verdict.trial.takes_anything:
            if verdict.trial.check == "call" and (place := self._headers.closest(verdict.trial)):
                verdict = judge.retold(verdict, place)
            verdict, found = self._reconsidered(declaration, verdict)
        message = " ".join(filter(None, (verdict.message, self._whereabouts(declaration.id))))
        result = self._of_declaration(declaration, verdict.outcome, message)
        return replace(result, implementation=found)

    @property
    def _first_version(self) -> int:
        return (
            min(self._extension.feature_macro.values, default=1)
            if self._extension.feature_macro
            else 1
        )

    def _reconsidered(
        self, declaration: Declaration, verdict: Verdict
    ) -> tuple[Verdict, Excerpt | None]:
        """The verdict once everything that may excuse the implementation is taken into account."""
        trial = verdict.trial
        index = self._headers.index
        is_lacking = trial.state in {State.ABSENT, State.REFUSED}
        if (is_lacking or trial.takes_anything or trial.missing) and (
            unseen := self._headers.uncompiled(trial)
        ):
            what = f"`{trial.missing or declaration.name}` is declared {unseen.only}"
            stub = "; the host has a stand-in that accepts any call" * trial.takes_anything
            undecided = Verdict(Outcome.INCONCLUSIVE, f"{what}{stub}.", trial)
            return undecided, index.excerpt(unseen.file, unseen.line)
        if verdict.outcome is Outcome.PASS:
            return verdict, None
        if trial.state is State.BLOCKED and (cause := self._failing_cause(trial)):
            message = f"It cannot be checked, because the implementation lacks `{cause}`."
            if trial.check == "base":
                verdict = Verdict(
                    Outcome.FAIL, f"It cannot derive from `{cause}`, which is missing.", trial
                )
                return verdict, self._headers.nearest(trial, frozenset())
            return replace(verdict, message=message), None
        if trial.state in {State.BLOCKED, State.UNSUITED}:
            return verdict, None
        if verdict.outcome is Outcome.FAIL and (excuse := self._excuse(declaration, trial)):
            verdict = Verdict(excuse[0], f"{verdict.message} {excuse[1]}", trial)
        names = frozenset(each.name for each in self._extension.declarations)
        return verdict, self._headers.nearest(trial, names)

    def _failing_cause(self, trial: Trial) -> str | None:
        """A declaration of this spec's that the implementation lacks and this one's types use."""
        for each in self._extension.declarations:
            if each.name == trial.missing and self._trials[each.id][0].state is State.ABSENT:
                return each.qualified_name
        return None

    def _excuse(self, declaration: Declaration, trial: Trial) -> tuple[Outcome, str] | None:
        is_lacking = trial.state in {State.ABSENT, State.REFUSED}
        if self._extension.status is Status.REMOVED:
            return Outcome.NOT_IMPLEMENTED, "The extension is removed, so it need not be provided."
        if is_lacking and not self._is_claimed() and declaration.since > self._first_version:
            return (
                Outcome.UNSUPPORTED,
                f"It is new in version {declaration.since}, which is not claimed.",
            )
        for header, reason in self._broken.items():
            if is_lacking and self._headers.declares(header, trial):
                spelt = self._headers.spelt(header)
                return (
                    Outcome.INCONCLUSIVE,
                    f"It may be in {spelt}, which does not compile as host code: {reason}.",
                )
        if other := self._holding_variant(declaration, declaration.restatements):
            return Outcome.INCONCLUSIVE, (
                f"The fault is the spec's: at line {other.line} it has `{other.signature}` instead, "
                "and the implementation agrees with that."
            )
        if trial.state is State.ABSENT and (
            name := self._headers.misspelling(trial, self._prose.undeclared_words)
        ):
            return Outcome.INCONCLUSIVE, (
                f"The fault is the spec's: elsewhere it writes `{name}`, as the implementation does."
            )
        top = (*self._prober.enclosing(declaration), declaration)[0]
        if (
            trial.state is State.ABSENT
            and top.scope_source == "assumed"
            and self._is_missing(top, trial)
        ):
            if homes := [
                each for each in self._headers.homes(top, self._extension) if each != top.scope
            ]:
                return Outcome.INCONCLUSIVE, (
                    f"The fault is the spec's: it gives no scope. The implementation has the name in "
                    f"`{homes[0]}`; an erratum can say so."
                )
        return None

    def _is_missing(self, top: Declaration, trial: Trial) -> bool:
        return trial.missing in top.qualified_name.split("::")

    def _holding_variant(
        self, declaration: Declaration, variants: Sequence[Declaration]
    ) -> Declaration | None:
        for variant in variants:
            placed = replace(
                variant,
                id=declaration.id,
                parent=declaration.parent,
                scope=declaration.scope,
                qualified_name=declaration.qualified_name,
                extends_core=declaration.extends_core,
                scope_template_parameters=declaration.scope_template_parameters,
            )
            if variant.signature != declaration.signature:
                trials = attempt(self._bench, [placed], self._trials)
                if Judge(self._prober, self._prose, trials).verdict(placed).outcome is Outcome.PASS:
                    return variant
        return None

    def _whereabouts(self, key: str) -> str:
        header = self._found_in.get(key)
        return f"Found in {self._headers.spelt(header)}." if header else ""

    def _of_macro(self, outcome: Outcome, message: str, macro: Macro) -> Result:
        extension = self._extension
        assert extension.feature_macro
        values = ", ".join(map(str, extension.feature_macro.values))
        text = f"{macro.name} = {values}" if values else macro.name
        return Result(
            id=f"{extension.name}/{macro.name}",
            extension=extension.name,
            subject=macro.name,
            outcome=outcome,
            message=message,
            spec=Excerpt(file=extension.file, line=extension.feature_macro.line, text=text),
        )

    def _of_declaration(self, declaration: Declaration, outcome: Outcome, message: str) -> Result:
        return Result(
            id=declaration.id,
            extension=self._extension.name,
            subject=declaration.qualified_name,
            outcome=outcome,
            message=message,
            spec=Excerpt(file=declaration.file, line=declaration.line, text=declaration.signature),
        )


def _progress(trials: Sequence[Trial]) -> int:
    order = (State.ABSENT, State.UNSUITED, State.BLOCKED, State.REFUSED, State.FLAWED, State.HELD)
    return max(order.index(trial.state) for trial in trials)
