"""Whether a declaration accepts fewer template arguments than it did."""

from collections.abc import Sequence

from syclspec.cpp import Resolver
from syclspec.diff.declarations import Difference
from syclspec.diff.shapes import Shape, operands
from syclspec.model.facts import Fact


def constraint_difference(
    old: Shape, old_facts: Sequence[Fact], new: Shape, new_facts: Sequence[Fact], resolver: Resolver
) -> Difference | None:
    """None if they are the same, or are in words that do not allow a verdict."""
    return _of_expressions(old, new)


def _of_expressions(old: Shape, new: Shape) -> Difference | None:
    """A new demand in C++ is a break, unless it only offers an alternative to an old one."""
    if old.constraints == new.constraints:
        return None
    before = [set(operands(each, "||")) for each in old.constraints]
    demands = sorted(
        each
        for each in new.constraints - old.constraints
        if not any(alternatives <= set(operands(each, "||")) for alternatives in before)
    )
    if demands:
        return Difference(f"it now requires {' and '.join(demands)}", True)
    return Difference("it requires less", False)
