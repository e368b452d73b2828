"""Splitting "A, B or C" into its members."""

import re
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from syclspec.model.facts import Condition, all_of, any_of

MAX_MEMBERS = 20
AND, OR = "and|but", "or"

_Member = TypeVar("_Member")


def members(text: str, joint: str, read: Callable[[str], _Member | None]) -> list[_Member] | None:
    """Two or more members that `read` accepts, joined by commas and, last of all, by `joint`.

    A member may itself hold such words, so each way to split is tried, long members first.
    """
    joints = list(re.finditer(rf"[,;]? (?:{joint}) (?:if |when )?|(,) ", text))
    if not 0 < len(joints) < MAX_MEMBERS:
        return None

    @cache
    def after(index: int) -> list[_Member] | None:
        start = joints[index].end() if index >= 0 else 0
        if index >= 0 and not joints[index][1] and (last := read(text[start:])) is not None:
            return [last]
        for following in reversed(range(index + 1, len(joints))):
            rest = after(following)
            if rest and (member := read(text[start : joints[following].start()])) is not None:
                return [member, *rest]
        return None

    return after(-1)


def coordinated(text: str, read: Callable[[str], Condition | None]) -> Condition | None:
    """One member, or several joined all by "and" or all by "or". A mixture is ambiguous."""
    if single := read(text):
        return single
    if parts := members(text.removeprefix("both "), AND, read):
        return all_of(parts)
    parts = members(text.removeprefix("either "), OR, read)
    return any_of(parts) if parts else None
