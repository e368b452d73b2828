"""What a rule is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from inspect import cleandoc

from syclspec.lint.spec_view import SpecView
from syclspec.model import RuleDescription, Severity
from syclspec.model.spans import Span
from syclspec.source import Line


@dataclass(frozen=True)
class Violation:
    """What a rule has to say. The runner adds the rule, the id and the excerpt."""

    at: Span | Line  # a `Line` is a word or phrase, with the column at which it starts
    message: str
    remedy: str
    subject: str = ""  # goes into the finding's id, so it must not depend on lines or wording
    correction: str | None = None  # what may safely replace a `Line`
    severity: Severity | None = None  # if it is not the rule's


RuleFunction = Callable[[SpecView], Iterable[Violation]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    doc: str
    check: RuleFunction | None = None  # None if the reader or the compiler makes the findings
    fixable: bool = False
    default: bool = True

    @property
    def description(self) -> RuleDescription:
        return RuleDescription(
            id=self.id,
            severity=self.severity,
            fixable=self.fixable,
            default=self.default,
            text=cleandoc(self.doc),
        )


def error(check: RuleFunction) -> Rule:
    """A rule for what is certainly wrong. Its id is the function's name, and its doc the doc."""
    return _rule(check, Severity.ERROR)


def warning(check: RuleFunction) -> Rule:
    return _rule(check, Severity.WARNING)


def fixable(rule: Rule) -> Rule:
    return replace(rule, fixable=True)


def off_by_default(rule: Rule) -> Rule:
    return replace(rule, default=False)


def _rule(check: RuleFunction, severity: Severity) -> Rule:
    return Rule(check.__name__.replace("_", "-"), severity, check.__doc__ or "", check)
