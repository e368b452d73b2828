"""Brackets without a partner in a spec's synopses."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from syclspec.asciidoc import Line
from syclspec.extract.spec import Listing

_TOKEN = re.compile(
    r"""(?=[/#"'()\[\]{}])"""
    r"""(?://.*|/\*(?s:.*?)(?:\*/|\Z)|\#.*|"(?:[^"\\\n]|\\.){0,999}+"|'\\?.'|([()\[\]{}]))"""
)
_ELLIPSIS = re.compile(r"[\s/*]*+(\.\.\.|\u2026)")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}


class Stray(NamedTuple):
    bracket: str
    at: Line  # with the bracket's column
    listing: Listing


def stray_brackets(listings: Sequence[Listing]) -> Iterator[Stray]:
    """At most one for each listing. A brace may be closed in a later listing."""
    stack: list[Stray] = []
    for listing in listings:
        if any(line.text.lstrip().startswith(("#else", "#elif")) for line in listing.lines):
            continue  # each branch may open its own
        texts = [line.text for line in listing.lines if line.text] or [""]
        if _ELLIPSIS.match(texts[0]) or _ELLIPSIS.match(texts[-1]):
            continue  # an excerpt
        carried = len(stack)
        stray = None
        for each in _brackets(listing):
            if each.bracket not in _OPENER_OF:
                stack.append(each)
            elif stack and stack[-1].bracket == _OPENER_OF[each.bracket]:
                stack.pop()
                carried = min(carried, len(stack))
            else:
                stray = stack[-1] if stack and stack[-1].bracket != "{" else each
                break
        stray = stray or next((each for each in stack[carried:] if each.bracket != "{"), None)
        if stray:
            del stack[carried:]
            yield stray
    yield from {id(each.listing): each for each in reversed(stack)}.values()


def _brackets(listing: Listing) -> Iterator[Stray]:
    code = "\n".join(line.text for line in listing.lines)
    index = line_start = 0
    for token in _TOKEN.finditer(code):
        if token[1]:
            while token.start() > line_start + len(listing.lines[index].text):
                line_start += len(listing.lines[index].text) + 1
                index += 1
            text, file, number, column = listing.lines[index]
            at = Line(text, file, number, column + token.start() - line_start)
            yield Stray(token[1], at, listing)
