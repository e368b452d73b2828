"""Compiling checks that stand alone, such as those derived from clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from syclspec.checks import Check, Expect, Prober, Sample
from syclspec.model import Declaration, Excerpt, Result
from syclspec.toolchain.clang import Diagnostic, parse
from syclspec.toolchain.clang_snippets import compile_snippets, snippet_file
from syclspec.validate.cursors import tidy
from syclspec.validate.evidence import Evidence
from syclspec.validate.trials import State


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

    def __init__(self, evidence: Evidence, results: Sequence[Result]) -> None:
        self._evidence = evidence
        self.prober: Prober = evidence.bench.prober
        self.results: Mapping[str, Result] = {each.id: each for each in results}

    def accepted(self, declaration: Declaration) -> list[Sample]:
        """The samples with which the implementation's declaration can be used, best first."""
        trials = self._evidence.trials[declaration.id]
        usable = (each for each in trials if each.is_usable or each.state is State.HELD)
        return list(dict.fromkeys(each.probe.sample for each in usable))

    def place(self, declaration: Declaration) -> Excerpt | None:
        """The implementation's declaration."""
        trials = self._evidence.trials[declaration.id]
        place = next((each.places[0] for each in trials if each.is_usable and each.places), None)
        return self._evidence.headers.index.excerpt(*place) if place else None

    def observe(self, checks: Sequence[Check]) -> list[Observation]:
        """Compile each check as if it were alone, where its subject was found."""
        bench = self._evidence.bench
        snippets = [_snippet(check, index) for index, check in enumerate(checks)]
        compiled = compile_snippets(bench.parse, bench.prologue, snippets)
        return [
            self._observation(check, errors, snippet_file(index))
            for index, (check, errors) in enumerate(zip(checks, compiled.errors, strict=True))
        ]

    def observe_alone(self, source: str) -> Observation:
        """Compile a source with nothing included before it."""
        implementation = self._evidence.bench.implementation
        errors = parse(implementation, source, precompiled=False, skip_bodies=True).errors
        return self._observation(Check("alone", source), errors, "")

    def _observation(self, check: Check, errors: Sequence[Diagnostic], file: str) -> Observation:
        if not errors:
            must_compile = check.expect not in {Expect.ILL_FORMED, Expect.WARNS}
            return Observation(Seen.HELD if must_compile else Seen.BROKEN)
        error = errors[0]
        if not error.file:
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
        places = (each for each in (error, *error.notes) if each.file.startswith("/"))
        place = next((each for each in places if not each.file.startswith("/syclspec/")), None)
        excerpt = self._evidence.headers.index.excerpt(place.file, place.line) if place else None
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
