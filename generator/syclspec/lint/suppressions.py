"""Comments in a spec that turn rules off: `// syclspec: ignore macro-name`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from syclspec.asciidoc import Code, Document, Node, Table
from syclspec.model import Finding
from syclspec.source import Line

VERBS = ("ignore", "ignore-file", "select")
_COMMENT = re.compile(r"//[ \t]*+syclspec[ \t]*+:[ \t]*+(\S*+)(.*)", re.IGNORECASE)


class RuleComment(NamedTuple):
    line: Line
    verb: str
    rules: tuple[str, ...]
    in_code: bool


def rule_comments(comments: Iterable[Line], code: Iterable[Line]) -> list[RuleComment]:
    """What follows ` -- ` in a comment is its reason."""
    return [
        RuleComment(
            line,
            comment[1].lower(),
            tuple(re.findall(r"[^\s,]+", comment[2].partition(" --")[0].lower())),
            in_code,
        )
        for lines, in_code in ((comments, False), (code, True))
        for line in lines
        if (comment := _COMMENT.search(line.text))
    ]


class Suppressions:
    def __init__(self, document: Document, found: list[RuleComment]) -> None:
        self._selected = {rule for each in found if each.verb == "select" for rule in each.rules}
        self._ignored = {r for each in found if each.verb == "ignore-file" for r in each.rules}
        self._lines: dict[tuple[str, int], set[str]] = defaultdict(set)
        local = [each for each in found if each.verb == "ignore"]
        block_ends = dict(_block_ends(document)) if local else {}
        for each in sorted(local, key=lambda each: each.line.number):
            source = document.sources[each.line.file]
            for number in _covered(each, source, block_ends):
                rules = self._lines[each.line.file, number]
                if rules.issuperset(each.rules) and not each.in_code:
                    break  # an earlier comment covers the rest too
                rules.update(each.rules)

    def hides(self, finding: Finding) -> bool:
        return (
            finding.rule in self._ignored
            or bool(self._selected and finding.rule not in self._selected)
            or finding.rule in self._lines.get((finding.file, finding.line), ())
        )


def _covered(
    comment: RuleComment, source: tuple[str, ...], block_ends: dict[tuple[str, int], int]
) -> Iterator[int]:
    """In code, the comment's line or the next. Elsewhere, the next paragraph, block or table."""
    file, number = comment.line.file, comment.line.number
    if comment.in_code:
        yield number + comment.line.text.lstrip().startswith("//")
        return
    number += 1
    while number <= len(source) and not source[number - 1].strip():
        number += 1
    end = 0
    while number <= len(source) and (number <= end or source[number - 1].strip()):
        end = max(end, block_ends.get((file, number), 0))
        yield number
        number += 1


def _block_ends(document: Document) -> Iterator[tuple[tuple[str, int], int]]:
    for node in document.walk():
        if isinstance(node, Code | Table):
            lines = [line for inner in node.walk() for line in _lines_of(inner)]
            numbers = [line.number for line in lines if line.file == node.file]
            yield (node.file, node.line), max(numbers, default=node.line)


def _lines_of(node: Node) -> tuple[Line, ...]:
    if isinstance(node, Code):
        return node.lines
    return tuple(line for text in node.texts for line in text.lines)
