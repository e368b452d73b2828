"""Gathering one extension's macros and trials, from wherever the implementation keeps its API."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from syclspec.checks import Depth, Probe, Prober
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import Declaration, Extension
from syclspec.validate.clang_messages import tidy
from syclspec.validate.compilation import Compilation
from syclspec.validate.device_header import DeviceCode, unread_device_code
from syclspec.validate.header_search import HeaderSearch
from syclspec.validate.macros import Macro, conventional_name, macro_names, read_macros
from syclspec.validate.probe_batches import ProbeCompiler
from syclspec.validate.sample_search import SampleSearch
from syclspec.validate.standards import LaterStandards, later_standards
from syclspec.validate.trials import State, Trial, Trials, best

# How much of a declaration's work is done once it is tried as host code, and as device code.
HOST_SHARE, DEVICE_SHARE = 0.4, 0.2


@dataclass(frozen=True)
class RunContext:
    """What the extensions of one run share."""

    implementation: Implementation
    extensions: Sequence[Extension]
    samples: Mapping[str, Sequence[str]]  # the user's
    headers: HeaderSearch
    macros: Mapping[str, Macro]
    device_macros: Mapping[str, Macro]  # empty if no device code can be read
    advance: Callable[[float], None]  # takes a number of declarations


class ExtensionTrials:
    def __init__(self, extension: Extension, context: RunContext) -> None:
        self.extension = extension
        self.context = context
        self.headers = context.headers
        self.compiler = ProbeCompiler(Prober(extension, context.extensions, context.samples))
        self.compilation = Compilation(context.implementation, context.implementation.includes)
        self.host: Trials = {}
        self.device: Trials = {}  # only of the declarations that fare otherwise than on the host
        self.same_on_device: set[str] = set()  # the ids of the others that were tried
        self.macros = context.macros
        self.device_macros = context.device_macros
        self.standards = LaterStandards()
        self.remarks: dict[str, str] = {}  # by a declaration's id or the macro's name
        self.broken: dict[str, str] = {}  # by header: why it does not compile
        self.own_headers: list[str] = []  # those that had to be found and included
        self.unread = DeviceCode()  # why its own headers were not read as device code
        self.advanced = 0.0
        self._device_headers: tuple[str, ...] = ()  # that compile only as device code
        self._is_indexed = not context.implementation.includes

    @property
    def prober(self) -> Prober:
        return self.compiler.prober

    @property
    def macro_name(self) -> str:
        """The one that the spec names."""
        stated = self.extension.feature_macro
        return stated.name if stated else conventional_name(self.extension)

    @property
    def device_compilation(self) -> Compilation:
        headers = (*self.compilation.headers, *self._device_headers)
        return replace(self.compilation, headers=headers, device=True)

    def is_claimed_by(self, name: str) -> bool:
        found = (macros.get(name) for macros in (self.macros, self.device_macros))
        return self.extension.is_core or any(each and each.claims for each in found)

    def gather(self, reference: Path | None) -> None:
        if reference:
            self._include_reference(str(reference))
        self._choose_standards()
        declarations = self.prober.extension.declarations
        self.host = self._search(self.compilation, declarations, {}, HOST_SHARE)
        self._find_unstated_scopes()
        self._try_further_headers()
        if self.context.device_macros:
            self._try_as_device_code()

    def _include_reference(self, header: str) -> None:
        self.compilation = self.compilation.including(header)
        self._is_indexed = False
        if errors := self.compilation.parse("").errors:
            raise SyclspecError(
                f"The reference header does not compile with this implementation: {errors[0]}.",
                "Name the specs to check, to leave it out.",
                header,
            )
        self.macros = read_macros(self.compilation, macro_names(self.extension))

    def _choose_standards(self) -> None:
        """Each costs a precompiled header, so the headers must show some sign of the extension."""
        declarations = self.extension.declarations
        name, index = self.macro_name, self.headers.index
        named = (each.name for each in declarations if each.parent is None)
        has_sign = self.is_claimed_by(name) or name in index.extension_macros
        if has_sign or not self._is_indexed or any(map(index.has_name, named)):
            self.standards = later_standards(self.prober, self.context.implementation)
        chosen = self.standards.chosen
        if chosen and len(chosen) == len(declarations) and not self.macros[name].is_defined:
            later = replace(self.compilation, standard=min(chosen.values()))
            self.macros = read_macros(later, macro_names(self.extension))
            self.device_macros = {}

    def _search(
        self,
        compilation: Compilation,
        declarations: Iterable[Declaration],
        known: Trials,
        share: float = 0,
    ) -> Trials:
        def standard(declaration: Declaration) -> str:
            return self.standards.chosen.get(declaration.id, "")

        # The index does not read a header that was named from outside the include path.
        may_be_friend = self.headers.index.may_be_friend if self._is_indexed else bool
        trials: Trials = {}
        for name, group in groupby(sorted(declarations, key=standard), standard):
            chosen = replace(compilation, standard=name or None)
            search = SampleSearch(
                self.compiler, chosen, may_be_friend, lambda: self._advance(share)
            )
            trials |= search.run(list(group), known | trials)
        return trials

    def _advance(self, share: float) -> None:
        self.advanced += share
        self.context.advance(share)

    def _again(self, compilation: Compilation, probes: Sequence[Probe], share: float = 0) -> Trials:
        """The same probes in another compilation, which is cheaper than a new search."""

        def standard(probe: Probe) -> str:
            return self.standards.chosen.get(probe.declaration.id, "")

        trials: Trials = {}
        for name, group in groupby(sorted(probes, key=standard), standard):
            for trial in self.compiler.trials(
                replace(compilation, standard=name or None), [*group]
            ):
                self._advance(share * (trial.declaration.id not in trials))
                trials.setdefault(trial.declaration.id, []).append(trial)
        return trials

    def _unsettled(self) -> list[Declaration]:
        return [
            each
            for each in self.prober.extension.declarations
            if State.STOPPED < best(self.host[each.id]).state < State.FLAWED
            and each.id not in self.standards.unavailable
        ]

    def _improve(self, compilation: Compilation, declarations: Sequence[Declaration]) -> list[str]:
        """Keep the trials that get further in another compilation, and give their ids."""
        found = self._search(compilation, declarations, self.host)
        better = {k: v for k, v in found.items() if _reach(v) > _reach(self.host[k])}
        self.host |= better
        return list(better)

    def _find_unstated_scopes(self) -> None:
        """Where the spec gives no namespace, any of the vendor's will do."""
        homes = {}
        for each in self._unsettled() if self.is_claimed_by(self.macro_name) else ():
            is_missing = self.host[each.id][0].state is State.ABSENT
            if is_missing and each.scope_source == "assumed" and each.parent is None:
                found = [home for home in self.headers.homes(each) if "::detail" not in home]
                vendors = [home for home in found if home.startswith(self.extension.namespace)]
                if len(vendors) == 1 and not each.extends_core:
                    homes[each.id] = each.scope, vendors[0]
        if not homes:
            return

        def moved(declaration: Declaration) -> Declaration:
            top = (*self.prober.enclosing(declaration), declaration)[0]
            if top.id not in homes:
                return declaration
            old, new = homes[top.id]
            self.remarks[declaration.id] = f"The spec gives no namespace; it is in `{new}`."
            scope = new + declaration.scope.removeprefix(old)
            return replace(declaration, scope=scope, qualified_name=f"{scope}::{declaration.name}")

        placed = replace(self.extension, declarations=(*map(moved, self.extension.declarations),))
        self.compiler = ProbeCompiler(Prober(placed, self.context.extensions, self.context.samples))
        self._improve(self.compilation, self._unsettled())

    def _try_further_headers(self) -> None:
        firsts = (self.host[each.id][0] for each in self._unsettled())
        wanted = [trial for trial in firsts if trial.missing or trial.state is State.REFUSED]
        name = self.macro_name
        # Core SYCL has the one header.
        for header in self.headers.further_headers(
            () if self.extension.is_core else wanted, "" if self.macros[name].is_defined else name
        ):
            if not self._unsettled() and self.macros[name].is_defined:
                return
            self._try_header(header)

    def _try_header(self, header: str) -> None:
        name, compilation = self.macro_name, self.compilation.including(header)
        if errors := compilation.parse("").errors:
            self.broken[header] = tidy(errors[0].message)
            if (
                self.context.device_macros
                and not replace(compilation, device=True).parse("").errors
            ):
                self._device_headers += (header,)
            return
        gained = self._improve(compilation, self._unsettled())
        if not self.macros[name].is_defined:
            macros = read_macros(compilation, macro_names(self.extension))
            if macros[name].is_defined:
                self.macros = macros
                gained.append(name)
        # A function of the same name that refuses the call may be quite another one.
        lacking = (State.REFUSED, State.ABSENT)
        if any(key == name or best(self.host[key]).state not in lacking for key in gained):
            self.compilation = compilation
            self.own_headers.append(header)
            for key in gained:
                remark = f"Checked with {self.headers.spelt(header)} included."
                self.remarks[key] = f"{self.remarks.get(key, '')} {remark}".strip()

    def _try_as_device_code(self) -> None:
        compilation = self.device_compilation
        if compilation.headers != self.context.implementation.includes and self.device_macros:
            if errors := compilation.parse("").errors:
                cause = f"A header of {self.extension.name} does not compile for devices"
                first = errors[0]
                self.unread = unread_device_code(
                    SyclspecError(f"{cause}: {first.message}.", "Mend it.", first.file, first.line)
                )
                self.device_macros = {}
                return
            self.device_macros = read_macros(compilation, macro_names(self.extension))
        # A later standard would need one more precompiled header, so it is kept for what needs it.
        declarations = [
            each
            for each in self.prober.extension.declarations
            if (state := best(self.host[each.id]).state) is not State.STOPPED
            and each.id not in self.standards.unavailable
            and (each.id not in self.standards.chosen or state is not State.HELD)
        ]
        repeated = [trial for each in declarations for trial in self._worth_repeating(each)]
        # An error in a template has its whole batch compiled again, so those that held go first.
        probes = [each.probe for each in sorted(repeated, key=lambda t: t.state is not State.HELD)]
        self.device = self._again(compilation, probes, DEVICE_SHARE)
        changed = [each for each in declarations if self._differs_on_device(each)]
        self.device |= self._search(compilation, changed, self.host | self.device)
        self.same_on_device = self.device.keys() - {each.id for each in changed}
        self.device = {each.id: self.device[each.id] for each in changed}

    def _worth_repeating(self, declaration: Declaration) -> list[Trial]:
        trials = self.host[declaration.id]
        deep = [t for t in trials if t.state is State.HELD and t.probe.depth is Depth.DEFINITION]
        file = deep[0].places[0][0] if deep and deep[0].places else ""
        is_generic = deep[1:] and declaration.template_parameters
        has_branches = is_generic and self.headers.index.has_device_branches(file)
        # Samples of a class may reach different specialisations.
        by_callee: dict[object, Trial] = {}
        for each in (*deep, *(t for t in trials if deep and t.state is State.HELD)):
            by_callee.setdefault(each.places, each)
        return deep if has_branches else [*by_callee.values()] or [best(trials)]

    def _differs_on_device(self, declaration: Declaration) -> bool:
        pairs = zip(self._worth_repeating(declaration), self.device[declaration.id], strict=True)
        return any(
            (one.state, one.codes, one.takes_anything, one.is_loose, one.missing)
            != (two.state, two.codes, two.takes_anything, two.is_loose, two.missing)
            or one.is_bare_template != two.is_bare_template
            or (one.state is State.REFUSED and one.places != two.places)
            for one, two in pairs
        )


def _reach(trials: Sequence[Trial]) -> tuple[State, bool]:
    """To lack only the name itself is to get further than to lack its scope."""
    trial = best(trials)
    return trial.state, trial.state is State.ABSENT and trial.missing == trial.declaration.name
