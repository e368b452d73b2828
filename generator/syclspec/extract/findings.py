"""What could not be read or placed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from syclspec.asciidoc import Document
from syclspec.cpp.entities import CodeFault
from syclspec.model.findings import Edit, Finding, Severity
from syclspec.model.spans import Span
from syclspec.source import Line, span_of

_ALWAYS_ERRORS = {
    "block-unclosed",
    "conditional-unbalanced",
    "cpp-invalid",
    "include-broken",
    "table-unclosed",
}
_MAX_EXCERPT = 400


class Findings:
    def __init__(self, document: Document, extension: str) -> None:
        self._document = document
        self._extension = extension
        self._found: dict[tuple[str, str, int, str], Finding] = {}

    def all(self) -> tuple[Finding, ...]:
        """In the order of the text. A repeated id is numbered."""
        seen: Counter[str] = Counter()
        findings = []
        for finding in sorted(self._found.values(), key=lambda f: (f.file, f.line, f.column)):
            seen[finding.id] += 1
            suffix = f"#{seen[finding.id]}" if seen[finding.id] > 1 else ""
            findings.append(replace(finding, id=finding.id + suffix))
        return tuple(findings)

    def add(
        self,
        rule: str,
        span: Span,
        subject: str,
        message: str,
        remedy: str,
        *,
        loses_api: bool = False,
        fix: Edit | None = None,
    ) -> None:
        source = self._document.sources.get(span.file, ())
        excerpt = source[span.line - 1].rstrip() if 0 < span.line <= len(source) else ""
        end_of_first = span.end_column if span.end_line == span.line else len(excerpt) + 1
        self._found[rule, span.file, span.line, subject] = Finding(
            id="/".join(filter(None, (self._extension, rule, " ".join(subject.split())))),
            rule=rule,
            severity=Severity.ERROR if loses_api or rule in _ALWAYS_ERRORS else Severity.WARNING,
            file=span.file,
            line=span.line,
            column=span.column,
            length=max(end_of_first - span.column, 1),
            end_line=span.end_line,
            end_column=span.end_column,
            message=message,
            remedy=remedy,
            subject=subject,
            excerpt=excerpt[:_MAX_EXCERPT],
            fix=fix,
            loses_api=loses_api,
        )

    def fault(self, lines: Sequence[Line], fault: CodeFault) -> None:
        rule = "cpp-invalid" if fault.certain else "cpp-unread"
        span = span_in(lines, fault.start, fault.end)
        self.add(rule, span, fault.subject, fault.message, fault.remedy, loses_api=fault.lost)

    def unread(self, span: Span, subject: str, message: str, remedy: str) -> None:
        self.add("cpp-unread", span, subject, message, remedy, loses_api=True)

    def scope_assumed(self, span: Span, name: str, scope: str) -> None:
        message = f"The spec does not say where `{name}` is declared; `{scope}` is assumed."
        remedy = "Show its namespace or class in a synopsis, or give its scope in an erratum."
        self.add("scope-assumed", span, name, message, remedy)

    def span_on_line(self, file: str, number: int, text: str) -> Span:
        """The place of a word of prose, or of its whole line if markup has changed the word."""
        line = Line(self._document.sources[file][number - 1].rstrip(), file, number)
        index = line.text.lower().find(text.lower())
        return span_of([line.after(index)._replace(text=text) if index >= 0 else line])


def span_in(lines: Sequence[Line], start: tuple[int, int], end: tuple[int, int]) -> Span:
    """The place in the file of a run of code, given as indices into its lines."""
    *before, last = lines[start[0] : end[0] + 1]
    first, *rest = (*before, last._replace(text=last.text[: end[1]]))
    return span_of([first.after(start[1]), *rest])
