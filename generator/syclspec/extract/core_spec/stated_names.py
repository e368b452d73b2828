"""Types, macros and descriptions that the core specification gives with no declaration in C++."""

import re
from dataclasses import replace
from itertools import pairwise

from syclspec.core import PLAIN_CORE_CLASSES, queried_class
from syclspec.cpp import identifiers, respell, substitute
from syclspec.cpp.synopsis import read_synopsis
from syclspec.extract.core_spec.chapters import backend_of
from syclspec.extract.core_spec.placement import CorePlacer
from syclspec.extract.draft import Draft
from syclspec.extract.items import Item, Name, NameRow, Prose
from syclspec.extract.locations import declared_in_words
from syclspec.extract.registry import Appearance, Record
from syclspec.extract.sections import Zone
from syclspec.model.declarations import UNSPECIFIED, Kind

_ALIAS_PATTERN = re.compile(r"`using (\w*)<type><elems> = (\w+)<<storage-type>, <elems>>`")
_ALIAS_OF = re.compile(r"[Aa]n alias to `([^`]+)`")
_MACRO = re.compile(r"`(SYCL_[A-Z_]+)` (?:is|substitutes) ")
# What SYCL takes from C++20, which the specification only names.
_LATER_CPP = {
    "span": "template <typename T, size_t Extent = dynamic_extent> using span = /* unspecified */;",
    "dynamic_extent": "constexpr size_t dynamic_extent;",
    "bit_cast": "template <typename To, typename From> To bit_cast(const From& from) noexcept;",
}
_MAY_BE_ABSENT = re.compile(r"\b(if|optional|otherwise)\b", re.IGNORECASE)


def read(draft: Draft, placer: CorePlacer) -> None:
    for item, following in pairwise(draft.items):
        if item.place.zone is not Zone.NORMATIVE:
            continue
        text = following.text if isinstance(following, Prose) else ""
        if isinstance(item, NameRow):
            for name in item.names:
                records = _named(draft, placer, item, name) or _new_type(draft, item, name, text)
                draft.registry.mentions[item] += map(Appearance, records)
        elif isinstance(item, Prose) and (pattern := _ALIAS_PATTERN.fullmatch(item.text)):
            _aliases(draft, item, pattern[1], pattern[2], text)
        elif isinstance(item, Prose) and "pre-adopted" in item.text:
            _pre_adopted(draft, item)
        elif isinstance(item, Prose) and "macros" in item.place.heading:
            _macro(draft, item)


def qualify_results(draft: Draft) -> None:
    """`info::device::platform` returns the class `platform`, though C++ would find itself."""
    for record in draft.registry.records:
        declaration = record.declaration
        if declaration.scope.startswith("sycl::info::") and declaration.type:
            names = PLAIN_CORE_CLASSES.intersection(identifiers(declaration.type))
            result = substitute(declaration.type, {name: f"sycl::{name}" for name in names})
            record.declaration = replace(declaration, type=result)


def _named(draft: Draft, placer: CorePlacer, row: NameRow, name: Name) -> list[Record]:
    """What a row describes: a qualified name, or one that is declared in or near its section."""
    last = name.text.rpartition("::")[2]
    records = [
        record
        for record in draft.registry.named(last, row.position)
        if f"::{record.declaration.qualified_name}".endswith(f"::{name.text}")
        and record.declaration.kind not in {Kind.CONSTRUCTOR, Kind.DEDUCTION_GUIDE}
    ]
    if "::" not in name.text:
        near = placer.classes_near(row)
        records = (
            [r for r in records if r.parent in near]
            or [r for r in records if r.item.place is row.place]
            or records[: len(records) == 1]
        )
    for record in records if row.type and not backend_of(row.place) else ():
        if queried_class(record.declaration.scope) and not record.members:
            record.declaration = replace(record.declaration, type=respell(row.type or ""))
    return [] if backend_of(row.place) else records


def _new_type(draft: Draft, row: NameRow, name: Name, description: str) -> list[Record]:
    heading = row.column_heading.lower()
    if heading == "property" and name.text.startswith("property::"):
        scope, _, last = f"sycl::{name.text}".rpartition("::")
        return [_add(draft, row, scope, last, Kind.CLASS, None)]
    if not heading.startswith(("scalar data type", "allocator")):
        return []
    scope = f"sycl::{backend}" if (backend := backend_of(row.place)) else "sycl"
    meaning = _ALIAS_OF.match(description)
    record = _add(draft, row, scope, name.text, Kind.ALIAS, meaning[1] if meaning else UNSPECIFIED)
    for entity in read_synopsis(f"{name.template} struct s;").entities:
        parameters = entity.declaration.template_parameters
        record.declaration = replace(record.declaration, template_parameters=parameters)
    return [record]


def _aliases(draft: Draft, item: Prose, prefix: str, template: str, explanation: str) -> None:
    """The explanation lists the sizes, then each name, with its type after it if that differs."""
    words = [each for each in re.findall(r"`([^`]+)`", explanation) if each[0] != "<"]
    sizes = [each for each in words if each.isdecimal()]
    types: dict[str, str] = {}
    for word in (each for each in words if not each.isdecimal()):
        if re.search(r"\d_t$", word) and types:
            types[[*types][-1]] = word
        elif word.isalpha():
            types[word] = word
    for name, element in types.items():
        for size in sizes:
            meaning = f"{template}<{element}, {size}>"
            _add(draft, item, "sycl", f"{prefix}{name}{size}", Kind.ALIAS, meaning)


def _pre_adopted(draft: Draft, item: Prose) -> None:
    for name in re.findall(r"`std::(\w+)`", item.text):
        if name in _LATER_CPP and not draft.registry.find(f"sycl::{name}"):
            declared = read_synopsis(_LATER_CPP[name]).entities[0].declaration
            record = _add(draft, item, "sycl", name, declared.kind, declared.type)
            record.declaration = replace(
                record.declaration,
                template_parameters=declared.template_parameters,
                parameters=declared.parameters,
                qualifiers=declared.qualifiers,
            )


def _macro(draft: Draft, item: Prose) -> None:
    match = _MACRO.match(item.text)
    if match and item.form == "item" and not draft.registry.find(match[1]):
        record = _add(draft, item, "", match[1], Kind.MACRO, None)
        if _MAY_BE_ABSENT.search(item.text):
            record.declaration = replace(record.declaration, availability="optional")


def _add(draft: Draft, item: Item, scope: str, name: str, kind: Kind, type_: str | None) -> Record:
    span = draft.findings.span_on_line(item.file, item.line, name)
    declaration = replace(declared_in_words(item, scope, name, kind, span), type=type_)
    return draft.registry.add(declaration, item)
