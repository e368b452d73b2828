"""Compiling checks that stand alone, such as those derived from clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

from syclspec.checks import Check, Expect, Prober, Sample
from syclspec.model import Declaration, Excerpt, Outcome, Result
from syclspec.toolchain.clang import ClangCrash, Diagnostic, parse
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
class Observation:
    seen: Seen
    error: str = ""  # the compiler's first, also of an ill-formed check that held
    place: Excerpt | None = None  # in the implementation, if the error leads there


class Validated:
    """An extension whose declarations have their results, ready for further checks."""

    def __init__(self, trials: ExtensionTrials, judge: Judge, results: Sequence[Result]) -> None:
        self._trials = trials
        self._judge = judge
        self._index = trials.headers.index
        self._declarations = {each.id: each for each in trials.extension.declarations}
        self.prober: Prober = trials.prober
        self.results: Mapping[str, Result] = {each.id: each for each in results}

    def accepted(self, declaration: Declaration) -> list[Sample]:
        """The samples with which the implementation's declaration can be used, best first."""
        usable = (each for each in self._judge.trials(declaration) if each.is_usable)
        ranked = sorted(usable, key=lambda each: each.state is not State.HELD)
        return list(dict.fromkeys(each.probe.sample for each in ranked))

    def place(self, declaration: Declaration) -> Excerpt | None:
        """The implementation's declaration."""
        trials = self._judge.trials(declaration)
        place = next((each.places[0] for each in trials if each.is_usable and each.places), None)
        return self._index.excerpt(*place) if place else None

    def observe(self, checks: Sequence[Check]) -> list[Observation]:
        """Compile each check as if it were alone, where its subject was found."""
        groups: dict[Compilation, list[int]] = {}
        for number, check in enumerate(checks):
            groups.setdefault(self._compilation(check.subject), []).append(number)
        seen: dict[int, Observation] = {}
        for compilation, numbers in groups.items():
            found = in_batches(partial(self._batch, compilation), [checks[n] for n in numbers])
            seen.update(zip(numbers, found, strict=True))
        return [seen[number] for number in range(len(checks))]

    def observe_alone(self, source: str) -> Observation:
        """Compile a source with nothing included before it."""
        implementation = self._trials.context.implementation
        try:
            errors = parse(implementation, source, precompiled=False, skip_bodies=True).errors
        except ClangCrash as crash:
            return Observation(Seen.LIMIT, crash.cause)
        return self._observation(Check("alone", source), errors, "")

    def completed(self, result: Result) -> Result:
        """A further result, with its declaration's section and the code that a failure is in."""
        key = result.id
        while key and key not in self._declarations:
            key = key.rpartition("/")[0]
        if key:
            result = replace(result, section=self._declarations[key].section)
        if result.outcome is not Outcome.FAIL:
            return result
        return replace(result, code="device" if self._compilation(key).device else "host")

    def _compilation(self, subject: str) -> Compilation:
        if subject not in self._declarations:
            return self._trials.compilation
        found = self._judge.trial(self._declarations[subject]).compilation
        return found if found.device else replace(self._trials.compilation, standard=found.standard)

    def _batch(self, compilation: Compilation, checks: Sequence[Check]) -> list[Observation]:
        snippets = [_snippet(check, index) for index, check in enumerate(checks)]
        compiled = compile_snippets(compilation.parse, self._trials.compiler.prologue, snippets)
        return [
            self._observation(check, errors, snippet_file(index))
            for index, (check, errors) in enumerate(zip(checks, compiled.errors, strict=True))
        ]

    def _observation(self, check: Check, errors: Sequence[Diagnostic], file: str) -> Observation:
        if not errors:
            must_compile = check.expect not in {Expect.ILL_FORMED, Expect.WARNS}
            return Observation(Seen.HELD if must_compile else Seen.BROKEN)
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
        return Observation(seen, tidy(error.message), excerpt)


def _snippet(check: Check, index: int) -> str:
    """The setup is on line 1."""
    lines = [f"namespace check_{index} {{ {' '.join(check.setup)}", check.statement, "}"]
    if check.expect is Expect.WARNS:
        pragma = "#pragma clang diagnostic"
        lines[1:2] = (
            f"{pragma} push",
            f'{pragma} error "{check.expected}"',
            lines[1],
            f"{pragma} pop",
        )
    return "\n".join(lines)
