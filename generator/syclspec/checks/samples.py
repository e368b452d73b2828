"""Choosing arguments for template parameters."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, islice, product
from pathlib import Path
from typing import Any

from syclspec.checks.text import Unwritable, checked, is_open
from syclspec.cpp import CLASSES, identifiers, strip_qualifiers
from syclspec.model import Declaration, Extension, Kind, TemplateParameter

MAX_SAMPLES = 80  # for one declaration
TYPE_KEYS = ("typename", "class")
_CODE = re.compile(r"`([\w:]{1,80}(?:<[\w:, <>]{1,80}>)?)`")


@dataclass(frozen=True, slots=True)
class Binding:
    parameter: TemplateParameter
    argument: str  # in the declaration's own scope; "" is an empty pack
    typical: bool = False  # an argument that the parameter's name, type or default calls for
    every: bool = False  # it must work unless the spec limits the parameter
    stated: bool = False  # a clause plainly allows it

    @property
    def name(self) -> str:
        return self.parameter.name or ""


@dataclass(frozen=True, slots=True)
class Sample:
    """An argument for each template parameter: the enclosing classes' first, then its own."""

    bindings: tuple[Binding, ...] = ()

    def with_argument(self, name: str, argument: str) -> "Sample":
        return Sample(
            tuple(Binding(b.parameter, argument) if b.name == name else b for b in self.bindings)
        )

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
        # A vector function is often specified beside its scalar overload.
        taken = Counter(
            strip_qualifiers(parameter.type)
            for each in extensions[0].declarations
            for parameter in each.parameters
        )
        scalars = [each for each, _ in taken.most_common(3) if re.fullmatch(r"[a-z][\w:]*", each)]
        self._own_vectors = [f"sycl::marray<{each}, 4>" for each in scalars[:1]]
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
            name = "any_template" if "..." in parameter.type else "unary_template"
            found.append(Binding(parameter, f"syclspec_probe::{name}"))
        elif is_type(parameter):
            clause = _about(name, constraints)
            described = [
                *_described(parameter, clause, is_whole=clause == constraints),
                *(Binding(parameter, each) for each in _named_types(name, clause)),
            ]
            if "marray" in clause:
                described = described or [Binding(parameter, each) for each in self._own_vectors]
            listed = _listed(parameter, entry)
            found += (Binding(parameter, each) for each in self._namesakes(name))
            # A name such as `Group` says more than a clause's words; one such as `T` says less.
            found += described + listed if entry.get("every") else listed + described
            found += [] if listed else [Binding(parameter, "int")]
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
            guesses = (*fallback[:4], *self._own_types, *fallback[4:], *self._own_vectors)
        elif is_template(parameter) or self._enum_values(parameter):
            guesses = ()
        likely = self.candidates(parameter, constraints)
        return _distinct([*likely, *(Binding(parameter, each) for each in guesses)])

    def _namesakes(self, name: str) -> list[str]:
        """The spec's own `work_group` for a `ParentGroup`."""
        words = re.findall(r"[A-Z]?[a-z]{3,}", name)
        ending = re.compile(rf"[:_]{words[-1].lower()}(<|$)") if words else None
        return [each for each in self._own_types if ending and ending.search(each)][:2]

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
            return [
                Binding(parameter, "&syclspec_probe::function" if "*" in parameter.type else "1")
            ]
        return [Binding(parameter, f"static_cast<{parameter.type}>({n})") for n in range(3)]


def likely_samples(
    candidates: Sequence[Sequence[Binding]], most: int
) -> Iterator[tuple[Binding, ...]]:
    """Each candidate that must work, and the first `most` of the others, in few combinations."""

    def diagonal(varies: Callable[[Binding], bool]) -> Iterator[tuple[Binding, ...]]:
        lists = [[each[0], *filter(varies, each[1:])] for each in candidates]
        for index in range(max(map(len, lists), default=1)):
            yield tuple(each[index] if index < len(each) else each[0] for each in lists)

    # Those that must work are tried apart from those that may not.
    yield from diagonal(lambda binding: binding.every)
    yield from islice(diagonal(lambda binding: not binding.every), most)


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

    for argument in islice(arguments, MAX_SAMPLES // 2):
        alike = [change for change in changes if change[1].argument == argument]
        yield changed(*alike)
        yield from map(changed, alike if len(alike) > 1 else ())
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


def _about(name: str, constraints: str) -> str:
    """The sentences that have this parameter in their subject, and the lists that follow them."""
    kept, is_about = [], False
    for sentence in re.split(r"(?<=[.;:])\s+", constraints):
        subject = re.split(r"\b(?:is|are|must|have|has)\b", sentence)[0]
        if named := re.findall(r"(?<=[`\"<])[A-Z]\w*|\b[A-Z]\w*(?= $)", subject):
            is_about = name in named
        kept += [sentence] * is_about
    return " ".join(kept)


def _described(
    parameter: TemplateParameter, constraints: str, *, is_whole: bool
) -> Iterator[Binding]:
    """Types of the kinds that a clause speaks of."""
    name = re.escape(parameter.name or "")
    plain = re.sub(r"[`\"]", "", constraints)
    for words, samples in _catalogue()["constraints"].items():
        if re.search(rf"(?<![a-z])(?:{words})(?![a-z])", plain):
            whole = rf"(?:\w+ only \w+ )?{name} (?:is|must be) (?:an? |one of the )?(?:\w+ or )?"
            stated = re.fullmatch(rf"{whole}(?:{words})(?: or \w+)?(?: types?)?\.?", plain)
            yield from (
                Binding(parameter, each, stated=is_whole and bool(stated)) for each in samples
            )


def _named_types(name: str, constraints: str) -> Iterator[str]:
    """The types that a clause names, and vectors of them."""
    codes = dict.fromkeys(_CODE.findall(constraints))
    named = [code for code in codes if name not in identifiers(code)][:12]
    templates = [code for code in named if code.rpartition("::")[2] in {"marray", "vec"}]
    for code in named:
        if code not in templates and not re.fullmatch(
            r"true|false|[A-Z\d]\w*|_.*|.*_v(<.*)?", code
        ):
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
        found[binding.argument] = replace(
            earlier, typical=typical, every=every, stated=earlier.stated or binding.stated
        )
    return list(found.values())
