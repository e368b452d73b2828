"""Compiling checks that stand alone, such as those derived from clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Literal

from syclspec.checks import Check, Expect, Prober, Sample
from syclspec.model import Declaration, Excerpt, Result
from syclspec.toolchain.clang import ClangCrash, Diagnostic, parse
from syclspec.toolchain.clang_aliases import Question, read_aliases
from syclspec.toolchain.clang_cursors import Place
from syclspec.toolchain.clang_snippets import compile_snippets, snippet_file
from syclspec.validate.clang_messages import header_places, tidy
from syclspec.validate.compilation import Compilation
from syclspec.validate.extension_trials import ExtensionTrials
from syclspec.validate.probe_batches import in_batches
from syclspec.validate.trials import State
from syclspec.validate.verdicts import Judge


class Seen(Enum):
    HELD = auto()
    BROKEN = auto()  # what had to happen did not
    HARD_ERROR = auto()  # what had to fail softly, or only to warn, is an error
    NO_SETUP = auto()  # its setup was refused, so nothing is shown
    LIMIT = auto()  # the compiler crashed or met a limit, so nothing is shown


@dataclass(frozen=True, slots=True)
class CheckObservation:
    seen: Seen
    error: str = ""  # the compiler's first, also of an ill-formed check that held
    place: Excerpt | None = None  # in the implementation, if the error leads there
    notes: tuple[str, ...] = ()  # the error's
    callee: Place | None = (
        None  # what `using call = decltype(...)` reaches, in a check named "call"
    )


class Validated:
    """An extension whose declarations have their results, ready for further checks."""

    def __init__(self, trials: ExtensionTrials, judge: Judge, results: Sequence[Result]) -> None:
        self._trials = trials
        self._judge = judge
        self._index = trials.headers.index
        self._declarations = {each.id: each for each in trials.extension.declarations}
        self.prober: Prober = trials.prober
        self.results: Mapping[str, Result] = {each.id: each for each in results}

    @property
    def has_device_code(self) -> bool:
        return bool(self._trials.device or self._trials.same_on_device)

    def codes(self, declaration: Declaration) -> tuple[Literal["host", "device"], ...]:
        """The compilations in which it can be used. A stand-in that takes anything is no use."""
        trials, key = self._trials, declaration.id
        on_host = any(each.is_usable and not each.takes_anything for each in trials.host[key])
        on_device = any(e.is_usable and not e.takes_anything for e in trials.device.get(key, ()))
        if on_host and key in trials.same_on_device and not trials.extension.is_core:
            # One line of a macro may still expand in two ways. For the core, that costs too much.
            place = self.place(declaration)
            on_device = place is not None and self._index.has_device_branches(place.file)
        return (*(["host"] if on_host else ()), *(["device"] if on_device else ()))

    def is_built_in(self, declaration: Declaration) -> bool:
        """Whether it is left for a device compiler to define, which may then also diagnose it."""
        on_device = self._trials.device.get(declaration.id, ())
        return any(each.is_usable and each.is_bare_template for each in on_device)

    def accepted(self, declaration: Declaration) -> list[Sample]:
        """The samples with which the implementation's declaration can be used, best first."""
        trials = (*self._trials.device.get(declaration.id, ()), *self._judge.trials(declaration))
        usable = (each for each in trials if each.is_usable)
        ranked = sorted(usable, key=lambda each: each.state is not State.HELD)
        return list(dict.fromkeys(each.probe.sample for each in ranked))

    def place(self, declaration: Declaration) -> Excerpt | None:
        """The implementation's declaration."""
        trials = self._judge.trials(declaration)
        place = next((each.places[0] for each in trials if each.is_usable and each.places), None)
        return self._index.excerpt(*place) if place else None

    def observe(self, checks: Sequence[Check]) -> list[CheckObservation]:
        """Compile each check as if it were alone, in the standard of its subject."""
        groups: dict[Compilation, list[int]] = {}
        for number, check in enumerate(checks):
            groups.setdefault(self._compilation(check), []).append(number)
        seen: dict[int, CheckObservation] = {}
        for compilation, numbers in groups.items():
            found = in_batches(partial(self._batch, compilation), [checks[n] for n in numbers])
            seen.update(zip(numbers, found, strict=True))
        return [seen[number] for number in range(len(checks))]

    def observe_alone(self, source: str) -> CheckObservation:
        """Compile a source with nothing included before it."""
        implementation = self._trials.context.implementation
        try:
            errors = parse(implementation, source, precompiled=False).errors
        except ClangCrash as crash:
            return CheckObservation(Seen.LIMIT, crash.cause)
        return self._observation(Check("alone", source), errors, "")

    def completed(self, result: Result) -> Result:
        """A further result, with the section of its declaration."""
        key = result.id
        while key and key not in self._declarations:
            key = key.rpartition("/")[0]
        return replace(result, section=self._declarations[key].section) if key else result

    def _compilation(self, check: Check) -> Compilation:
        trials = self._trials
        compilation = trials.device_compilation if check.place == "device" else trials.compilation
        return replace(compilation, standard=trials.standards.chosen.get(check.subject))

    def _batch(self, compilation: Compilation, checks: Sequence[Check]) -> list[CheckObservation]:
        snippets = [_snippet(check, index) for index, check in enumerate(checks)]
        calls = (index for index, check in enumerate(checks) if check.name == "call")
        read = partial(read_aliases, {f"check_{index}": Question(("call",)) for index in calls})
        compile_ = partial(compilation.parse, read=read)
        compiled = compile_snippets(compile_, self._trials.compiler.prologue, snippets)
        found = []
        for index, (check, errors) in enumerate(zip(checks, compiled.errors, strict=True)):
            parsed = compiled.parses[index]
            aliases = parsed.data.get(f"check_{index}") if parsed and not errors else None
            observation = self._observation(check, errors, snippet_file(index))
            found.append(replace(observation, callee=aliases.place) if aliases else observation)
        return found

    def _observation(
        self, check: Check, errors: Sequence[Diagnostic], file: str
    ) -> CheckObservation:
        if not errors:
            must_compile = check.expect not in {Expect.ILL_FORMED, Expect.WARNS}
            return CheckObservation(Seen.HELD if must_compile else Seen.BROKEN)
        error = errors[0]
        if not error.file or "syclspec_shim" in error.message:
            seen = Seen.LIMIT
        elif any(each.line_in(file) == 1 for each in errors):
            seen = Seen.NO_SETUP
        elif check.expect is Expect.WARNS:
            is_warned = all(each.option == check.expected for each in errors)
            seen = Seen.HELD if is_warned else Seen.HARD_ERROR
        elif check.expect is Expect.NOT_VIABLE:
            is_viable = error.file == file and error.message.startswith("static assertion")
            seen = Seen.BROKEN if is_viable else Seen.HARD_ERROR
        else:
            seen = Seen.HELD if check.expect is Expect.ILL_FORMED else Seen.BROKEN
        place = next(iter(header_places(error)), None)
        excerpt = self._index.excerpt(*place) if place else None
        notes = tuple(tidy(each.message) for each in error.notes)
        return CheckObservation(seen, tidy(error.message), excerpt, notes)


def _snippet(check: Check, index: int) -> str:
    """The setup is on line 1."""
    start = f"{check.preamble} namespace check_{index} {{ {' '.join(check.setup)}"
    lines = [start, check.statement, "}"]
    if check.expect is Expect.WARNS:
        pragma = "#pragma clang diagnostic"
        lines[1:2] = (
            f"{pragma} push",
            f'{pragma} error "{check.expected}"',
            lines[1],
            f"{pragma} pop",
        )
    return "\n".join(lines)
