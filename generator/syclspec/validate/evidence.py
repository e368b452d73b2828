"""Gathering one extension's macros and trials, from wherever the implementation keeps its API."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from syclspec.errors import SyclspecError
from syclspec.model import Declaration, Kind
from syclspec.validate.attempts import attempt
from syclspec.validate.bench import DEVICE_BRANCH, Bench
from syclspec.validate.cursors import tidy
from syclspec.validate.elsewhere import Headers
from syclspec.validate.macros import Macro, conventional_name, read_macros
from syclspec.validate.trials import State, Trial, Trials

_WORST_TO_BEST = (
    *(State.ABSENT, State.UNSUITED, State.BLOCKED),
    *(State.REFUSED, State.FLAWED, State.HELD),
)
_REFUSED = _WORST_TO_BEST.index(State.REFUSED)


class Evidence:
    def __init__(self, bench: Bench, headers: Headers, macros: Mapping[str, Macro]) -> None:
        self.bench = bench
        self.headers = headers
        self.extension = bench.prober.extension
        self.trials: Trials = {}
        self.remarks: dict[str, str] = {}  # by a declaration's id or the macro's name
        self.broken: dict[str, str] = {}  # by header: why it does not compile
        self.failures = 0
        self.own_headers: list[str] = []  # those that had to be found and included
        self._macros = macros

    @property
    def macro(self) -> Macro:
        """The one that the spec names."""
        feature_macro = self.extension.feature_macro
        return self._macros[feature_macro.name] if feature_macro else self.conventional_macro

    @property
    def conventional_macro(self) -> Macro:
        return self._macros[conventional_name(self.extension)]

    def gather(self, reference: Path | None) -> None:
        if reference:
            self._include_reference(str(reference))
        self.trials = attempt(self.bench, self.extension.declarations, {})
        self._find_unstated_scopes()
        self._try_further_headers()
        self._see_through_stand_ins()

    def _include_reference(self, header: str) -> None:
        self.bench = self.bench.including(header)
        if errors := self.bench.parse("").errors:
            raise SyclspecError(
                f"The reference header does not compile with this implementation: {errors[0]}.",
                "Name the specs to check, to leave it out.",
                header,
            )
        self._macros = self._macros_after(self.bench)

    def _macros_after(self, bench: Bench) -> dict[str, Macro]:
        return read_macros(bench.parse, {self.macro.name, self.conventional_macro.name})

    def _unsettled(self) -> list[Declaration]:
        return [
            each
            for each in self.bench.prober.extension.declarations
            if not any(t.state in {State.HELD, State.FLAWED} for t in self.trials[each.id])
        ]

    def _improve(self, bench: Bench, declarations: Sequence[Declaration]) -> list[str]:
        """Keep the trials that get further on another bench, and give their declarations' ids."""
        better = {
            key: trials
            for key, trials in attempt(bench, declarations, self.trials).items()
            if _progress(trials) > _progress(self.trials[key])
        }
        self.trials |= better
        return list(better)

    def _find_unstated_scopes(self) -> None:
        """Where the spec gives no namespace, any of the vendor's will do."""
        if not self.macro.claims:
            return
        homes = {}
        for each in self._unsettled():
            is_missing = self.trials[each.id][0].state is State.ABSENT
            if is_missing and each.scope_source == "assumed" and each.parent is None:
                found = [home for home in self.headers.homes(each) if "::detail" not in home]
                vendors = [home for home in found if home.startswith(self.extension.namespace)]
                if len(vendors) == 1 and not each.extends_core:
                    homes[each.id] = each.scope, vendors[0]
        if not homes:
            return
        prober = self.bench.prober

        def moved(declaration: Declaration) -> Declaration:
            top = (*prober.enclosing(declaration), declaration)[0]
            if top.id not in homes:
                return declaration
            old, new = homes[top.id]
            self.remarks[declaration.id] = f"The spec gives no namespace; it is in `{new}`."
            scope = new + declaration.scope.removeprefix(old)
            return replace(declaration, scope=scope, qualified_name=f"{scope}::{declaration.name}")

        declarations = tuple(map(moved, self.extension.declarations))
        self.bench = replace(self.bench, prober=prober.with_declarations(declarations))
        self._improve(self.bench, self._unsettled())

    def _try_further_headers(self) -> None:
        firsts = (self.trials[each.id][0] for each in self._unsettled())
        wanted = [trial for trial in firsts if trial.missing or trial.state is State.REFUSED]
        name = self.macro.name
        for header in self.headers.further_headers(wanted, "" if self.macro.is_defined else name):
            unsettled = self._unsettled()
            if not unsettled and self.macro.is_defined:
                return
            bench = self.bench.including(header)
            if errors := bench.parse("").errors:
                self.broken[header] = tidy(errors[0].message)
                continue
            gained = self._improve(bench, unsettled)
            if not self.macro.is_defined and (macros := self._macros_after(bench))[name].is_defined:
                self._macros = macros
                gained.append(name)
            # A function of the same name that refuses the call may be quite another one.
            if any(key == name or _progress(self.trials[key]) != _REFUSED for key in gained):
                self.bench = bench
                self.own_headers.append(header)
                for key in gained:
                    remark = f"Checked with {self.headers.spelt(header)} included."
                    self.remarks[key] = f"{self.remarks.get(key, '')} {remark}".strip()

    def _see_through_stand_ins(self) -> None:
        """Where the host has only `f(Args...)`, which cannot fail, read what a device sees."""
        behind: dict[tuple[str, str], list[Declaration]] = {}
        for each in self.bench.prober.extension.declarations:
            first = self.trials[each.id][0]
            is_free = each.kind is Kind.FUNCTION and not each.parent
            if first.takes_anything and is_free and (mention := self.headers.uncompiled(first)):
                branch = mention.file, self.headers.index.branch_text(mention)
                behind.setdefault(branch, []).append(each)
        for (file, text), declarations in behind.items():
            bench = replace(self.bench, device_branch=text)
            for key, trials in attempt(bench, declarations, self.trials).items():
                if reached := [
                    replace(trial, places=((file, trial.places[0][1]),))
                    for trial in trials
                    if trial.places and trial.places[0][0] == DEVICE_BRANCH
                ]:
                    self.trials[key] = reached
                    self.remarks[key] = "Its declaration for device code was checked, not its body."


def _progress(trials: Sequence[Trial]) -> int:
    return max(_WORST_TO_BEST.index(trial.state) for trial in trials)
