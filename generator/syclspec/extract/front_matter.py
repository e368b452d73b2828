"""What a spec says of itself: name, status, feature-test macro, dependencies and summary."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from syclspec.asciidoc import Block, Code, Document, Line, Node, Paragraph, Section
from syclspec.errors import SyclspecError
from syclspec.extract.grids import grid_of, unescaped
from syclspec.extract.spec import Version
from syclspec.model.extensions import Dependency, FeatureMacro, Status

_EXTENSION = re.compile(r"\bsycl_(?:ext|khr)_[a-z0-9_]*[a-z0-9]", re.IGNORECASE)
_MACRO = re.compile(r"\bSYCL_[A-Z0-9]+_\w*[A-Za-z0-9]")
_DEFINED = re.compile(rf"\b(?:pre)?defines? the (?:feature.test )?macro\W+({_MACRO.pattern})")
_MACRO_HEADING = re.compile(r"feature[- ]?test|\bextension macro|^macros?$", re.IGNORECASE)
_DEFINES_MACRO = re.compile(r"predefine|feature[- ]test macro|defines? the macro", re.IGNORECASE)
_STATUS_WORDING = {
    Status.REMOVED: r"(been|was|is) removed|no longer (implemented|supported)",
    Status.DEPRECATED: r"(been|is|was|now) deprecated",
    Status.PROPOSED: r"\bis (a |only )?propos(ed|al)",
    Status.EXPERIMENTAL: r"\bis (an |still )?experimental",
    Status.SUPPORTED: r"(?<!not )(?<!yet )fully supported|(is|and|now) supported\b|\bis ratified",
}
_STATUS_ALONE = r"|^(status:? )?{0}\b|(?<!not a )\b{0} (extension|spec|feature)"


def sections(document: Document, heading: str | re.Pattern[str]) -> Iterator[Section]:
    pattern = re.compile(heading, re.IGNORECASE) if isinstance(heading, str) else heading
    pending = list(reversed(document.blocks))
    while pending:
        block = pending.pop()
        if isinstance(block, Section):
            if pattern.search(block.heading.plain.strip("# ")):
                yield block
            pending += reversed(block.blocks)


def _own_blocks(section: Section) -> list[Block]:
    return [block for block in section.blocks if not isinstance(block, Section)]


def _lines(nodes: Iterable[Node]) -> Iterator[Line]:
    for node in (inner for outer in nodes for inner in outer.walk()):
        if isinstance(node, Code):
            yield from node.lines
        for text in node.texts:
            yield from text.plain_lines


def read_name(document: Document, path: Path, macro: FeatureMacro | None) -> str:
    title = unescaped(document.title.plain).strip("` ") if document.title else ""
    has_sections = any(isinstance(block, Section) for block in document.blocks)
    is_file_right = macro is not None and macro.name.lower() == path.stem.lower()
    named = None if is_file_right else _EXTENSION.fullmatch(title)
    if not named and (has_sections or macro):
        named = _EXTENSION.fullmatch(path.stem) or _EXTENSION.search(title)
        named = named or (_EXTENSION.fullmatch(macro.name) if macro else None)
        named = named or re.fullmatch(r"sycl_[a-z0-9]+_\w+", title, re.IGNORECASE | re.ASCII)
    for problem in document.problems if not named else ():
        if problem.kind in {"comment-unclosed", "conditional-unbalanced"} and problem.affected:
            line = problem.line  # what it hides may well be a spec
            raise SyclspecError(problem.message, problem.remedy, line.file, line.number)
    if not named:
        raise SyclspecError(
            "This is not a SYCL extension spec: it has no extension's name as its title"
            " and no feature-test macro.",
            "Start a spec with `= sycl_ext_<vendor>_<name>`, or leave this file out.",
            document.file,
        )
    return named[0].lower()


def read_macro(document: Document) -> tuple[FeatureMacro | None, tuple[Version, ...]]:
    for blocks in _macro_passages(document):
        found = [
            (match[0], line.number)
            for line in _lines(blocks)
            for match in _MACRO.finditer(unescaped(line.text))
        ]
        if not found:
            continue
        text = unescaped(" ".join(line.text for line in _lines(blocks)))
        defined = set(_DEFINED.findall(text)[:1])  # the passage may mention others before it
        name, line = min(
            found, key=lambda each: (each[0] not in defined, not _EXTENSION.match(each[0]))
        )
        versions = _versions(blocks)
        numbers = [re.fullmatch(r"(\d{1,9})L?", version.value) for version in versions]
        values = tuple(int(number[1]) for number in numbers if number)
        if not versions:
            stated = re.search(rf"{name}\b[^.]{{0,60}}?\b(?:to|as|value|of) `?(\d{{1,9}})\b", text)
            values = (int(stated[1]),) if stated else ()
        return FeatureMacro(name=name, values=values, line=line), versions
    return None, ()


def _macro_passages(document: Document) -> Iterator[list[Block]]:
    """The macro's section; failing that, a paragraph that defines it, with the next block."""
    for section in sections(document, _MACRO_HEADING):
        yield _own_blocks(section)
    for blocks in (document.blocks, *(section.blocks for section in sections(document, ""))):
        for index, block in enumerate(blocks):
            if isinstance(block, Paragraph) and _DEFINES_MACRO.search(block.text.plain):
                following = [each for each in blocks[index + 1 : index + 3] if grid_of(each)]
                if re.search(r"SYCL_(EXT|KHR)_", unescaped(block.text.plain)):
                    yield [block, *following]


def _versions(blocks: list[Block]) -> tuple[Version, ...]:
    for block in blocks:
        if grid := grid_of(block):
            return tuple(
                Version(
                    value=row[0].text.strip("` "),
                    description=" ".join(entry.text for entry in row[1:]),
                    line=row[0].line,
                )
                for row in grid.rows
            )
    return ()


def read_status(document: Document) -> tuple[Status, int | None]:
    """The status that is stated first: a deprecation goes on to say "still supported"."""
    for section in sections(document, r"^(extension )?status$"):
        nodes = (node for block in _own_blocks(section) for node in block.walk())
        paragraphs = [text for node in nodes for text in node.texts if text]
        for paragraph in paragraphs:
            text = paragraph.plain.lower()
            stated = [
                (match.start(), status)
                for status, wording in _STATUS_WORDING.items()
                if (match := re.search(wording + _STATUS_ALONE.format(status), text))
            ]
            if stated:
                return min(stated)[1], paragraph.line
        return Status.UNKNOWN, paragraphs[0].line if paragraphs else section.line
    return Status.UNKNOWN, None


def folder_status(path: Path) -> Status | None:
    """That of the spec's folder, or of the next one up if the spec has a folder of its own."""
    folder = path.absolute().parent
    if folder.name.lower().startswith("sycl_"):
        folder = folder.parent
    known = {status.value: status for status in Status if status is not Status.UNKNOWN}
    return known.get(folder.name.lower())


def read_dependencies(document: Document, own_name: str) -> tuple[Dependency, ...]:
    found: dict[str, Dependency] = {}
    for section in sections(document, r"^dependenc(y|ies)$"):
        for text in (text for node in section.walk() for text in node.texts if text):
            for link in text.references:
                names = _EXTENSION.findall(link.target) or _EXTENSION.findall(link.label)
                if names and link.kind != "anchor":
                    name = names[-1].lower()
                    found.setdefault(
                        name, Dependency(name=name, target=link.target, line=link.line)
                    )
            for line in text.plain_lines:
                for name in _EXTENSION.findall(line.text):
                    dependency = Dependency(name=name.lower(), target=None, line=line.number)
                    found.setdefault(name.lower(), dependency)
        break
    found.pop(own_name, None)
    return tuple(sorted(found.values(), key=lambda dependency: dependency.line))


def read_summary(document: Document) -> str:
    passages = (
        *(section.blocks for section in sections(document, "^overview$")),
        *(section.blocks for section in sections(document, "^(introduction|abstract)$")),
        document.blocks,
        *(section.blocks for section in sections(document, "^specification$")),
    )
    for block in (block for blocks in passages for block in blocks):
        if isinstance(block, Paragraph) and not re.match(r"\W*(NOTE|Khronos)", block.text.plain):
            return unescaped(block.text.plain)
    return ""
