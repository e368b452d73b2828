"""Variants of a declaration that failed. One that holds shows what the real difference is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, repeat

from syclspec.checks import Depth, Probe, Prober, Sample
from syclspec.checks import ReasonCode as Code
from syclspec.cpp import FUNCTIONS, identifiers
from syclspec.model import Declaration, Kind, Qualifier
from syclspec.validate.compilation import Compilation
from syclspec.validate.extension_trials import ExtensionTrials
from syclspec.validate.trials import State, Trial

_MAX_HOMES = 3
_MAX_SAMPLES = 3
# A restatement that leaves one of these out does not contradict the declaration.
_OFTEN_OMITTED = frozenset(Qualifier) - {Qualifier.CONST}
_OF_OMITTED = frozenset({Code.NOT_NOEXCEPT, Code.NOT_CONSTEXPR, Code.NOT_EXPLICIT})


@dataclass(frozen=True, slots=True)
class Alternative:
    code: Code
    words: str  # what differs, as the end of a sentence about the declaration
    trial: Trial


def find_alternatives(trials: ExtensionTrials, failed: Iterable[Trial]) -> dict[str, Alternative]:
    """By the declaration's id."""
    asked: dict[Compilation, list[tuple[Code, str, Probe]]] = {}
    for trial in failed:
        variants = chain(
            _restated(trials.prober, trial),
            _without_parameters(trials.prober, trial),
            _moved(trials, trial),
        )
        asked.setdefault(trial.compilation, []).extend(variants)
    found: dict[str, Alternative] = {}
    for compilation, listed in asked.items():
        answers = trials.compiler.trials(compilation, [probe for _, _, probe in listed])
        for (code, words, probe), answer in zip(listed, answers, strict=True):
            is_found = answer.is_usable if code is Code.WRONG_NAMESPACE else False
            if (is_found or answer.state is State.HELD) and not answer.takes_anything:
                found.setdefault(probe.declaration.id, Alternative(code, words, answer))
    return found


def _restated(prober: Prober, trial: Trial) -> Iterator[tuple[Code, str, Probe]]:
    declaration = trial.declaration
    seen = {_shape(declaration)}
    for other in () if trial.codes <= _OF_OMITTED else declaration.restatements:
        # A bare name, or one with less detail, repeats a declaration without contradicting it.
        if declaration.kind not in FUNCTIONS and not (other.type or other.value):
            continue
        given = chain(declaration.parameters, repeat(None))
        placed = replace(
            declaration,
            type=other.type or declaration.type,
            value=other.value or declaration.value,
            parameters=tuple(
                replace(new, default=new.default or (old.default if old else None))
                for new, old in zip(other.parameters, given, strict=False)
            ),
            template_parameters=other.template_parameters or declaration.template_parameters,
            qualifiers=(*other.qualifiers, *_OFTEN_OMITTED.intersection(declaration.qualifiers)),
        )
        if _shape(placed) in seen:
            continue
        seen.add(_shape(placed))
        samples = [trial.probe.sample]
        if placed.template_parameters != declaration.template_parameters:
            samples = prober.samples(placed, [Sample(trial.class_bindings)])[:_MAX_SAMPLES]
        words = f"at line {other.line} it has `{other.signature}` instead"
        yield from ((Code.SPEC_CONTRADICTION, words, prober.probe(placed, s)) for s in samples)


def _shape(declaration: Declaration) -> object:
    parameters = tuple((each.type, each.default) for each in declaration.parameters)
    rest = declaration.type, declaration.value, declaration.template_parameters
    return parameters, frozenset(declaration.qualifiers), rest


def _without_parameters(prober: Prober, trial: Trial) -> Iterator[tuple[Code, str, Probe]]:
    """A template parameter that only a caller names sends the call astray if it is not there."""
    declaration = trial.declaration
    is_astray = trial.state is State.REFUSED or Code.BROKEN_BODY in trial.codes
    if declaration.kind not in {Kind.FUNCTION, Kind.METHOD} or not is_astray:
        return
    types = (declaration.type or "", *(each.type for each in declaration.parameters))
    used = {name for each in types for name in identifiers(each)}
    listed = declaration.template_parameters or ()
    names = [p.name for p in listed if p.name and p.name not in used and p.default is None]
    if names:
        kept = tuple(each for each in listed if each.name not in names)
        sample = Sample(tuple(b for b in trial.probe.sample.bindings if b.name not in names))
        shown = ", ".join(f"`{name}`" for name in names)
        words = f"has no template parameter {shown}; without that, it is as specified"
        probe = prober.probe(replace(declaration, template_parameters=kept or None), sample)
        yield Code.WRONG_TEMPLATE_PARAMETERS, words, probe


def _moved(trials: ExtensionTrials, trial: Trial) -> Iterator[tuple[Code, str, Probe]]:
    declaration = trial.declaration
    is_free = declaration.parent is None and not declaration.extends_core
    if not is_free or declaration.kind is Kind.MACRO or trial.state is State.FLAWED:
        return
    homes = [home for home in trials.headers.homes(declaration) if "::detail" not in home]
    homes = [home for home in homes if not trials.prober.declares(f"{home}::{declaration.name}")]
    if trial.state is State.REFUSED:  # the name is here, so a distant namesake tells nothing
        own = set(declaration.scope.split("::"))
        homes = [home for home in homes if len(own ^ set(home.split("::"))) == 1]
    for home in homes[:_MAX_HOMES]:
        moved = replace(declaration, scope=home, qualified_name=f"{home}::{declaration.name}")
        probe = trials.prober.probe(moved, trial.probe.sample, depth=Depth.BRIEF)
        yield Code.WRONG_NAMESPACE, f"is not in `{declaration.scope}`, but `{home}` has it", probe
