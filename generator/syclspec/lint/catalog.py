"""Every rule, and the text that documents them."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.lint.rule import Rule, Violation, error
from syclspec.lint.rules import (
    clauses,
    collisions,
    compiled,
    cpp_syntax,
    descriptions,
    enumerators,
    links,
    macro,
    naming,
    overloads,
    parameters,
    prose_names,
    reading,
    structure,
    synopses,
)
from syclspec.lint.spec_view import SpecView
from syclspec.lint.suppressions import VERBS
from syclspec.model import RuleDescription


@error
def suppression_invalid(view: SpecView) -> Iterable[Violation]:
    """A `// syclspec:` comment cannot be obeyed.

    Its first word must be `ignore`, `ignore-file` or `select`, and the ids of rules must follow.
    Put a reason after ` -- `.
    """
    for comment in view.rule_comments:
        place = comment.line.file, comment.line.number
        if comment.verb not in VERBS or not comment.rules:
            message = "This comment does not say what to do."
            remedy = "Write `// syclspec: ignore RULE`, or `ignore-file` or `select` for `ignore`."
            yield Violation(view.line(*place), message, remedy, comment.verb)
            continue
        for name in comment.rules:
            if name not in RULES:
                message = f"There is no rule `{name}`."
                yield Violation(view.line(*place, name), message, _suggestion(name), name)


_MODULES = (
    reading,
    structure,
    macro,
    naming,
    cpp_syntax,
    synopses,
    overloads,
    enumerators,
    descriptions,
    clauses,
    parameters,
    prose_names,
    links,
    collisions,
    compiled,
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
    selected, further, ignored = (
        {_find(name).id for name in names}
        for names in (config.lint.select, config.lint.extend_select, config.lint.ignore)
    )
    wanted = (selected or {rule.id for rule in RULES.values() if rule.default}) | further
    return [rule for rule in RULES.values() if rule.id in wanted - ignored]


def describe_rule(name: str) -> RuleDescription:
    return _find(name).description


def describe_rules() -> list[RuleDescription]:
    return [rule.description for rule in RULES.values()]


def rules_page() -> str:
    """The reference of the rules, in Markdown."""
    rules = describe_rules()
    lines = [
        "# Lint rules",
        "",
        "<!-- Written by `python -m syclspec.lint > docs/rules.md`. Edit the rules' docs. -->",
        "",
        "An error is certainly wrong, and makes `syclspec lint` exit 1. A warning does not.",
        "`syclspec lint --explain RULE` prints one rule's text. [Linting](lint.md) tells how to",
        "turn rules on and off.",
        "",
        "| rule | severity | `--fix` | finds |",
        "|---|---|---|---|",
    ]
    for rule in rules:
        severity = rule.severity if rule.default else f"{rule.severity}, off by default"
        fix = "yes" if rule.fixable else ""
        lines.append(f"| [`{rule.id}`](#{rule.id}) | {severity} | {fix} | {rule.summary} |")
    for rule in rules:
        lines += ["", f"## {rule.id}", "", rule.text]
    return "\n".join(lines) + "\n"


def rule_file(name: str) -> Path:
    """A rule's text as a Markdown file in the cache."""
    from syclspec.toolchain.cache import cached, digest

    text = f"# {name}\n\n{_find(name).description.text}\n"
    folder = cached("rules", digest(text), lambda new: (new / f"{name}.md").write_text(text))
    return folder.absolute() / f"{name}.md"


def _find(name: str) -> Rule:
    if name.lower() not in RULES:
        raise SyclspecError(f"There is no lint rule `{name}`.", _suggestion(name))
    return RULES[name.lower()]


def _suggestion(name: str) -> str:
    close = get_close_matches(name.lower()[:100], RULES, 1)
    return f"Did you mean `{close[0]}`?" if close else f"The rules are: {', '.join(RULES)}."
