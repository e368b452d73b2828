"""Records to the model: SYCL's own kinds, the spec's order, and ids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from syclspec.core import CORE_MEMBERS, has_vendor_prefix, queried_class
from syclspec.cpp import (
    CLASSES,
    FUNCTIONS,
    canonical_parameter,
    format_signature,
    identifiers,
    is_conversion,
    short_parameter,
    short_type,
    substitute,
    template_renames,
    with_names_replaced,
)
from syclspec.extract.registry import Record, Registry
from syclspec.model.declarations import UNSPECIFIED, Declaration, Kind, Qualifier
from syclspec.model.extensions import CORE

_SUFFIXES = (Qualifier.CONST, Qualifier.VOLATILE, Qualifier.LVALUE, Qualifier.RVALUE)


def assemble(
    extension: str, registry: Registry, hidden: dict[str, str]
) -> dict[Record, Declaration]:
    """Each finished declaration, in the spec's order, with a class before its members."""
    _adopt_orphans(registry)
    prefixed = {r.item for r in registry.records if has_vendor_prefix(r.declaration.name)}
    outer = [
        record
        for record in registry.records
        if record.parent is None
        and not (record.item in prefixed and not record.described and _is_context(record, registry))
    ]
    records = list(_in_order(outer))
    meanings = {name: text for name, text in hidden.items() if name not in registry}
    unspecified = dict.fromkeys(meanings, UNSPECIFIED)
    meanings = {name: substitute(text, unspecified) for name, text in meanings.items()}
    keys = {r.declaration.type for r in records if r.declaration.name.endswith("_key")}
    for record in records:
        declaration = _with_sycl_kind(record, keys)
        if extension == CORE:
            declaration = replace(declaration, extends_core=False)
        since = max(declaration.since, record.parent.declaration.since if record.parent else 1)
        qualifiers = tuple(
            q for q in declaration.qualifiers if q is not Qualifier.INCOMPLETE or not record.members
        )
        if (since, qualifiers) != (declaration.since, declaration.qualifiers):
            declaration = replace(declaration, since=since, qualifiers=qualifiers)
        record.declaration = declaration
    ids = _ids(extension, records)

    def finished(
        declaration: Declaration, record: Record, *restatements: Declaration
    ) -> Declaration:
        if meanings:
            declaration = with_names_replaced(declaration, meanings)
        return replace(
            declaration,
            id=ids[record],
            kind=record.declaration.kind,
            since=record.declaration.since,
            parent=ids[record.parent] if record.parent else None,
            signature=format_signature(declaration),
            restatements=restatements,
        )

    return {
        record: finished(
            record.declaration, record, *(finished(each, record) for each in record.restatements)
        )
        for record in records
    }


def _adopt_orphans(registry: Registry) -> None:
    """Members whose class was found after them, in a table or a sentence."""
    for record in registry.records:
        declaration = record.declaration
        if record.parent is None and (parent := registry.find_type(declaration.scope)):
            is_method = (
                declaration.kind is Kind.FUNCTION and Qualifier.FRIEND not in declaration.qualifiers
            )
            kind = Kind.METHOD if is_method else declaration.kind
            record.declaration = replace(declaration, kind=kind, extends_core=False)
            record.parent = parent
            parent.members.append(record)


def _is_context(record: Record, registry: Registry) -> bool:
    """Whether this member of a core class is core SYCL's own, shown around the new ones."""
    declaration = record.declaration
    if declaration.name not in CORE_MEMBERS.get(declaration.scope, ()):
        return False
    types = " ".join([declaration.type or "", *(each.type for each in declaration.parameters)])
    return "ext::" not in types and not any(name in registry for name in identifiers(types))


def _in_order(records: list[Record]) -> Iterator[Record]:
    for record in sorted(records, key=lambda each: (each.position, each.declaration.line)):
        yield record
        yield from _in_order(record.members)


def _with_sycl_kind(record: Record, keys: set[str | None]) -> Declaration:
    declaration = record.declaration
    kind, scope = declaration.kind, declaration.scope
    if kind is Kind.ENUMERATOR and scope == "sycl::aspect":
        return replace(declaration, kind=Kind.ASPECT)
    is_tag = kind in CLASSES or (kind is Kind.ENUMERATOR and declaration.extends_core)
    if record.parent or not is_tag:
        return declaration
    result = [m.declaration.type for m in record.members if m.declaration.name == "return_type"]
    queried = queried_class(scope)
    if queried and (kind in CLASSES or queried.startswith("sycl::")):
        return replace(
            declaration,
            kind=Kind.INFO_DESCRIPTOR,
            type=result[0] if result else declaration.type,
            queried_class=queried
            if "::" in queried
            else f"{scope.split('::info::')[0]}::{queried}",
            extends_core=scope.startswith("sycl::info::"),
        )
    is_key = declaration.name.endswith("_key") or declaration.name in keys
    if kind in CLASSES and ("::property::" in f"{scope}::" or is_key):
        is_trait = declaration.name.startswith("is_")
        return declaration if is_trait else replace(declaration, kind=Kind.PROPERTY)
    return declaration


def _ids(extension: str, records: list[Record]) -> dict[Record, str]:
    """Where parameters do not tell overloads apart, template parameters or results are added."""
    paths: dict[Record, str] = {}
    for record in records:
        declaration = record.declaration
        scope = paths[record.parent] if record.parent else declaration.scope
        arguments = declaration.specialization
        name = declaration.name
        if is_conversion(declaration):
            name = f"operator {short_type(declaration.type or '', _renames(record))}"
        name = f"{scope}::{name}" if scope else name
        if arguments is not None:
            name += f"<{','.join(short_type(each, _renames(record)) for each in arguments)}>"
        paths[record] = name
    ids = {record: paths[record] + _parameters(record) for record in records}
    for detail in (_template_kinds, _result, _storage):
        for group in _clashes(ids):
            if len({detail(record) for record in group}) > 1:
                ids.update({record: ids[record] + detail(record) for record in group})
    for first, *others in _clashes(ids):
        for record in others:
            if _parameters(record, canonical_parameter) != _parameters(first, canonical_parameter):
                ids[record] = paths[record] + _parameters(record, canonical_parameter)
    seen: Counter[str] = Counter()
    for record, id_ in ids.items():
        seen[id_] += 1
        ids[record] = f"{extension}/{id_}" + (f"#{seen[id_]}" if seen[id_] > 1 else "")
    return ids


def _clashes(ids: dict[Record, str]) -> list[list[Record]]:
    groups = defaultdict(list)
    for record, id_ in ids.items():
        groups[id_].append(record)
    return [group for group in groups.values() if len(group) > 1]


def _renames(record: Record) -> dict[str, str]:
    return template_renames(
        record.declaration, record.parent.declaration if record.parent else None
    )


def _parameters(
    record: Record, spell: Callable[[str, dict[str, str]], str] = short_parameter
) -> str:
    declaration = record.declaration
    if declaration.kind not in FUNCTIONS:
        return ""
    renames = _renames(record)
    types = (spell(p.type, renames) + "..." * p.pack for p in declaration.parameters)
    return f"({','.join(types)})" + "".join(q for q in _SUFFIXES if q in declaration.qualifiers)


def _template_kinds(record: Record) -> str:
    parameters = record.declaration.template_parameters
    kinds = (
        (short_type(each.type, _renames(record)) or "typename") + "..." * each.pack
        for each in parameters or ()
    )
    return "" if parameters is None else f"<{','.join(kinds)}>"


def _result(record: Record) -> str:
    result = record.declaration.type
    return f"->{short_type(result, _renames(record))}" if result else ""


def _storage(record: Record) -> str:
    return "static" if Qualifier.STATIC in record.declaration.qualifiers else ""
