"""Choosing arguments for one template parameter."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from syclspec.checks.samples import UNNAMED, Binding, is_template, is_type
from syclspec.checks.text import Unwritable, checked, is_open
from syclspec.core import CORE_TEMPLATE_PARAMETERS, core_members, is_core_type
from syclspec.cpp import CLASSES, parse_type, split_arguments, split_template, strip_qualifiers
from syclspec.model import Declaration, Extension, Kind, TemplateParameter

_MAX_ENUMERATORS = 8
_MAX_OWN_TYPES = 12
_CALLABLE = re.compile(
    r"cgf|fn|func\w*|kernel\w*|\w*(func|callable|callback|lambda)", re.IGNORECASE
)


class Sampler:
    def __init__(self, extensions: Sequence[Extension], own: Mapping[str, Sequence[str]]) -> None:
        """The first extension is the one that is probed; `own` are the user's samples."""
        self._own = own
        self._enumerators: dict[str, list[str]] = {}
        for extension in reversed(extensions):
            found: dict[str, list[str]] = {}
            for each in extension.declarations:
                enum = each.scope.rpartition("::")[2]
                is_listed = is_core_type(each.scope) and enum in _table()["enums"]
                if each.kind is Kind.ENUMERATOR and not each.extends_core and not is_listed:
                    found.setdefault(enum, []).append(each.name)
            self._enumerators |= found
        classes = [
            each
            for each in extensions[0].declarations
            if each.kind in CLASSES and each.parent is None and each.specialization is None
            if not each.name.startswith(("is_", "has_")) and not extensions[0].is_core
        ]
        self._own_templates = {
            each.name: [parameter.name or "" for parameter in each.template_parameters or ()]
            for each in classes
        }
        self._own_types = [
            each.qualified_name + _guessed_arguments(each) for each in classes[:_MAX_OWN_TYPES]
        ]

    def candidates(
        self, parameter: TemplateParameter, declaration: Declaration, suggested: Sequence[str]
    ) -> list[Binding]:
        """The likely arguments, best first. `suggested` are those that its limits point to."""
        name = parameter.name or ""
        entry = _entry(_as_used(parameter, declaration, self._own_templates), is_type(parameter))
        found = [Binding(parameter, each, True, True) for each in self._own.get(name, ())]
        if not is_open(parameter.default):
            found.append(Binding(parameter, parameter.default or "", True))
            if name.startswith(UNNAMED):
                return found
        described = [Binding(parameter, each) for each in suggested]
        if is_template(parameter):
            name = "any_template" if "..." in parameter.type else "unary_template"
            found.append(Binding(parameter, f"syclspec_probe::{name}"))
        elif is_type(parameter):
            listed = _listed(parameter, entry)
            found += (Binding(parameter, each) for each in self._namesakes(name, declaration))
            # A name such as `Group` says more than a clause's words; one such as `T` says less.
            real = [each for each in described if not each.is_stand_in]
            found += (real + listed if entry.get("every") else listed + real) + described
            found += [] if listed else [Binding(parameter, "int")]
        else:
            found += (*self._values(parameter, entry), *described)
        if parameter.pack:
            found.insert(0, Binding(parameter, "", True))
        return _distinct(found) or [Binding(parameter, "0")]

    def wider(self, likely: Sequence[Binding]) -> list[Binding]:
        """The likely arguments, and those to try when they are refused."""
        parameter = likely[0].parameter
        guesses: Iterable[str] = ("1", "2", "4", "8", "16", "3", "32", "0")
        if is_type(parameter):
            fallback = _table()["fallback"]
            guesses = (*fallback[:4], *self._own_types, *fallback[4:])
        elif is_template(parameter) or self._enum_values(parameter) or likely[0].is_unnamed:
            guesses = ()
        return _distinct([*likely, *(Binding(parameter, each) for each in guesses)])

    def _namesakes(self, name: str, declaration: Declaration) -> list[str]:
        """The spec's own `work_group` for a `ParentGroup`."""
        words = re.findall(r"[A-Z]?[a-z]{3,}", name)
        ending = re.compile(rf"[:_]{words[-1].lower()}(<|$)") if words else None
        others = (
            each
            for each in self._own_types
            if split_template(each)[0] != declaration.qualified_name
        )
        return [each for each in others if ending and ending.search(each)][:2]

    def _enum_values(self, parameter: TemplateParameter) -> Sequence[str]:
        short = parameter.type.rpartition("::")[2]
        return (
            self._enumerators.get(short)
            or _table()["enums"].get(short)
            or sorted(core_members(parameter.type))
        )

    def _values(self, parameter: TemplateParameter, entry: Mapping[str, Any]) -> list[Binding]:
        if names := self._enum_values(parameter)[:_MAX_ENUMERATORS]:
            return [Binding(parameter, f"{parameter.type}::{name}", True) for name in names]
        if parameter.type == "bool":
            return [Binding(parameter, value, True, True) for value in ("false", "true")]
        if re.search(r"\b(u?int\w*|size_t|unsigned|long|short|char)\b", parameter.type):
            return _listed(parameter, entry) or [Binding(parameter, "1")]
        if parameter.type.startswith("auto"):
            argument = {"*": "&syclspec_probe::function", "&": "syclspec_probe::function"}
            listed = _listed(parameter, entry) if parameter.type[-1] == "&" else []
            return listed or [Binding(parameter, argument.get(parameter.type[-1], "1"))]
        return [Binding(parameter, f"static_cast<{parameter.type}>({n})") for n in range(3)]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))


@cache
def _entry(name: str, of_type: bool) -> Mapping[str, Any]:
    entries = _table()["types" if of_type else "values"]
    return next((each for each in entries if re.fullmatch(each["names"], name[:80], re.I)), {})


def _listed(parameter: TemplateParameter, entry: Mapping[str, Any]) -> list[Binding]:
    typical, every = not entry.get("rough"), entry.get("every", False)
    return [Binding(parameter, each, typical, every) for each in entry.get("samples", ())]


def _as_used(
    parameter: TemplateParameter, declaration: Declaration, own: Mapping[str, Sequence[str]]
) -> str:
    """The name that tells most about a parameter: `Dimensions` for the `N` of `range<N>`."""
    name = parameter.name or ""
    is_known = is_type(parameter) and bool(_entry(name, True))
    for each in declaration.parameters:
        if name not in each.type:
            continue
        is_bare = len(name) <= 2 and strip_qualifiers(each.type) == name
        if is_bare and _CALLABLE.fullmatch(each.name or ""):
            return "Function"
        for template, position in _uses(name, each.type):
            listed = _table()["templates"].get(template)
            if not listed and not is_known and template in CORE_TEMPLATE_PARAMETERS:
                declared = split_arguments(CORE_TEMPLATE_PARAMETERS[template])
                listed = [text.rpartition(" ")[2] for text in declared]
            listed = listed or (None if is_known else own.get(template))
            if listed and listed[position:]:
                return str(listed[position])
    return name


def _uses(name: str, type_: str) -> Iterator[tuple[str, int]]:
    """Each template in the type that has the name as an argument, and at which position."""
    root = parse_type(type_)
    for node in root.walk() if root else ():
        for position, argument in enumerate(node.arguments or ()):
            if argument.name == name:
                yield node.name.rpartition("::")[2], position


def _guessed_arguments(declaration: Declaration) -> str:
    if declaration.template_parameters is None:
        return ""
    guesses = (
        _entry(each.name or "", is_type(each)).get("samples", ["int" if is_type(each) else "1"])[0]
        for each in declaration.template_parameters
        if each.default is None
    )
    return f"<{', '.join(guesses)}>"


def _distinct(bindings: Iterable[Binding]) -> list[Binding]:
    """One for each argument that can be written, with the most that is known about it."""
    found: dict[str, Binding] = {}
    for binding in bindings:
        try:
            earlier = found.setdefault(checked(binding.argument), binding)
        except Unwritable:
            continue
        if earlier is not binding:
            typical, every = earlier.typical or binding.typical, earlier.every or binding.every
            found[binding.argument] = replace(earlier, typical=typical, every=every)
    return list(found.values())
