"""Tying clauses and descriptions to the declarations that they are about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from syclspec.asciidoc import Line
from syclspec.extract.clauses import is_overload_heading, named_overloads, read_label
from syclspec.extract.families import parts_for_operator
from syclspec.extract.findings import Findings
from syclspec.extract.items import Boundary, Item, NameRow, Prose, Snippet
from syclspec.extract.passages import Part, Passage
from syclspec.extract.registry import Appearance, Record, Registry
from syclspec.extract.sections import ADDITION, Place, Zone
from syclspec.extract.spec import Role
from syclspec.extract.subjects import clause_subjects, is_callable, meant_in, outermost, principal
from syclspec.model.declarations import Declaration, Kind
from syclspec.model.extensions import Requirement

_CONSTRAINT = re.compile(r"\b(available only|only available|available (if|when))\b", re.IGNORECASE)
_CONTINUES_SECTION = re.compile(r"(description|semantics|details|errors?)\W*\Z", re.IGNORECASE)
_INTRODUCES = re.compile(r"^Table \d|\b(following|below|as follows)\b[^.]{0,300}[.:]?\Z")
_SENTENCE = re.compile(r"(?<=\.) (?=[A-Z`])")
_OPENING = re.compile(r"(?:\S+ ?){0,7}")
_DEFINED_TERM = re.compile(r"`(?:\w+::)*(\w+)`( ?[-:\u2013\u2014] )?")
_ILLUSTRATES = re.compile(r"(\S+ ){0,3}[Ee]xamples?\b|Consider\b|\d\.")
_PLURAL = re.compile(r"(These|Both|The new|The (two|three|above)) \w+")
_NAME = re.compile(r"(?:`|\b(?=\w+_))(?:\w+::)*(\w+)")
_ACTION = re.compile(
    r"(Add|Appl(y|ie)|Assign|Compute|Construct|Convert|Cop(y|ie)|Create|Load|Perform|Return|Set"
    r"|Store|Submit|Wait)s? "
)
_WORDS_TO_ANNOUNCE = 16
# Prose and comments describe a declaration only if nothing of a better rank does.
_CLAUSE, _FOLLOWING, _SHARED, _COMMENT, _ELSEWHERE, _LEAD = range(6)


@dataclass(eq=False)
class Clause:
    kind: str
    file: str
    line: int
    rank: int = _CLAUSE
    labelled: bool = False
    parts: list[Part] = field(default_factory=list)

    def add(self, prose: Prose) -> None:
        self.parts.append(prose.part)

    @property
    def text(self) -> str:
        return _joined(self.parts)

    @property
    def goes_on(self) -> bool:
        return bool(self.parts) and self.parts[-1].text.endswith(":")


def _joined(parts: Sequence[Part]) -> str:
    texts = [
        f"`{' '.join(part.text.split())}`"
        if part.form == "code"
        else "- " * (part.form == "item" and index > 0) + part.text
        for index, part in enumerate(parts)
    ]
    return " ".join(filter(None, texts))


def read_clauses(
    items: list[Item], roles: dict[Snippet, Role], registry: Registry, findings: Findings
) -> dict[Record, list[Clause]]:
    reader = _ClauseReader(roles, registry, findings)
    for index, item in enumerate(items):
        if item.place.zone in {Zone.NORMATIVE, Zone.OVERVIEW}:
            reader.read(item, items[index + 1] if index + 1 < len(items) else None)
    reader.end_passage()
    return reader.clauses


def passages_of(declaration: Declaration, clauses: list[Clause]) -> Iterator[Passage]:
    """First those that are its requirements, then those that lost to a better one."""
    best = _best(clauses)
    seen: Counter[str] = Counter()
    for clause in (*best, *(each for each in clauses if each not in best and each.text)):
        seen[clause.kind] += 1
        repeat = f"-{seen[clause.kind]}" if seen[clause.kind] > 1 else ""
        is_comment = clause.rank == _COMMENT
        yield Passage(
            kind=clause.kind,
            origin="comment" if is_comment else "clause" if clause.labelled else "prose",
            declaration=declaration,
            requirement=f"{declaration.id}/{clause.kind}{repeat}" if clause in best else None,
            parts=parts_for_operator(clause.parts, declaration.name),
            file=clause.file,
            line=clause.line,
        )


def requirements_of(passages: list[Passage]) -> tuple[Requirement, ...]:
    return tuple(
        Requirement(
            id=passage.requirement,
            subject=passage.declaration.qualified_name,
            declaration=passage.declaration.id,
            kind=passage.kind,
            text=_joined(passage.parts),
            file=passage.file,
            line=passage.line,
        )
        for passage in passages
        if passage.requirement
    )


def _best(clauses: list[Clause]) -> list[Clause]:
    clauses = [clause for clause in clauses if clause.text]
    kept = [clause for clause in clauses if clause.rank == _CLAUSE]
    kinds = {clause.kind for clause in kept}
    for clause in sorted(clauses, key=lambda clause: clause.rank):
        is_described = clause.kind == "description" and kinds - {"constraints"}
        if clause.kind not in kinds and not is_described:
            kept.append(clause)
            kinds.add(clause.kind)
    return sorted(kept, key=lambda clause: clause.line)


class _ClauseReader:
    def __init__(self, roles: dict[Snippet, Role], registry: Registry, findings: Findings) -> None:
        self.roles = roles
        self.registry = registry
        self.findings = findings
        self.clauses: dict[Record, list[Clause]] = defaultdict(list)
        self.callables: dict[Place, list[Record]] = defaultdict(list)
        self.early: list[Clause] = []  # those that come before their section's synopsis
        self._start([])

    def _start(self, mentions: list[Appearance], has_code: bool = False) -> None:
        self.mentions = mentions
        self.has_code = has_code
        self.subjects = clause_subjects(mentions)
        self.outer = outermost(mentions)
        self.topic = list(dict.fromkeys(record.declaration.name for record in self.outer))
        self.by_name: dict[str, list[Record]] = defaultdict(list)
        self.by_callout: dict[str, list[Record]] = defaultdict(list)
        for mention in mentions:
            self.by_name[mention.record.declaration.name].append(mention.record)
            for callout in mention.callouts:
                self.by_callout[callout].append(mention.record)
        self.overloads: tuple[str, ...] = ()  # from a heading
        self.by_list = False  # whether a numbered list takes the overloads in turn
        self.open: Clause | None = None
        self.last_prose: Prose | None = None

    def read(self, item: Item, following: Item | None) -> None:
        if isinstance(item, Boundary):
            self._boundary(item)
        elif isinstance(item, NameRow) or (isinstance(item, Snippet) and self._is_synopsis(item)):
            self._declarations(item)
        elif isinstance(item, Snippet):
            if item.marked:
                self._start([], has_code=True)  # exposition only, and so are its clauses
            elif self.open and self.open.rank == _CLAUSE and self.roles[item] == "other":
                self.open.parts.append(Part.of_code(item.lines))
        elif isinstance(item, Prose) and item.form != "note":
            introduces = isinstance(following, Snippet) and self._is_synopsis(following)
            introduces |= isinstance(following, Boundary) and following.kind in {"table", "rule"}
            self._prose(item, introduces and _INTRODUCES.search(item.text) is not None)
            self.last_prose = item

    def _is_synopsis(self, snippet: Snippet) -> bool:
        return self.roles[snippet] == "synopsis"

    def _boundary(self, boundary: Boundary) -> None:
        overloads = named_overloads(boundary.heading)
        label = read_label(f"{boundary.heading.strip('# :')}:")
        if self.mentions and (overloads or label or _CONTINUES_SECTION.match(boundary.heading)):
            self.overloads, self.open = overloads, None
            if label and label.kind != "description":
                self._open(label.kind, boundary, self._numbered(label.overloads))
        elif boundary.kind == "table" and self.open and self.open.goes_on:
            self.open = None
        else:
            self.end_passage()

    def _declarations(self, item: Item) -> None:
        mentions = self.registry.mentions.get(item, [])
        lead = None if self.has_code else self.last_prose
        in_same_cell = (
            item.table is not None
            and self.has_code
            and not self.last_prose
            and len(self.mentions) < 100
        )
        self._start([*self.mentions, *mentions] if in_same_cell else mentions, has_code=True)
        for record in self.outer:
            self.clauses[record] += self.early
        self.early = []
        for place in item.place.outwards()[:2]:
            self.callables[place] += [m.record for m in mentions if is_callable(m.record)]
        if lead and len(self.topic) == 1:
            self._describe_by(lead)
        for mention in mentions:
            comment = mention.comment
            if len(comment.split()) > 2:
                kind = "constraints" if _CONSTRAINT.search(comment) else "description"
                written = item.lines if isinstance(item, Snippet) else ()
                line = Line(comment, item.file, mention.comment_line)
                lines = tuple(each for each in written if each.number == line.number)
                part = Part("comment", comment, lines or (line,))
                clause = Clause(kind, line.file, line.number, _COMMENT, parts=[part])
                self.clauses[mention.record].append(clause)

    def _describe_by(self, lead: Prose) -> None:
        """By the paragraph above a synopsis, unless that only announces it."""
        if lead.label is None and len(lead.text.split()) > _WORDS_TO_ANNOUNCE:
            clause = Clause("description", lead.file, lead.line, _LEAD, parts=[lead.part])
            for record in self.outer:
                self.clauses[record].append(clause)

    def _prose(self, prose: Prose, introduces: bool) -> None:
        continues_clause = self.open is not None and self.open.goes_on
        if str(prose.number) in self.by_callout and (self.by_list or not continues_clause):
            self.overloads, self.open, self.by_list = (str(prose.number),), None, True
        if prose.label is None and is_overload_heading(prose.text) and self.mentions:
            self.overloads, self.open = named_overloads(prose.text), None
            return
        if prose.label is None and (term := _DEFINED_TERM.match(prose.text)):
            self._define(term[1], term[2], prose)
        if prose.label is not None:
            self._labelled(prose)
        elif introduces and not prose.describes:
            self.open = None
        elif prose.form == "data":
            if self.open and self.open.rank == _CLAUSE:
                self.open.add(prose)
        elif (overloads := named_overloads(prose.text)) and self.mentions:
            self._open("description", prose, self._numbered(overloads)).add(prose)
        elif self.open and self.open.rank == _CLAUSE and not _ends(self.open, prose):
            self.open.add(prose)
        elif (
            prose.text.startswith("Throws ")
            and not prose.describes
            and (callables := self._callables(prose))
        ):
            self._open("throws", prose, callables).add(prose)
        elif prose.describes or self.overloads:
            self._open("description", prose, self._numbered(())).add(prose)
        else:
            self._loose(prose)

    def _callables(self, prose: Prose) -> list[Record]:
        """Those of the synopsis above, or else of the section that this is the last part of."""
        is_about_errors = re.search(r"error|exception", prose.place.heading, re.IGNORECASE)
        if self.mentions or not is_about_errors or prose.place.parent is None:
            return self._numbered(())
        return self.callables.pop(prose.place.parent, [])

    def _define(self, name: str, colon: str | None, prose: Prose) -> None:
        """An entry such as "`left`: To the left." describes an enumerator, even within a clause."""
        for record in self.registry.named(name, prose.position)[:1]:
            is_listed_here = record.position == prose.position and "` " in prose.text
            if is_listed_here or (colon and record.declaration.kind is Kind.ENUMERATOR):
                clause = Clause(
                    "description", prose.file, prose.line, _FOLLOWING, parts=[prose.part]
                )
                self.clauses[record].append(clause)

    def _labelled(self, prose: Prose) -> None:
        if prose.overloads_last:
            self.overloads = prose.overloads
        records = self._numbered(prose.overloads) if prose.label else []
        clause = self._open(prose.label or "", prose, records)
        clause.add(prose)
        if records or prose.label in {"", "description"} or prose.place.zone is not Zone.NORMATIVE:
            return
        # Code that was not understood has its own finding, and exposition-only code needs none.
        if not self.has_code:
            self.early.append(clause)
        elif prose.overloads and self.mentions:
            self._report(clause)

    def _report(self, clause: Clause) -> None:
        label = clause.kind.capitalize()
        self.findings.add(
            "clause-unplaced",
            self.findings.span_on_line(clause.file, clause.line, label),
            label,
            f"This {label} clause belongs to no declaration.",
            "Put it below the synopsis that it describes, and check any overload's number.",
        )

    def end_passage(self) -> None:
        for clause in self.early:
            self._report(clause)
        self.early = []
        self._start([])

    def _loose(self, prose: Prose) -> None:
        """A paragraph with no label describes what its sentences start with, or the synopsis."""
        if _ILLUSTRATES.match(prose.text):
            self.open = None
            return
        topics = [_NAME.findall(_OPENING.findall(each)[0]) for each in _SENTENCE.split(prose.text)]
        nearby = [next((n for n in names if n in self.by_name), None) for names in topics]
        names = [name for name in dict.fromkeys(nearby) if name]
        following = self.open is not None and self.open.rank in {_FOLLOWING, _SHARED}
        if nearby[0] and not (following and names == self.topic):
            records = [record for name in names for record in principal(self.by_name[name])]
            self.topic = names
            self._open("description", prose, records, _FOLLOWING)
        elif (
            self.outer
            and not self.last_prose
            and (len(self.topic) == 1 or _PLURAL.match(prose.text))
        ):
            self._open("description", prose, self.outer, _SHARED if self.topic[1:] else _FOLLOWING)
        elif not following or prose.text.startswith("This extension"):
            self.open = None
            name = next((name for name in topics[0] if name in self.registry), None)
            if name and not _INTRODUCES.search(prose.text):
                same = meant_in(self.registry.named(name, prose.position), prose.place)
                if same and (prose.place.zone is Zone.NORMATIVE or same[0].item is prose):
                    self._open("description", prose, same, _ELSEWHERE)
        if self.open:
            self.open.add(prose)

    def _open(self, kind: str, at: Item, records: list[Record], rank: int = _CLAUSE) -> Clause:
        self.open = Clause(kind, at.file, at.line, rank, kind != "description")
        for record in dict.fromkeys(records):
            self.clauses[record].append(self.open)
        return self.open

    def _numbered(self, overloads: tuple[str, ...]) -> list[Record]:
        overloads = overloads or self.overloads
        if not overloads:
            return self.subjects
        if self.by_callout:
            return [record for number in overloads for record in self.by_callout.get(number, ())]
        positions = [int(number) for number in overloads if number.isdecimal()]
        return [self.subjects[n - 1] for n in positions if 0 < n <= len(self.subjects)]


def _ends(clause: Clause, prose: Prose) -> bool:
    """In a table's cell, what a function does may follow its constraints with no label."""
    if prose.form != "paragraph":
        return False
    if prose.describes:
        return clause.kind == "constraints" and bool(_ACTION.match(prose.text))
    return bool(ADDITION.match(prose.text))
