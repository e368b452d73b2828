"""What could not be read or placed."""

from syclspec.asciidoc import Document, Line
from syclspec.cpp.entities import Fault
from syclspec.model.findings import Finding, Severity


class Findings:
    def __init__(self, document: Document, extension: str) -> None:
        self._document = document
        self._extension = extension
        self._found: dict[tuple[str, str, int, str], Finding] = {}

    def all(self) -> tuple[Finding, ...]:
        return tuple(sorted(self._found.values(), key=lambda f: (f.file, f.line, f.column)))

    def add(self, rule: str, at: Line, subject: str, message: str, remedy: str) -> None:
        source = self._document.sources.get(at.file, ())
        excerpt = source[at.number - 1] if 0 < at.number <= len(source) else ""
        found = excerpt.find(subject, at.column - 1) if subject else -1
        self._found[rule, at.file, at.number, subject] = Finding(
            id=f"{self._extension}/{rule}/{subject}",
            rule=rule,
            severity=Severity.ERROR if rule == "cpp-invalid" else Severity.WARNING,
            file=at.file,
            line=at.number,
            column=found + 1 if found >= 0 else at.column,
            length=len(subject) if found >= 0 else 1,
            message=message,
            remedy=remedy,
            subject=subject,
            excerpt=excerpt,
        )

    def fault(self, lines: tuple[Line, ...], fault: Fault) -> None:
        line = lines[fault.at.line]
        start = line.text.rfind(fault.subject, 0, fault.at.column + len(fault.subject))
        at = line.after(start if start >= 0 else fault.at.column)
        rule = "cpp-invalid" if fault.certain else "cpp-unread"
        self.add(rule, at, fault.subject, fault.message, fault.remedy)

    def unread(self, at: Line, subject: str, message: str, remedy: str) -> None:
        self.add("cpp-unread", at, subject, message, remedy)

    def scope_assumed(self, at: Line, name: str, scope: str) -> None:
        message = f"The spec does not say where `{name}` is declared; `{scope}` is assumed."
        remedy = "Show its namespace or class in a synopsis, or give its scope in an erratum."
        self.add("scope-assumed", at, name, message, remedy)
