"""What the core specification declares."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

from syclspec.asciidoc import Document
from syclspec.cpp import CLASSES
from syclspec.cpp.entities import CodeFault, Entity, Synopsis
from syclspec.extract import families
from syclspec.extract.core_spec import availability, generic_types, placeholders, stated_names
from syclspec.extract.core_spec.chapters import Outline, backend_of, is_reference
from syclspec.extract.core_spec.placement import CorePlacer
from syclspec.extract.draft import Draft
from syclspec.extract.errata import Errata
from syclspec.extract.flow import flatten
from syclspec.extract.items import Prose, Snippet
from syclspec.extract.misspellings import report_misspelt_namespaces
from syclspec.extract.roles import is_cpp, role_from_code
from syclspec.extract.scopes import absolute
from syclspec.extract.sections import Place, Zone
from syclspec.extract.spec import Role
from syclspec.model.declarations import UNSPECIFIED, Kind
from syclspec.model.extensions import Extension

_OPEN_TYPE = re.compile(r"\b__\w+__\b|\bRET\b")
_NAMESPACE = re.compile(
    r"`(sycl[\w:]*)` namespace|(?:namespace|functions are defined in) `(sycl[\w:]*)`"
)
_EACH_CLASS = re.compile(r"following [^.:]*classes:? ((?:`\w+`(?:,? and |, )?)+)")


def read_core_api(document: Document, extension: Extension, errata: Errata) -> Draft:
    # The appendices' faults are those of their own extensions.
    own = (each for each in document.problems if "/sycl_khr_" not in f"/{each.line.file}")
    document = replace(document, problems=tuple(own))
    draft = Draft(document, flatten(document, Outline()), extension, errata)
    _CoreReader(draft).read()
    return draft


class _CoreReader:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._placer = CorePlacer(draft)
        self._name_lists: dict[str, str] = {}
        self._text: dict[Place, list[Prose]] = defaultdict(list)
        for item in draft.items:
            if isinstance(item, Prose) and item.table is None:
                self._text[item.place].append(item)
        self._generic_types = generic_types.GenericTypes(draft.items)

    def read(self) -> None:
        """Classes first, so that a description finds its declaration wherever that is."""
        draft, placer = self._draft, self._placer
        common, bare = [], []
        for snippet in draft.snippets:
            for entity in self._entities(snippet):
                kind, name = entity.declaration.kind, entity.declaration.name
                scope = "::".join(absolute(entity.namespace)) or self._namespace(snippet)
                if kind in CLASSES and len(name) == 1:
                    common.append((snippet, entity))
                elif kind in CLASSES and backend_of(snippet.place) and not entity.namespace:
                    continue  # in the backend's own kernel language
                elif entity.members or (entity.namespace and not entity.qualifier):
                    placer.enter(snippet, entity, draft.errata.scope_of(name, entity) or scope)
                else:
                    own = f"sycl::{backend_of(snippet.place)}"
                    scope = own if draft.registry.find(f"{own}::{name}") else scope
                    bare.append((snippet, entity, scope))
        for snippet, entity in common:
            placer.enter_common(snippet, entity, self._classes_meant(snippet.place))
        stated_names.read(draft, placer)
        others = [each for each in bare if not placer.join_member(*each[:2])]
        for snippet, entity, scope in others:
            placer.place_bare(snippet, entity, scope)
        stated_names.qualify_results(draft)
        availability.mark(draft)
        generic_types.spell_out_terms(draft.items)

    def _entities(self, snippet: Snippet) -> list[Entity]:
        draft = self._draft
        role = self._role_by_place(snippet)
        snippet.lines = self._generic_types.with_sizes(snippet.lines)
        synopsis = draft.parse(snippet) if role in (None, "synopsis") else Synopsis()
        draft.roles[snippet] = role = role or _role_by_code(snippet, synopsis)
        if role != "synopsis":
            return []
        report_misspelt_namespaces(snippet, draft.findings)
        if snippet.marked:
            synopsis.faults = [self._weighed(snippet, synopsis, each) for each in synopsis.faults]
        draft.report_faults(snippet, synopsis)
        draft.hidden |= dict.fromkeys(_OPEN_TYPE.findall(snippet.code), UNSPECIFIED)
        entities = synopsis.entities
        for entity in entities[:1]:
            if entity.hidden and f"`{entity.declaration.name}`" in snippet.place.heading:
                availability.make_optional(entity)
        placeholders.share_comments(entities)
        entities = families.expand_operators(entities, snippet)
        entities = placeholders.expand_names(entities, self._name_lists)
        for entity in (inner for outer in entities for inner in outer.walk()):
            placeholders.constrain_constructors(entity)
            if families.is_operator_family(entity):
                families.report_unlisted(snippet, entity, draft.findings)
                entity.hidden = True
        return [
            placeholders.as_specialization(each, snippet.place.heading)
            for entity in placeholders.expand_specializations(entities, self._text[snippet.place])
            for each in self._generic_types.expand(entity)
        ]

    def _weighed(self, snippet: Snippet, synopsis: Synopsis, fault: CodeFault) -> CodeFault:
        """A slip in a description loses nothing if it only names what is declared anyway."""
        called = re.search(r"(operator\W+?|\w+)\((?!\)\()", snippet.code)
        members = (each for owner in self._placer.classes_near(snippet) for each in owner.members)
        is_listed = called and any(each.declaration.name == called[1] for each in members)
        declared = {each.declaration.name for each in synopsis.entities}
        is_repeated = fault.subject.rpartition("::")[2] in declared
        says_nothing = fault.subject.endswith("=")
        return replace(fault, lost=False) if is_listed or is_repeated or says_nothing else fault

    def _role_by_place(self, snippet: Snippet) -> Role | None:
        folders = PurePosixPath(snippet.file).parts[-4:-1]
        zone = snippet.place.zone
        if zone is Zone.INFORMATIVE:
            return "other"
        if "headers" in folders and snippet.file.endswith(".h"):
            return "synopsis"
        if zone is Zone.EXAMPLES or snippet.file.endswith(".cpp"):
            return "example"
        if self._is_exposition(snippet):
            snippet.marked = True  # so that its clauses are left out with it
            return "other"
        if not is_reference(snippet.place) or not is_cpp(snippet):
            return "other"
        return None

    def _is_exposition(self, snippet: Snippet) -> bool:
        """Whether this describes the members of classes such as `__name__`."""
        classes = self._placer.classes_near(snippet)
        shown = (self._text[place][:1] for place in snippet.place.outwards()[:2])
        return not classes and any(
            re.match(r"The `__\w+__`", prose.text) for first in shown for prose in first
        )

    def _namespace(self, snippet: Snippet) -> str:
        """The one named above its table or in the section's first paragraph, else `sycl`."""
        above = snippet.lead[:1] if snippet.table is not None else ()
        for prose in (*above, *self._text[snippet.place][:1]):
            if match := _NAMESPACE.search(prose.text):
                return match[1] or match[2]
        return "sycl"

    def _classes_meant(self, place: Place) -> list[str]:
        """From a sentence such as "Each of the following classes: `a`, `b` and `c`"."""
        for prose in (prose for outer in place.outwards()[:2] for prose in self._text[outer]):
            if match := _EACH_CLASS.search(prose.text):
                return re.findall(r"`(\w+)`", match[1])
        return []


def _role_by_code(snippet: Snippet, synopsis: Synopsis) -> Role:
    entities = synopsis.entities
    if snippet.inline or re.search(r"attribute$|operand", snippet.column_heading):
        return "other"
    if snippet.marked and (snippet.title or snippet.table is not None):
        only_objects = all(each.declaration.kind is Kind.VARIABLE for each in entities)
        return "other" if synopsis.statements and only_objects else "synopsis"
    if any(each.declaration.template_parameters == () and not each.namespace for each in entities):
        return "example"  # an application's specialisation
    unmarked = replace(snippet, marked=False)
    role = role_from_code(unmarked, synopsis, ())
    is_numbered = any(each.callouts for each in entities)
    return "synopsis" if is_numbered and not synopsis.statements else role
