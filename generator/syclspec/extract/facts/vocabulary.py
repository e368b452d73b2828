"""What the names in a sentence stand for, as seen from one declaration."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from syclspec.core import CORE_DECLARATIONS, CORE_ENUMERATORS
from syclspec.cpp import CLASSES, parse_type, split_arguments, strip_qualifiers
from syclspec.extract.facts.sentences import Sentence
from syclspec.model.declarations import Declaration, Kind, TemplateParameter
from syclspec.model.facts import THIS


def _wildcard(kind: str) -> str:
    return "typename" if re.match(r"typename\b|class\b", kind) else "auto"


_CORE_TEMPLATES = {
    each.name: ", ".join(map(_wildcard, split_arguments(each.template_parameters)))
    for each in CORE_DECLARATIONS
    if each.scope == "sycl" and each.template_parameters and each.kind in {"class", "struct"}
}


class Glossary:
    """An extension's class templates, and the terms that it defines by a list."""

    def __init__(self, declarations: Sequence[Declaration]) -> None:
        self.terms: dict[str, Sentence | None] = {}  # None if it has two meanings
        own = (each.name for each in declarations if each.kind is Kind.ENUMERATOR)
        self.enumerators = CORE_ENUMERATORS.union(own)
        self._own = {
            each.name: ", ".join(
                _wildcard(parameter.type) + "..." * parameter.pack
                for parameter in each.template_parameters or ()
            )
            for each in reversed(declarations)
            if each.kind in CLASSES and each.specialization is None
        }
        self.classes = frozenset(self._own)

    def define(self, sentence: Sentence) -> None:
        """Take note of "The term X represents the following types:"."""
        pattern = r"\bterm (.{3,60}?) (?:to )?(?:represents?|means?|denotes?|refers? to) the"
        if sentence.items and (match := re.search(pattern, sentence.written)):
            term = match[1].strip('_*"').lower()
            earlier = self.terms.get(term, sentence)
            self.terms[term] = sentence if earlier and earlier.words == sentence.words else None

    def pattern(self, type_: str) -> str:
        """`marray<typename, auto>` for the bare name of a class template."""
        scope, _, name = type_.rpartition("::")
        core = _CORE_TEMPLATES.get(name, "") if scope in {"", "sycl", "::sycl"} else ""
        arguments = core if scope.endswith("sycl") and core else self._own.get(name, core)
        return f"{type_}<{arguments}>" if arguments else type_


@dataclass(frozen=True)
class Vocabulary:
    """Overloads with equal vocabularies read a sentence alike."""

    template_parameters: tuple[TemplateParameter, ...]  # its own, then its classes'
    parameters: tuple[tuple[str, str], ...]  # each name, with the last name of its type
    objects: tuple[tuple[str, str], ...]  # each name, with an expression of its type
    owner: str  # the class of `*this`, or the one that is queried: "queue"
    glossary: Glossary = field(compare=False)

    @classmethod
    def of(cls, scopes: Sequence[Declaration], glossary: Glossary) -> "Vocabulary":
        """`scopes` are a declaration and the classes around it."""
        declaration = scopes[0]
        owner = declaration.queried_class or ""
        if declaration.kind is Kind.METHOD:
            owner = declaration.scope
        return cls(
            tuple(
                parameter
                for each in scopes
                for parameter in (
                    *(each.template_parameters or ()),
                    *each.scope_template_parameters,
                )
                if parameter.name
            ),
            tuple(
                (each.name, _class_of(each.type)) for each in declaration.parameters if each.name
            ),
            tuple(
                (each.name, f"std::declval<{strip_qualifiers(each.type)}&>()")
                for each in declaration.parameters
                if each.name and declaration.template_parameters and not each.pack
            ),
            owner.rpartition("::")[2],
            glossary,
        )

    @cached_property
    def types(self) -> frozenset[str]:
        kinds = self._kinds.items()
        return frozenset(name for name, kind in kinds if _wildcard(kind) == "typename")

    @cached_property
    def packs(self) -> frozenset[str]:
        return frozenset(each.name or "" for each in self.template_parameters if each.pack)

    @cached_property
    def template_names(self) -> frozenset[str]:
        return frozenset(self._kinds)

    @cached_property
    def values(self) -> frozenset[str]:
        """The names of parameters, and of template parameters that are no types."""
        return frozenset(self._kinds.keys() - self.types | dict(self.parameters).keys())

    @cached_property
    def code_names(self) -> frozenset[str]:
        """The names that cannot be English words, and so need no backticks."""
        names = self.types | self.values
        return frozenset(name for name in names if not name.islower() and name != "A")

    @cached_property
    def _kinds(self) -> Mapping[str, str]:
        return {each.name or "": each.type for each in reversed(self.template_parameters)}

    def compared_with(self, name: str, code: str) -> str:
        """`mode::read` for the `read` that a template parameter of that enum is compared with."""
        type_, enumerator = self._kinds.get(name, "auto"), code.rpartition("::")[2]
        is_enum = type_ not in {"auto", "typename", "class"} and enumerator not in self.values
        is_named = re.fullmatch(r"[\w:]+", code) and enumerator in self.glossary.enumerators
        return f"{type_}::{enumerator}" if is_enum and is_named else code

    def is_element(self, name: str) -> bool:
        """Whether a parameter is a `vec` or an `marray` of this type."""
        pattern = rf"\b(?:vec|marray)<{re.escape(name)},"
        return any(re.search(pattern, expression) for _, expression in self.objects)

    def object_of(self, class_name: str) -> str | None:
        """The one parameter of this class or, if there is none, `*this` if that is one."""
        found = [name for name, type_ in self.parameters if type_ == class_name]
        found += [THIS] * (self.owner == class_name)
        return found[0] if len(found) == 1 else None


def _class_of(type_: str) -> str:
    node = parse_type(type_)
    return node.referred.name.rpartition("::")[2] if node else ""
