"""What the code, tables and sentences of an extension's spec declare."""

import re

from syclspec.cpp import format_signature
from syclspec.cpp.entities import Entity, Synopsis
from syclspec.extract import families
from syclspec.extract.bare_names import BareNames
from syclspec.extract.draft import Draft
from syclspec.extract.items import Snippet
from syclspec.extract.misspellings import report_misspelt_namespaces, report_unopened_namespaces
from syclspec.extract.placement import Placer
from syclspec.extract.roles import is_replaced_text, role_from_code, role_from_text
from syclspec.extract.scopes import Scopes
from syclspec.extract.sections import Zone
from syclspec.model.declarations import UNSPECIFIED, Declaration, Kind
from syclspec.model.extensions import Status

_LONE_NAME = re.compile(r"\s*(\w+::)+\w+;?\s*\Z")


def read_extension_api(draft: Draft) -> None:
    extension = draft.extension
    unstable = extension.status in {Status.EXPERIMENTAL, Status.PROPOSED}
    suffix = "::experimental" if unstable and extension.vendor != "khr" else ""
    scopes = Scopes(draft.items, draft.registry, extension.namespace + suffix)
    _read_code(draft, scopes)
    _read_names(draft, scopes)


def _read_code(draft: Draft, scopes: Scopes) -> None:
    parsed = _parsed(draft)
    scoped = [each for synopsis in parsed.values() for each in synopsis.entities if each.namespace]
    declared = {inner.declaration.name for entity in scoped for inner in entity.walk()}
    placeholders = families.class_placeholders(scoped)
    placer = Placer(draft.registry, scopes, draft.errata, draft.findings)
    macro = draft.extension.feature_macro
    bare: list[tuple[Snippet, Entity]] = []
    for snippet, synopsis in parsed.items():
        draft.roles[snippet] = role_from_code(snippet, synopsis, declared)
        if draft.roles[snippet] == "synopsis":
            draft.report_faults(snippet, synopsis)
            entities = [
                entity
                for entity in families.expand_operators(synopsis.entities, snippet)
                if not (macro and entity.declaration.name == macro.name)
            ]
            entities = families.expand_classes(entities, placeholders)
            bare += [(snippet, entity) for entity in placer.place_scoped(snippet, entities)]
        elif snippet.place.zone is Zone.NORMATIVE and not synopsis.statements:
            # What a comment or `#if` hides may be all that would have made a synopsis of the code.
            for fault in (each for each in synopsis.faults if each.subject.startswith(("/*", "#"))):
                draft.findings.fault(snippet.lines, fault)
    placer.place_bare(bare)
    synopses = (snippet for snippet in parsed if draft.roles[snippet] == "synopsis")
    report_unopened_namespaces(synopses, draft.registry, draft.findings)
    for name, entity in placer.hidden.items():
        if entity.declaration.kind in {Kind.CLASS, Kind.ALIAS, Kind.ENUM}:
            draft.hidden[name] = _meaning(entity.declaration)


def _parsed(draft: Draft) -> dict[Snippet, Synopsis]:
    """The code whose role the text around it does not settle."""
    parsed: dict[Snippet, Synopsis] = {}
    old_text: list[Entity] = []
    for snippet in draft.snippets:
        if role := role_from_text(snippet):
            draft.roles[snippet] = role
            is_old = snippet.place.zone is Zone.NORMATIVE and is_replaced_text(snippet)
            old_text = draft.parse(snippet).entities if is_old else []
        else:
            report_misspelt_namespaces(snippet, draft.findings)
            parsed[snippet] = synopsis = draft.parse(snippet)
            synopsis.entities = _added(old_text, synopsis.entities)
            old_text = []
    return parsed


def _read_names(draft: Draft, scopes: Scopes) -> None:
    names = BareNames(draft.registry, scopes, draft.errata, draft.findings, draft.extension.name)
    for snippet in draft.snippets:
        if snippet.place.zone is Zone.NORMATIVE and _LONE_NAME.match(snippet.code):
            names.lone_name(snippet)
            if snippet in draft.registry.mentions:
                draft.roles[snippet] = "synopsis"
    names.read(draft.items)


def _meaning(hidden: Declaration) -> str:
    is_plain_alias = hidden.kind is Kind.ALIAS and hidden.template_parameters is None
    return hidden.type if is_plain_alias and hidden.type else UNSPECIFIED


def _added(old: list[Entity], new: list[Entity]) -> list[Entity]:
    """What the second half of "change from ... to ..." has that the first has not."""
    if not old:
        return new
    before = {format_signature(entity.declaration): entity for entity in old}
    added = []
    for entity in new:
        same = before.get(format_signature(entity.declaration))
        if same:
            entity.members = _added(same.members, entity.members)
        if not same or entity.members:
            added.append(entity)
    return added
