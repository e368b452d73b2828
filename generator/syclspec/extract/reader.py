"""The steps from a file to a `Spec`."""

import re
import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path

from syclspec.asciidoc import Document, read_document
from syclspec.config import Config
from syclspec.cpp import format_signature
from syclspec.cpp.entities import Entity, Synopsis, TooDeepError
from syclspec.cpp.synopsis import MAX_NESTING, read_synopsis
from syclspec.errors import SyclspecError
from syclspec.extract import families, front_matter
from syclspec.extract.assembly import assemble
from syclspec.extract.bare_names import BareNames
from syclspec.extract.errata import Errata
from syclspec.extract.findings import Findings
from syclspec.extract.flow import flatten
from syclspec.extract.items import Item, Snippet
from syclspec.extract.markup_faults import report_markup_faults
from syclspec.extract.misspellings import report_misspelt_namespaces
from syclspec.extract.passages import Passage
from syclspec.extract.placement import Placer
from syclspec.extract.registry import Registry
from syclspec.extract.requirements import passages_of, read_clauses, requirements_of
from syclspec.extract.roles import is_replaced_text, role_from_code, role_from_text
from syclspec.extract.scopes import Scopes
from syclspec.extract.sections import Zone
from syclspec.extract.spec import Listing, Role, Spec, Version
from syclspec.extract.versions import apply_versions
from syclspec.model.declarations import UNSPECIFIED, Declaration, Kind
from syclspec.model.extensions import Example, Extension, Status
from syclspec.source import Sources, span_of

_LONE_NAME = re.compile(r"\s*(\w+::)+\w+;?\s*\Z")


def read_spec(
    path: Path, config: Config | None = None, sources: Sources | None = None, *, facts: bool = True
) -> Spec:
    """Read one spec. A file that cannot be read, or is no spec, is a `SyclspecError`.

    Without `facts`, reading is quicker and `Extension.facts` is empty.
    """
    config = config or Config()
    sources = sources or Sources()
    read = partial(
        read_document, path, root=config.root, attributes=config.attributes, sources=sources
    )
    document = read()
    macro, versions = front_matter.read_macro(document)
    name = front_matter.read_name(document, path, macro)
    errata = Errata(config.errata, name)
    if errata and document.problems:
        document = read(correct=partial(errata.corrected_markup, document.problems))
        macro, versions = front_matter.read_macro(document)
    stated_status, status_line = front_matter.read_status(document)
    folder_status = front_matter.folder_status(path)
    extension = Extension(
        name=name,
        file=document.file,
        status=folder_status or stated_status,
        feature_macro=macro,
        summary=front_matter.read_summary(document),
        dependencies=front_matter.read_dependencies(document, name),
    )
    interface = _Interface(document, extension, errata)
    extension, listings, passages = interface.read(versions)
    if facts:
        from syclspec.extract.facts import read_facts  # `lint` starts without it

        extension = replace(extension, facts=read_facts(extension, passages, interface.items))
    return Spec(
        document=document,
        extension=extension,
        style="khronos" if extension.vendor == "khr" else "oneapi",
        stated_status=stated_status,
        status_line=status_line,
        folder_status=folder_status,
        versions=versions,
        listings=listings,
        passages=passages,
    )


class _Interface:
    """Adds to an extension what its code, tables and clauses say."""

    def __init__(self, document: Document, extension: Extension, errata: Errata) -> None:
        self.document = document
        self.extension = extension
        self.items: list[Item] = flatten(document)
        self.snippets = [item for item in self.items if isinstance(item, Snippet)]
        self.roles: dict[Snippet, Role] = {}
        self.registry = Registry()
        self.errata = errata
        self.findings = Findings(document, extension.name)
        unstable = extension.status in {Status.EXPERIMENTAL, Status.PROPOSED}
        suffix = "::experimental" if unstable and extension.vendor != "khr" else ""
        self.scopes = Scopes(self.items, self.registry, extension.namespace + suffix)

    def read(
        self, versions: tuple[Version, ...]
    ) -> tuple[Extension, tuple[Listing, ...], tuple[Passage, ...]]:
        hidden = self._read_code()
        self._read_names()
        apply_versions(self.items, self.registry, versions)
        clauses = read_clauses(self.items, self.roles, self.registry, self.findings)
        report_markup_faults(self.document, self.items, self.roles, self.findings)
        self._report_stale_errata()
        declarations = assemble(
            self.extension.name, self.registry, hidden, lambda record: record.described
        )
        listings = tuple(
            Listing(
                role=self.roles[snippet],
                lines=snippet.lines,
                declarations=tuple(
                    declarations[mention.record].id
                    for mention in self.registry.mentions.get(snippet, ())
                    if mention.record in declarations
                ),
            )
            for snippet in self.snippets
        )
        passages = [
            passage
            for record, declaration in declarations.items()
            for passage in passages_of(declaration, clauses.get(record, []))
        ]
        extension = replace(
            self.extension,
            declarations=tuple(declarations.values()),
            requirements=requirements_of(passages),
            examples=tuple(
                Example(code=textwrap.dedent(snippet.code), file=snippet.file, line=snippet.line)
                for snippet in self.snippets
                if self.roles[snippet] == "example"
            ),
            findings=self.findings.all(),
        )
        return extension, listings, tuple(passages)

    def _read_code(self) -> dict[str, str]:
        """Enter every synopsis, and give what to write for each exposition-only type."""
        parsed: dict[Snippet, Synopsis] = {}
        old_text: list[Entity] = []
        for snippet in self.snippets:
            snippet.lines = self.errata.corrected(snippet.lines)
            if role := role_from_text(snippet):
                self.roles[snippet] = role
                is_old = snippet.place.zone is Zone.NORMATIVE and is_replaced_text(snippet)
                old_text = self._parse(snippet).entities if is_old else []
            else:
                report_misspelt_namespaces(snippet, self.findings)
                parsed[snippet] = synopsis = self._parse(snippet)
                synopsis.entities = _added(old_text, synopsis.entities)
                old_text = []
        scoped = [
            each for synopsis in parsed.values() for each in synopsis.entities if each.namespace
        ]
        declared = {inner.declaration.name for entity in scoped for inner in entity.walk()}
        placeholders = families.class_placeholders(scoped)
        placer = Placer(self.registry, self.scopes, self.errata, self.findings)
        bare: list[tuple[Snippet, Entity]] = []
        for snippet, synopsis in parsed.items():
            self.roles[snippet] = role_from_code(snippet, synopsis, declared)
            if self.roles[snippet] == "synopsis":
                entities = self._entities(snippet, synopsis, placeholders)
                bare += [(snippet, entity) for entity in placer.place_scoped(snippet, entities)]
        placer.place_bare(bare)
        types = {Kind.CLASS, Kind.ALIAS, Kind.ENUM}
        return {
            name: _meaning(entity.declaration)
            for name, entity in placer.hidden.items()
            if entity.declaration.kind in types
        }

    def _parse(self, snippet: Snippet) -> Synopsis:
        macro = self.extension.feature_macro
        try:
            return read_synopsis(snippet.code, macro.name if macro else None)
        except TooDeepError as error:
            line = snippet.lines[error.line]
            cause = f"Brackets are nested deeper than the limit of {MAX_NESTING}."
            raise SyclspecError(cause, "Look for unclosed ones.", line.file, line.number) from None

    def _entities(
        self, snippet: Snippet, synopsis: Synopsis, placeholders: set[str]
    ) -> list[Entity]:
        for fault in synopsis.faults:
            self.findings.fault(snippet.lines, fault)
        for token in synopsis.statements:
            line = snippet.lines[token.line]
            if token.text not in {"using", "namespace", "static_assert"}:
                message = "This statement is in a synopsis, and declares nothing."
                remedy = "Correct it, or move it to an example."
                self.findings.unread(
                    span_of([line.after(token.column)]), line.text.strip(), message, remedy
                )
        description = [prose.text for prose in (*snippet.following, *snippet.lead[:1])]
        entities = families.expand_operators(synopsis.entities, description)
        macro = self.extension.feature_macro
        return [
            entity
            for entity in families.expand_classes(entities, placeholders)
            if not (macro and entity.declaration.name == macro.name)
        ]

    def _read_names(self) -> None:
        named = BareNames(
            self.registry, self.scopes, self.errata, self.findings, self.extension.name
        )
        for snippet in self.snippets:
            if snippet.place.zone is Zone.NORMATIVE and _LONE_NAME.match(snippet.code):
                named.lone_name(snippet)
                if snippet in self.registry.mentions:
                    self.roles[snippet] = "synopsis"
        named.read(self.items)

    def _report_stale_errata(self) -> None:
        for erratum in self.errata.stale():
            subject = " ".join((erratum.name or erratum.replace or "").split())
            message = f"The erratum for `{subject}` no longer corrects anything in this spec."
            self.findings.add(
                "erratum-stale",
                self.findings.span_on_line(
                    self.extension.file, self.document.line, self.extension.name
                ),
                subject,
                message,
                "Remove it from the configuration, or bring it up to date.",
            )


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
