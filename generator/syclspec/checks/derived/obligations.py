"""One thing that the spec demands of one declaration, with the checks that would show it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from syclspec.checks.check import Check
from syclspec.model import Declaration
from syclspec.model.facts import Condition, Fact

MAX_FORBIDDEN = 4  # samples that are tried against one condition
MAX_ALLOWED = 6


@dataclass(frozen=True, slots=True)
class Case:
    """A check, and what must be true for its outcome to count."""

    check: Check
    # Types that its sample makes, such as `vec<int, 5>`. Unless they all exist, it is not tried.
    types: tuple[str, ...] = ()
    broken: Condition | None = None  # the condition that its sample breaks
    is_guarded: bool = False  # its setup refuses the sample if that is on the wrong side
    is_control: bool = False  # it may fail the obligation, but alone it cannot pass it
    # If it is broken, these checks must hold before that is believed.
    premises: Callable[[], Iterable[Check]] = tuple
    # Only an error of this pattern, in its message or its notes, shows that it is broken.
    telling_error: str = ""
    # If it is broken, this call must reach the same function as an allowed call does.
    same_callee: Check | None = None


@dataclass(frozen=True, slots=True)
class Obligation:
    declaration: Declaration
    name: str  # the last part of its result's id: "constraints"
    cases: Sequence[Case]
    facts: Sequence[Fact] = ()  # none, if it follows from the signature

    @property
    def id(self) -> str:
        return f"{self.declaration.id}/{self.name}"

    @property
    def unknown_words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(words for fact in self.facts for words in fact.unknown_words))
