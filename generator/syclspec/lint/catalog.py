"""Every rule, and the text that documents them."""

from collections.abc import Iterable
from difflib import get_close_matches

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.lint.rule import Fault, Place, Rule, error
from syclspec.lint.rules import (
    code,
    collisions,
    descriptions,
    links,
    macro,
    mentions,
    naming,
    parameters,
    structure,
    synopses,
)
from syclspec.lint.suppressions import VERBS
from syclspec.lint.unit import Unit
from syclspec.model import RuleDescription


@error
def suppression_invalid(unit: Unit) -> Iterable[Fault]:
    """A `// syclspec:` comment cannot be obeyed.

    Its first word must be `ignore`, `ignore-file` or `select`, and the ids of rules must follow.
    Put a reason after ` -- `.
    """
    for directive in unit.directives:
        at = Place(directive.line.file, directive.line.number)
        if directive.verb not in VERBS or not directive.rules:
            remedy = "Write `// syclspec: ignore RULE`, or `ignore-file` or `select` for `ignore`."
            yield Fault(at, "This comment does not say what to do.", remedy, directive.verb)
            continue
        for name in directive.rules:
            if name not in RULES:
                yield Fault(at, f"There is no rule `{name}`.", _suggestion(name), name)


_MODULES = (
    structure,
    macro,
    naming,
    code,
    synopses,
    descriptions,
    parameters,
    mentions,
    links,
    collisions,
)
RULES = {
    rule.id: rule
    for rule in (
        *(each for module in _MODULES for each in vars(module).values()),
        suppression_invalid,
    )
    if isinstance(rule, Rule)
}


def chosen_rules(config: Config) -> list[Rule]:
    selected, ignored = (
        {_find(name).id for name in names} for names in (config.lint.select, config.lint.ignore)
    )
    wanted = (selected or set(RULES)) - ignored
    return [rule for rule in RULES.values() if rule.id in wanted]


def describe_rule(name: str) -> RuleDescription:
    return _find(name).description


def rules_page() -> str:
    """The reference of the rules, in Markdown."""
    rules = [rule.description for rule in RULES.values()]
    lines = [
        "# Lint rules",
        "",
        "<!-- Written by `python -m syclspec.lint > docs/rules.md`. Edit the rules' docs. -->",
        "",
        "An error is certainly wrong, and makes `syclspec lint` exit 1. A warning does not.",
        "`syclspec lint --explain RULE` prints a rule's text. [Linting](lint.md) tells how to",
        "choose rules.",
        "",
        "| rule | severity | `--fix` | finds |",
        "|---|---|---|---|",
    ]
    for rule in rules:
        summary = " ".join(rule.text.partition("\n\n")[0].split())
        fix = "yes" if rule.fixable else ""
        lines.append(f"| [`{rule.id}`](#{rule.id}) | {rule.severity} | {fix} | {summary} |")
    for rule in rules:
        lines += ["", f"## {rule.id}", "", rule.text]
    return "\n".join(lines) + "\n"


def _find(name: str) -> Rule:
    if name.lower() not in RULES:
        raise SyclspecError(f"There is no lint rule `{name}`.", _suggestion(name))
    return RULES[name.lower()]


def _suggestion(name: str) -> str:
    close = get_close_matches(name.lower()[:100], RULES, 1)
    return f"Did you mean `{close[0]}`?" if close else f"The rules are: {', '.join(RULES)}."
