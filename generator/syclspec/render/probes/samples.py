"""Choosing arguments for template parameters."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any

from syclspec.cpp import CLASSES, identifiers
from syclspec.model import Declaration, Extension, Kind, TemplateParameter
from syclspec.render.probes.text import Unwritable, checked, is_open

MAX_SAMPLES = 80  # for one declaration
TYPE_KEYS = ("typename", "class")
_CODE = re.compile(r"`([\w:]{1,80}(?:<[\w:, <>]{1,80}>)?)`")


@dataclass(frozen=True, slots=True)
class Binding:
    parameter: TemplateParameter
    argument: str  # in the declaration's own scope; "" is an empty pack
    typical: bool = False  # an argument that the parameter's name, type or default calls for
    every: bool = False  # it must work unless the spec limits the parameter

    @property
    def name(self) -> str:
        return self.parameter.name or ""


@dataclass(frozen=True, slots=True)
class Sample:
    """An argument for each template parameter: the enclosing classes' first, then its own."""

    bindings: tuple[Binding, ...] = ()

    def __str__(self) -> str:
        shown = (f"{each.name} = {each.argument or '(none)'}" for each in self.bindings)
        return ", ".join(shown).replace("syclspec_probe::", "")


@cache
def _catalogue() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))


def is_type(parameter: TemplateParameter) -> bool:
    return parameter.type in TYPE_KEYS


def is_template(parameter: TemplateParameter) -> bool:
    return parameter.type.startswith("template")


class Sampler:
    def __init__(self, extensions: Sequence[Extension], own: Mapping[str, Sequence[str]]) -> None:
        """The first extension is the one that is probed."""
        self._own = own
        self._enumerators: dict[str, list[str]] = {}
        for extension in reversed(extensions):
            found: dict[str, list[str]] = {}
            for each in extension.declarations:
                if each.kind is Kind.ENUMERATOR and not each.extends_core:
                    found.setdefault(each.scope.rpartition("::")[2], []).append(each.name)
            self._enumerators |= found
        own_types = [
            each.qualified_name + _guessed_arguments(each)
            for each in extensions[0].declarations
            if each.kind in CLASSES and each.parent is None and each.specialization is None
        ]
        self._own_types = own_types[:12]

    def candidates(self, parameter: TemplateParameter, constraints: str) -> list[Binding]:
        """The likely arguments for one parameter, best first."""
        name = parameter.name or ""
        entry = _entry(parameter)
        found = [Binding(parameter, each, True, True) for each in self._own.get(name, ())]
        if not is_open(parameter.default):
            found.append(Binding(parameter, parameter.default or "", True))
            if name.startswith("Unnamed"):
                return found
        if is_template(parameter):
            found.append(Binding(parameter, "syclspec_probe::any_template"))
        elif is_type(parameter):
            found += (Binding(parameter, each) for each in _constrained(name, constraints))
            found += _listed(parameter, entry) or [Binding(parameter, "int")]
        else:
            found += self._values(parameter, entry)
        if parameter.pack:
            found.insert(0, Binding(parameter, "", True))
        return _distinct(found)

    def wider(self, parameter: TemplateParameter, constraints: str) -> list[Binding]:
        """Arguments to try when the likely ones are refused."""
        guesses: Iterable[str] = ("1", "2", "4", "8", "32", "0")
        if is_type(parameter):
            fallback = _catalogue()["fallback"]
            guesses = (*fallback[:4], *self._own_types, *fallback[4:])
        elif is_template(parameter) or self._enum_values(parameter):
            guesses = ()
        likely = self.candidates(parameter, constraints)
        return _distinct([*likely, *(Binding(parameter, each) for each in guesses)])

    def _enum_values(self, parameter: TemplateParameter) -> Sequence[str]:
        short = parameter.type.rpartition("::")[2]
        return self._enumerators.get(short) or _catalogue()["enums"].get(short) or ()

    def _values(self, parameter: TemplateParameter, entry: Mapping[str, Any]) -> list[Binding]:
        if names := self._enum_values(parameter):
            return [Binding(parameter, f"{parameter.type}::{name}", True) for name in names[:8]]
        if parameter.type == "bool":
            return [Binding(parameter, value, True, True) for value in ("false", "true")]
        if re.search(r"\b(u?int\w*|size_t|unsigned|long|short|char)\b", parameter.type):
            return _listed(parameter, entry) or [Binding(parameter, "1")]
        if parameter.type.startswith("auto"):
            return [Binding(parameter, "1")]
        return [Binding(parameter, f"static_cast<{parameter.type}>({n})") for n in range(3)]


def likely_samples(candidates: Sequence[Sequence[Binding]]) -> Iterator[tuple[Binding, ...]]:
    """Each candidate of each parameter at least once, in few combinations."""

    def diagonal(varies: Callable[[Binding], bool]) -> Iterator[tuple[Binding, ...]]:
        lists = [[each[0], *filter(varies, each[1:])] for each in candidates]
        for index in range(max(map(len, lists), default=1)):
            yield tuple(each[index] if index < len(each) else each[0] for each in lists)

    # Those that must work are tried apart from those that may not.
    yield from diagonal(lambda binding: binding.every)
    yield from diagonal(lambda binding: not binding.every)


def wider_samples(candidates: Sequence[Sequence[Binding]]) -> Iterator[tuple[Binding, ...]]:
    """The first candidates with all, then one, then two of the parameters changed."""
    base = [each[0] for each in candidates]
    arguments = dict.fromkeys(binding.argument for each in candidates for binding in each[1:])
    changes: list[tuple[int, Binding]] = [
        (position, each[index])
        for index in range(1, max(map(len, candidates), default=0))
        for position, each in enumerate(candidates)
        if index < len(each)
    ]

    def changed(*made: tuple[int, Binding]) -> tuple[Binding, ...]:
        return tuple(dict(made).get(position, first) for position, first in enumerate(base))

    for change in changes[: MAX_SAMPLES // 2]:
        yield changed(change)
    for argument in islice(arguments, MAX_SAMPLES // 4):
        yield changed(*(change for change in changes if change[1].argument == argument))
    for pair in combinations(changes[:12], 2):
        yield changed(*pair)
    yield from islice(product(*candidates), MAX_SAMPLES)


def _entry(parameter: TemplateParameter) -> Mapping[str, Any]:
    entries = _catalogue()["types" if is_type(parameter) else "values"]
    name = (parameter.name or "")[:80]
    return next((each for each in entries if re.fullmatch(each["names"], name, re.I)), {})


def _listed(parameter: TemplateParameter, entry: Mapping[str, Any]) -> list[Binding]:
    typical, every = not entry.get("rough"), entry.get("every", False)
    return [Binding(parameter, each, typical, every) for each in entry.get("samples", ())]


def _constrained(name: str, constraints: str) -> Iterator[str]:
    """The types that a clause about this parameter names or describes."""
    if not re.search(rf"\b{re.escape(name)}\b", constraints):
        return
    for words, samples in _catalogue()["constraints"].items():
        if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", constraints):
            yield from samples
    named = [code for code in _CODE.findall(constraints) if name not in identifiers(code)][:6]
    templates = [code for code in named if code.rpartition("::")[2] in {"marray", "vec"}]
    for code in named:
        if code not in templates and not re.fullmatch(r"true|false|[A-Z\d]\w*|.*_v(<.*)?", code):
            yield from (f"{template}<{code}, 4>" for template in templates)
            yield re.sub(r", *[A-Z]\w*>$", ", 4>", code) + "<1>" * code.endswith("range")


def _guessed_arguments(declaration: Declaration) -> str:
    if declaration.template_parameters is None:
        return ""
    needed = [each for each in declaration.template_parameters if each.default is None]
    guesses = (_entry(p).get("samples", ["int" if is_type(p) else "1"])[0] for p in needed)
    return f"<{', '.join(guesses)}>"


def _distinct(bindings: Iterable[Binding]) -> list[Binding]:
    """One for each argument that can be written, with the most that is known about it."""
    found: dict[str, Binding] = {}
    for binding in bindings:
        try:
            earlier = found.setdefault(checked(binding.argument), binding)
        except Unwritable:
            continue
        typical, every = earlier.typical or binding.typical, earlier.every or binding.every
        found[binding.argument] = Binding(binding.parameter, binding.argument, typical, every)
    return list(found.values())
