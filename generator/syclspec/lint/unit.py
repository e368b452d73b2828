"""One spec, with the views of it that rules share."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from syclspec.asciidoc import Code, Heading, Line, Node, Reference, Section, Text, project_root
from syclspec.config import Config
from syclspec.extract import Spec
from syclspec.lint.brackets import Stray, stray_brackets
from syclspec.lint.neighbours import Family, Library
from syclspec.lint.suppressions import Directive, directives
from syclspec.model import Declaration, Finding

WORD = re.compile(r"[A-Za-z_]\w*")
_MAX_GAP = 5_000  # between two spans of code on one line
# Sections that speak of what the extension is not, or no longer.
_ASIDE = re.compile(r"issues|history|future|considerations|alternative|implementation|questions")


class Span(NamedTuple):
    """Code within prose."""

    text: str
    file: str
    line: int
    column: int | None  # where it starts, unless markup within it hides that


class Unit:
    def __init__(self, spec: Spec, library: Library, config: Config) -> None:
        self.spec = spec
        self.extension = spec.extension
        self.document = spec.document
        self.path = Path(spec.extension.file)
        self.library = library
        self.config = config
        self.compiled: list[Finding] = []  # what the compiler said, under `--compile`

    @property
    def is_well_named(self) -> bool:
        """Whether the extension's name tells its vendor."""
        return bool(re.fullmatch(r"sycl_(ext_[a-z0-9]+|khr)_\w+", self.extension.name))

    @cached_property
    def folder(self) -> Path:
        """What links are relative to."""
        return self.path.resolve().parent

    @cached_property
    def root(self) -> Path:
        return project_root(self.path, self.config.root)

    @cached_property
    def family(self) -> Family:
        return self.library.family(self.path)

    @cached_property
    def nodes(self) -> list[Node]:
        return list(self.document.walk())

    @cached_property
    def headings(self) -> list[Section | Heading]:
        return [node for node in self.nodes if isinstance(node, Section | Heading)]

    @cached_property
    def texts(self) -> list[Text]:
        return [text for node in self.nodes for text in node.texts if text]

    @cached_property
    def code_lines(self) -> list[Line]:
        return [line for node in self.nodes if isinstance(node, Code) for line in node.lines]

    @cached_property
    def references(self) -> list[Reference]:
        return [reference for text in self.texts for reference in text.references]

    @cached_property
    def directives(self) -> list[Directive]:
        return directives(self.document)

    @cached_property
    def spans(self) -> list[Span]:
        """The code in the prose, outside lists of issues and the like."""
        return [
            span
            for text in self.texts
            if ("`" in text.raw or "#" in text.raw) and not self.is_aside(text.file, text.line)
            for span in _spans(text)
        ]

    @cached_property
    def source(self) -> str:
        return "\n".join("\n".join(lines) for lines in self.document.sources.values())

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of the files as they are written."""
        return frozenset(WORD.findall(self.source))

    @cached_property
    def code_words(self) -> frozenset[str]:
        """The words of the source blocks and of the declarations."""
        parts = [line.text for line in self.code_lines]
        for declaration in self.extension.declarations:
            parts += (each.signature for each in (declaration, *declaration.restatements))
            parts.append(declaration.qualified_name)
        return frozenset(WORD.findall("\n".join(parts)))

    @cached_property
    def private_words(self) -> frozenset[str]:
        """Words of code that the model leaves out: of private members, bodies and comments."""
        examples = {
            (line.file, line.number)
            for listing in self.spec.listings
            if listing.role == "example"
            for line in listing.lines
        }
        code = (line.text for line in self.code_lines if (line.file, line.number) not in examples)
        parameters = {
            parameter.name
            for declaration in self.extension.declarations
            for each in (declaration, *declaration.restatements)
            for parameter in each.parameters
        }
        return frozenset(WORD.findall("\n".join(code))) - parameters

    @cached_property
    def stray_brackets(self) -> list[Stray]:
        return list(
            stray_brackets([each for each in self.spec.listings if each.role == "synopsis"])
        )

    @cached_property
    def described(self) -> frozenset[str]:
        """The ids of the declarations that have a requirement."""
        return frozenset(requirement.declaration for requirement in self.extension.requirements)

    @cached_property
    def by_scope_name(self) -> dict[str, list[Declaration]]:
        """The declarations within each class, enum or namespace, by its unqualified name."""
        found = defaultdict(list)
        for declaration in self.extension.declarations:
            found[declaration.scope.rpartition("::")[2]].append(declaration)
        return dict(found)

    @cached_property
    def by_id(self) -> dict[str, Declaration]:
        return {declaration.id: declaration for declaration in self.extension.declarations}

    @cached_property
    def by_name(self) -> dict[str, list[Declaration]]:
        """The declarations of each unqualified name."""
        found = defaultdict(list)
        for declaration in self.extension.declarations:
            found[declaration.name].append(declaration)
        return dict(found)

    @cached_property
    def members(self) -> dict[str, list[Declaration]]:
        """By the id of their class or enum."""
        found = defaultdict(list)
        for declaration in self.extension.declarations:
            if declaration.parent:
                found[declaration.parent].append(declaration)
        return dict(found)

    def source_line(self, file: str, number: int) -> str:
        lines = self.document.sources.get(file, ())
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def section_at(self, file: str, number: int) -> str:
        """The heading above a line."""
        return self._outline_at(file, number)[1]

    def is_aside(self, file: str, number: int) -> bool:
        return self._outline_at(file, number)[2]

    def _outline_at(self, file: str, number: int) -> tuple[int, str, bool]:
        outline = self._outlines.get(file, [])
        index = bisect_right(outline, number, key=lambda entry: entry[0])
        return outline[index - 1] if index else (0, "", False)

    @cached_property
    def _outlines(self) -> dict[str, list[tuple[int, str, bool]]]:
        outlines = defaultdict(list)
        aside_level = None
        for section in self.headings:
            title = section.heading.plain
            if aside_level is None or section.level <= aside_level:
                aside_level = section.level if _ASIDE.search(title.lower()) else None
            outlines[section.file].append((section.line, title, aside_level is not None))
        return {file: sorted(outline) for file, outline in outlines.items()}


def _spans(text: Text) -> Iterator[Span]:
    pieces = "\n".join(line.text for line in text.plain_lines).split("`")
    index = searched = 0
    for before, code in zip(pieces[::2], pieces[1:-1:2], strict=False):
        if "\n" in before:
            index, searched = index + before.count("\n"), 0
        line = text.lines[index]
        start = _written_at(line.text, code.partition("\n")[0], searched)
        column = line.column + start if start else None
        yield Span(" ".join(code.split()), line.file, line.number, column)
        searched = start + len(code) if start else searched
        if "\n" in code:
            index, searched = index + code.count("\n"), 0


def _written_at(line: str, code: str, start: int) -> int:
    """The index of code that follows a backtick, a role's `#` or a passthrough's `+`, or 0."""
    for mark in "`#+":
        if index := line.find(mark + code, start, start + _MAX_GAP) + 1:
            return index
    return 0
