"""A spec while it is being read, in whichever style."""

import textwrap
from dataclasses import replace

from syclspec.asciidoc import Document
from syclspec.cpp.entities import Synopsis, TooDeepError
from syclspec.cpp.synopsis import MAX_NESTING, read_synopsis
from syclspec.errors import SyclspecError
from syclspec.extract.assembly import assemble
from syclspec.extract.errata import Errata
from syclspec.extract.findings import Findings
from syclspec.extract.items import Item, Snippet
from syclspec.extract.markup_faults import report_markup_faults
from syclspec.extract.passages import Passage
from syclspec.extract.registry import Registry
from syclspec.extract.requirements import passages_of, read_clauses, requirements_of
from syclspec.extract.spec import Listing, Role
from syclspec.model.extensions import Example, Extension
from syclspec.source import span_of


class Draft:
    """A style fills in `roles`, `registry` and `hidden`; `finish` does the rest."""

    def __init__(
        self, document: Document, items: list[Item], extension: Extension, errata: Errata
    ) -> None:
        self.document = document
        self.items = items
        self.extension = extension
        self.errata = errata
        self.snippets = [item for item in items if isinstance(item, Snippet)]
        self.findings = Findings(document, extension.name)
        self.roles: dict[Snippet, Role] = {}
        self.registry = Registry()
        self.hidden: dict[str, str] = {}  # what to write for each exposition-only type
        for snippet in self.snippets:
            snippet.lines = errata.corrected(snippet.lines)

    def parse(self, snippet: Snippet) -> Synopsis:
        macro = self.extension.feature_macro
        try:
            return read_synopsis(snippet.code, macro.name if macro else None)
        except TooDeepError as error:
            line = snippet.lines[error.line]
            cause = f"Brackets are nested deeper than the limit of {MAX_NESTING}."
            raise SyclspecError(cause, "Look for unclosed ones.", line.file, line.number) from None

    def report_faults(self, snippet: Snippet, synopsis: Synopsis) -> None:
        for fault in synopsis.faults:
            self.findings.fault(snippet.lines, fault)
        for token in synopsis.statements:
            line = snippet.lines[token.line]
            if token.text not in {"using", "namespace", "static_assert"}:
                message = "This statement is in a synopsis, and declares nothing."
                remedy = "Correct it, or move it to an example."
                span = span_of([line.after(token.column)])
                self.findings.unread(span, line.text.strip(), message, remedy)

    def finish(self) -> tuple[Extension, tuple[Listing, ...], tuple[Passage, ...]]:
        clauses = read_clauses(self.items, self.roles, self.registry, self.findings)
        report_markup_faults(self.document, self.items, self.roles, self.findings)
        self._report_stale_errata()
        declarations = assemble(self.extension.name, self.registry, self.hidden)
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
            facts=tuple(
                replace(fact, declaration=declaration.id)
                for record, declaration in declarations.items()
                for fact in record.facts
            ),
            examples=tuple(
                Example(code=textwrap.dedent(snippet.code), file=snippet.file, line=snippet.line)
                for snippet in self.snippets
                if self.roles[snippet] == "example"
            ),
            findings=self.findings.all(),
        )
        return extension, listings, tuple(passages)

    def _report_stale_errata(self) -> None:
        for erratum in self.errata.stale():
            subject = " ".join((erratum.name or erratum.replace or "").split())
            message = f"The erratum for `{subject}` no longer corrects anything in this spec."
            remedy = "Remove it from the configuration, or bring it up to date."
            document = self.document
            span = self.findings.span_on_line(document.file, document.line, self.extension.name)
            self.findings.add("erratum-stale", span, subject, message, remedy)
