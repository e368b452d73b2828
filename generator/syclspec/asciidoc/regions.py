"""The parts of a file that an include's `lines=` and `tags=` choose."""

import re
from typing import NamedTuple

from syclspec.source import Line

_TAG = re.compile(r"\b(tag|end)::([^\s\[]{1,200}+)\[\](?!\S)")
_RANGE = re.compile(r"(\d{1,9})(\.\.(-1|\d{1,9})?)?")


class Selection(NamedTuple):
    lines: list[Line]
    missing: list[str]  # the tags or line numbers that were asked for and are not there


def in_ranges(lines: list[Line], ranges: str) -> Selection:
    spans = sorted(
        (int(first), int(first) if not dots else len(lines) if last in ("", "-1") else int(last))
        for first, dots, last in _RANGE.findall(ranges)
    )
    chosen: list[Line] = []
    for first, last in spans:
        chosen += lines[max(first - 1, chosen[-1].number if chosen else 0) : last]
    missing = [str(first) for first, _ in spans if first > len(lines)]
    return Selection(chosen if spans else lines, missing)


def tagged(lines: list[Line], tags: str) -> Selection:
    """`!a` leaves a region out, `*` stands for every other region, and `**` for every line."""
    choices = {tag.lstrip("!"): tag[0] != "!" for tag in re.findall(r"[^;,\s]+", tags)}
    untagged, other_regions = _defaults(choices)
    regions: list[tuple[str, bool]] = []
    chosen, seen = [], {"*", "**"}
    for line in lines:
        is_chosen = regions[-1][1] if regions else untagged
        if "::" not in line.text or not (tag := _TAG.search(line.text)):
            chosen += [line] * is_chosen
        elif tag[1] == "end":
            if regions and regions[-1][0] == tag[2]:
                regions.pop()
        elif tag[2] in choices:
            seen.add(tag[2])
            regions.append((tag[2], choices[tag[2]]))
        elif other_regions is not None:
            regions.append((tag[2], other_regions and (is_chosen or not regions)))
    return Selection(chosen, [tag for tag, wanted in choices.items() if wanted and tag not in seen])


def _defaults(choices: dict[str, bool]) -> tuple[bool, bool | None]:
    """Whether to take untagged lines, and regions not named. None means as their surroundings."""
    wildcard = choices.get("*")
    if "**" in choices:
        named = [wanted for tag, wanted in choices.items() if tag != "**"]
        only_excludes = wildcard is None and not choices["**"] and named[:1] == [False]
        return choices["**"], True if only_excludes else wildcard
    if wildcard is not None:
        return next(iter(choices)) == "*" and not wildcard, wildcard
    return not any(choices.values()), None
