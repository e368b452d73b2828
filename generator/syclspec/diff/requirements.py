"""How the requirements of one declaration changed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from syclspec.model import Requirement

CONSTRAINING = frozenset({"constraints", "mandates"})
_NARROWING = CONSTRAINING | {"preconditions"}


class RequirementChange(NamedTuple):
    kind: Literal["added", "removed", "changed"]
    requirement: Requirement
    breaking: bool


def compare_requirements(
    old: Sequence[Requirement],
    new: Sequence[Requirement],
    old_names: Mapping[str, str],
    new_names: Mapping[str, str],
) -> Iterator[RequirementChange]:
    """New words may or may not mean something new, so they are listed and never called a break."""
    was = [(_words(requirement, old_names), requirement) for requirement in old]
    now = [(_words(requirement, new_names), requirement) for requirement in new]
    common = Counter(words for words, _ in was) & Counter(words for words, _ in now)
    gone: dict[str, list[Requirement]] = defaultdict(list)
    for requirement in _without(was, common):
        gone[requirement.kind].append(requirement)
    # If other text went, a new condition may only have moved out of it.
    only_grew = bool(old) and not gone
    for requirement in _without(now, common):
        # A description is often rewritten as labelled clauses.
        if earlier := gone[requirement.kind] or gone["description"]:
            earlier.pop(0)
            yield RequirementChange("changed", requirement, False)
        else:
            narrows = only_grew and requirement.kind in _NARROWING
            yield RequirementChange("added", requirement, narrows)
    for requirements in gone.values():
        yield from (RequirementChange("removed", each, False) for each in requirements)


def _words(requirement: Requirement, names: Mapping[str, str]) -> tuple[str, ...]:
    """The text without its layout, and with parameters named by position where they are code."""
    words = [requirement.kind]
    for index, part in enumerate(requirement.text.split("`")):
        if index % 2:
            words += (names.get(token, token) for token in re.findall(r"\w+|\S", part))
        else:
            words += re.findall(r"\w+|[^\s.,;:]", part.lower())
    return tuple(words)


def _without(
    requirements: list[tuple[tuple[str, ...], Requirement]], common: Counter[tuple[str, ...]]
) -> Iterator[Requirement]:
    left = common.copy()
    for words, requirement in requirements:
        left[words] -= 1
        if left[words] < 0:
            yield requirement
