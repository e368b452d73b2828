"""Faults in the markup as findings, and whether each cost the model some API."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from syclspec.asciidoc import Document, Heading, Problem, Section
from syclspec.extract.clauses import read_label
from syclspec.extract.findings import Findings
from syclspec.extract.items import Item, NameRow, Prose, Snippet
from syclspec.extract.sections import Zone
from syclspec.extract.spec import Role
from syclspec.model.findings import Edit
from syclspec.source import Line, span_of

_Key = tuple[str, int]  # a file and a line
_NAMED_FOR_SECTION = {"block-unclosed", "table-unclosed", "table-shape"}
_OPENS_NAMESPACE = re.compile(r"\s*namespace (cl::)?(sycl|ext|khr)\b[\w: ]*\{")
_STARTS_BLOCK = re.compile(r"\[source\b|-{4,}$|```|[|!]={3,}$|include::")
_DECLARATION = re.compile(
    r"\s*(template ?<|(enum|class|struct|namespace) [\w: ]+(\{|;)|using \w+ ="
    r"|[\w:]+(<.*>)?[ &*]+([\w:<>]+[ &*]+)*(\w+|operator\W+)\((.*[;,]|.*\)[a-z ]*|)$)"
)
_SHORT_DELIMITER = re.compile(r"[|!]==?$")
_ROW_OF_API = re.compile(r"\| ?`[^`]+` *(\||$)")
_NAMES_API = re.compile(r"`|\w::\w|\b(ext|khr)_\w")


def report_markup_faults(
    document: Document, items: Sequence[Item], roles: Mapping[Snippet, Role], findings: Findings
) -> None:
    if document.problems:
        text = _Text(document, items, roles)
        for problem in document.problems:
            line = problem.line
            named = problem.kind in _NAMED_FOR_SECTION
            findings.add(
                problem.kind,
                span_of([line]),
                text.heading_above(line) if named else line.text,
                problem.message,
                problem.remedy,
                loses_api=text.loses_api(problem),
                fix=_fix(problem),
            )
    blamed = {line[1:3] for problem in document.problems for line in problem.affected}
    has_open_table = any(problem.kind == "table-unclosed" for problem in document.problems)
    for above, item in zip([None, *items], items, strict=False):
        if isinstance(item, Prose) and item.place.zone is Zone.NORMATIVE and item.form != "note":
            opening = [each for each in item.lines if _OPENS_NAMESPACE.match(each.text)]
            # Without its `----` lines, a block of code ends at the first empty line.
            if isinstance(above, Snippet) and above.code.count("{") > above.code.count("}"):
                opening += (each for each in item.lines[:1] if _DECLARATION.match(each.text[:400]))
            for line in (each for each in opening[:1] if each[1:3] not in blamed):
                message = "This C++ stands outside a block of code, so it was read as prose."
                remedy = "Put it between two `----` lines, in a cell that starts with `a|` if any."
                findings.unread(span_of([line]), line.text.strip(), message, remedy)
            rows = [each for each in item.lines if _ROW_OF_API.match(each.text)]
            for line in rows[:1] if item.table is None and has_open_table else ():
                message = "This row stands outside a table, so it was read as prose."
                findings.unread(span_of([line]), line.text, message, "Open one with `|===`.")
            for line in (each for each in item.lines[:1] if _SHORT_DELIMITER.match(each.text)):
                message = "This line is too short to open a table, so the rows were read as prose."
                remedy = f"Write `{line.text[0]}===`."
                findings.add(
                    "table-unclosed", span_of([line]), line.text, message, remedy, loses_api=True
                )


def _fix(problem: Problem) -> Edit | None:
    if not problem.correction or problem.correction[0].file != problem.line.file:
        return None
    line, meant = problem.correction
    return Edit(line=line.number, column=line.column, old=line.text, new=meant)


class _Text:
    """What each line of a document was read as."""

    def __init__(
        self, document: Document, items: Sequence[Item], roles: Mapping[Snippet, Role]
    ) -> None:
        self._roles = roles
        self._items: dict[_Key, Item] = {}
        self._starts: dict[str, list[Item]] = defaultdict(list)
        self._headings: dict[str, list[Section | Heading]] = defaultdict(list)
        self._tables_of_api: set[int] = set()
        for item in items:
            self._starts[item.file].append(item)
            heads_row = isinstance(item, NameRow) or (isinstance(item, Snippet) and item.marked)
            if heads_row and item.table is not None:
                self._tables_of_api.add(item.table)
            if isinstance(item, Prose | Snippet):
                self._items.update(((line.file, line.number), item) for line in item.lines)
        for node in document.walk():
            if isinstance(node, Section | Heading):
                self._headings[node.file].append(node)

    def heading_above(self, line: Line) -> str:
        headings = self._headings[line.file]
        index = bisect_right(headings, line.number, key=lambda heading: heading.line)
        return headings[index - 1].heading.plain if index else ""

    def loses_api(self, problem: Problem) -> bool:
        if problem.kind == "conflict-marker":
            return True
        if problem.kind in ("include-broken", "include-skipped"):
            # Outside a block of code, the missing text could have begun any section.
            return not problem.in_code or self._may_specify(problem.line)
        if problem.kind in ("comment-unclosed", "conditional-unbalanced"):
            return any(map(_may_declare, problem.affected))
        if problem.kind == "table-shape":
            return self._may_specify(problem.line) and self._has_subjects(problem.affected)
        return any(map(self._was_misread, problem.affected))

    def _item_above(self, line: Line) -> Item | None:
        items = self._starts[line.file]
        index = bisect_right(items, line.number, key=lambda item: item.line)
        return items[index - 1] if index else None

    def _may_specify(self, line: Line) -> bool:
        item = self._item_above(line)
        return item is None or item.place.zone in {Zone.NORMATIVE, Zone.OVERVIEW}

    def _has_subjects(self, lines: Sequence[Line]) -> bool:
        """Whether a table's rows start with API, which a shift of its cells hides."""
        items = map(self._item_above, lines)
        return any(item and item.table in self._tables_of_api for item in items)

    def _was_misread(self, line: Line) -> bool:
        """Whether a declaration or a clause next to an unpaired delimiter was not read as one."""
        if not self._may_specify(line):
            return False
        item = self._items.get((line.file, line.number))
        if read_label(line.text):
            return not isinstance(item, Prose) or item.form == "note"
        if not _DECLARATION.match(line.text[:400]):
            return False
        if not isinstance(item, Snippet):
            return True
        return item in self._swallowing

    @cached_property
    def _swallowing(self) -> set[Snippet]:
        """Code that would have been a synopsis, were it not within a note or other code."""
        return {
            snippet
            for snippet, role in self._roles.items()
            if role != "synopsis"
            if snippet.in_note
            or any(_STARTS_BLOCK.match(line.text) for line in snippet.lines)
            or any(_OPENS_NAMESPACE.match(line.text) for line in snippet.lines[3:])
        }


def _may_declare(line: Line) -> bool:
    text = line.text[:400]
    return bool(
        _STARTS_BLOCK.match(text)
        or _DECLARATION.match(text)
        or _NAMES_API.search(text)
        or read_label(text)
    )
