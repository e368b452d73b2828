"""Telling a slip of the keyboard from another word."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

# Beyond this many candidates a likeness means little, and looking costs too much.
_MAX_CANDIDATES = 200


@lru_cache(maxsize=4096)
def squeezed(name: str) -> str:
    """What `numBytes`, `num_bytes` and `Num-Bytes` have in common."""
    return "".join(filter(str.isalnum, name)).lower()


def nearest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` looks like a misspelling of."""
    plain = squeezed(word)
    allowed = 0 if len(plain) < 4 else 1 if len(plain) < 10 else 2
    others = [
        each
        for each in islice(candidates, _MAX_CANDIDATES)
        if each != word and abs(len(squeezed(each)) - len(plain)) <= allowed
    ]
    plain_others = [squeezed(each) for each in others]
    for edits in range(allowed + 1):
        close = (
            each
            for each, other in zip(others, plain_others, strict=True)
            if _within(plain, other, edits)
        )
        if best := min(close, default=None):
            return best
    return None


def _within(left: str, right: str, edits: int) -> bool:
    if left == right:
        return True
    if not edits or abs(len(left) - len(right)) > edits:
        return False
    same = 0
    while left[same : same + 1] == right[same : same + 1]:
        same += 1
    left, right = left[same:], right[same:]
    rests = [(left[1:], right[1:]), (left[1:], right), (left, right[1:])]
    if left[:2] == right[:2][::-1]:
        rests.append((left[2:], right[2:]))
    return any(_within(*rest, edits - 1) for rest in rests)
