"""One spec, with the views of it that rules share."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from syclspec.asciidoc import Code, Heading, Node, Reference, Section, Text
from syclspec.cpp import Resolver, scan
from syclspec.extract import Spec
from syclspec.extract.passages import Passage
from syclspec.extract.spec import Listing
from syclspec.extract.wording import is_aside
from syclspec.lint.neighbours import SpecFamily, SpecTree
from syclspec.lint.suppressions import RuleComment, rule_comments
from syclspec.model import Declaration, Extension
from syclspec.model.spans import Span
from syclspec.source import Line, span_of

WORD = re.compile(r"[A-Za-z_]\w*")


class SharedClause(NamedTuple):
    """A clause or a description, with all the declarations that it is about."""

    kind: str
    text: str
    span: Span
    code: list[Line]  # what is in code font in its prose
    passages: list[Passage]

    @property
    def owners(self) -> list[Declaration]:
        return [passage.declaration for passage in self.passages]


class SpecView:
    def __init__(self, spec: Spec, tree: SpecTree) -> None:
        self.spec = spec
        self.extension = spec.extension
        self.document = spec.document
        self.path = Path(spec.extension.file)
        self.tree = tree

    @property
    def is_well_named(self) -> bool:
        """Whether the extension's name tells its vendor."""
        return bool(re.fullmatch(r"sycl_(ext_[a-z0-9]+|khr)_\w+", self.extension.name))

    @cached_property
    def folder(self) -> Path:
        """What links are relative to."""
        return self.tree.sources.real_path(self.path).parent

    @cached_property
    def root(self) -> Path:
        return self.tree.sources.project_root(self.path, self.tree.config.root)

    @cached_property
    def family(self) -> SpecFamily:
        return self.tree.family(self.path)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.extension)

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
    def rule_comments(self) -> list[RuleComment]:
        return rule_comments(self.document.comments, self.code_lines)

    @cached_property
    def code_spans(self) -> list[Line]:
        """The code in the prose, outside lists of issues and the like."""
        return [
            code
            for text in self.texts
            if text.code_spans and not self.is_aside(text.file, text.line)
            for code in text.code_spans
        ]

    @cached_property
    def clauses(self) -> list[SharedClause]:
        texts = {each.id: each.text for each in self.extension.requirements}
        shared: dict[tuple[str, tuple[Line, ...]], list[Passage]] = defaultdict(list)
        for passage in self.spec.passages:
            if passage.requirement:
                lines = tuple(line for part in passage.parts for line in part.lines)
                shared[passage.kind, lines].append(passage)
        on_line = defaultdict(list)
        for code in self.code_spans:
            on_line[code.file, code.number].append(code)
        return [
            SharedClause(
                kind,
                texts[passages[0].requirement or ""],
                span_of(lines),
                [
                    code
                    for line in lines
                    for code in on_line.get((line.file, line.number), ())
                    if line.column <= code.column < line.column + len(line.text)
                ],
                passages,
            )
            for (kind, lines), passages in shared.items()
            if lines
        ]

    @cached_property
    def passages_of(self) -> dict[str, list[Passage]]:
        """By the id of their declaration."""
        found = defaultdict(list)
        for passage in self.spec.passages:
            found[passage.declaration.id].append(passage)
        return dict(found)

    @cached_property
    def listing_at(self) -> dict[tuple[str, int], Listing]:
        """By file and line."""
        listings = self.spec.listings
        return {(line.file, line.number): each for each in listings for line in each.lines}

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
        spellings = [
            each for one in self.extension.declarations for each in (one, *one.restatements)
        ]
        parameters = {p.name for each in spellings for p in each.parameters}
        parameters |= {p.name for each in spellings for p in each.template_parameters or ()}
        return frozenset(WORD.findall("\n".join(code))) - parameters

    @cached_property
    def described(self) -> frozenset[str]:
        """The ids of the declarations that have a requirement."""
        return frozenset(requirement.declaration for requirement in self.extension.requirements)

    @cached_property
    def by_id(self) -> dict[str, Declaration]:
        return {declaration.id: declaration for declaration in self.extension.declarations}

    @cached_property
    def by_name(self) -> dict[str, list[Declaration]]:
        """The declarations of each unqualified name."""
        return grouped(self.extension.declarations, lambda each: each.name)

    @cached_property
    def by_scope_name(self) -> dict[str, list[Declaration]]:
        """The declarations within each class, enum or namespace, by its unqualified name."""
        return grouped(self.extension.declarations, lambda each: each.scope.rpartition("::")[2])

    @cached_property
    def members(self) -> dict[str, list[Declaration]]:
        """By the id of their class or enum."""
        members = (each for each in self.extension.declarations if each.parent)
        return grouped(members, lambda each: each.parent or "")

    @cached_property
    def dependencies(self) -> list[Extension]:
        """Those that it names, and whose specs are among its neighbours."""
        paths = (self.family.specs.get(each.name, []) for each in self.extension.dependencies)
        specs = (self.tree.spec(each[0]) for each in paths if each)
        return [each.extension for each in specs if each]

    def neighbours_with(self, word: str) -> list["SpecView"]:
        """The neighbouring specs of other extensions, if their text has this word."""
        paths = (each for each in self.family.spec_files if word in self.tree.words(each))
        specs = filter(
            None, (self.tree.spec(each) for each in paths if each.stem != self.path.stem)
        )
        return [SpecView(e, self.tree) for e in specs if e.extension.name != self.extension.name]

    @property
    def title(self) -> Span:
        """Where to say what is about the whole spec."""
        title = self.document.title
        return span_of(title.lines if title else [self.line(self.document.file, 1)])

    def source_line(self, file: str, number: int) -> str:
        lines = self.document.sources.get(file, ())
        return lines[number - 1] if 0 < number <= len(lines) else ""

    def line(self, file: str, number: int, words: str = "") -> Line:
        """A line, or these words of it, for what the model places by its line alone."""
        text = self.source_line(file, number).rstrip()
        found = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) if words else None
        start, end = found.span() if found else (len(text) - len(text.lstrip()), len(text))
        return Line(text[start:end], file, number, start + 1)

    def place(self, declaration: Declaration, word: str = "") -> Span:
        """That of a declaration's name, or of another word in it."""
        span = declaration.span
        if span and word and word != declaration.name:
            lines = self.document.sources[span.file][span.line - 1 : span.end_line]
            tokens = scan("\n".join(lines))
            for first, token in enumerate(tokens):
                last = tokens[min(first + 2 * word.count("::"), len(tokens) - 1)]
                is_it = (token.text, last.text) == (word.split("::")[0], word.split("::")[-1])
                if is_it and (token.line or token.column + 1 >= span.column):
                    at = Line(word, span.file, span.line + token.line, token.column + 1)
                    return span_of([at])
        return declaration.name_span or span_of([self.line(declaration.file, declaration.line)])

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
                aside_level = section.level if is_aside(title) else None
            outlines[section.file].append((section.line, title, aside_level is not None))
        return {file: sorted(outline) for file, outline in outlines.items()}


def grouped(
    declarations: Iterable[Declaration], key: Callable[[Declaration], str]
) -> dict[str, list[Declaration]]:
    found = defaultdict(list)
    for declaration in declarations:
        found[key(declaration)].append(declaration)
    return dict(found)


def subject_of(declaration: Declaration) -> str:
    """Its id without the extension."""
    return declaration.id.partition("/")[2]


def lines_of(code: Line) -> list[Line]:
    """A code span, line by line."""
    first, *rest = code.text.split("\n")
    later = (Line(text, code.file, code.number + n) for n, text in enumerate(rest, 1))
    return [code._replace(text=first), *later]


def part_of(code: Line, start: int, text: str) -> Line:
    """The place of what stands at an index into a code span, which may have several lines."""
    if breaks := code.text.count("\n", 0, start):
        return Line(text, code.file, code.number + breaks, start - code.text.rindex("\n", 0, start))
    return Line(text, code.file, code.number, code.column + start)
