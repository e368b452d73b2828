"""What a rule is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from inspect import cleandoc
from typing import NamedTuple, Protocol

from syclspec.lint.unit import Unit
from syclspec.model import Finding, RuleDescription, Severity


class Located(Protocol):
    @property
    def file(self) -> str: ...
    @property
    def line(self) -> int: ...


class Place(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True)
class Fault:
    """What a rule has to say. The runner adds the rule, the id and the excerpt."""

    at: Located
    message: str
    remedy: str
    subject: str = ""  # goes into the finding's id, so it must not depend on lines or wording
    mark: str = ""  # the text to underline, if that is not the subject
    column: int | None = None  # where to start looking for it
    correction: str | None = None  # what may safely replace the marked text


Check = Callable[[Unit], Iterable[Fault | Finding]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    fixable: bool
    check: Check

    @property
    def description(self) -> RuleDescription:
        text = cleandoc(self.check.__doc__ or "")
        return RuleDescription(id=self.id, severity=self.severity, fixable=self.fixable, text=text)


def error(check: Check) -> Rule:
    """A rule for what is certainly wrong. Its id is the function's name, and its doc the doc."""
    return _rule(check, Severity.ERROR)


def warning(check: Check) -> Rule:
    return _rule(check, Severity.WARNING)


def fixable(rule: Rule) -> Rule:
    return Rule(rule.id, rule.severity, True, rule.check)


def _rule(check: Check, severity: Severity) -> Rule:
    return Rule(check.__name__.replace("_", "-"), severity, False, check)
