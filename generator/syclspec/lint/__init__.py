"""Specs to findings. A rule is a small function with an id and a doc."""

from syclspec.lint.catalog import describe_rule, describe_rules, rule_file, rules_page
from syclspec.lint.fixes import apply_fixes
from syclspec.lint.neighbours import SpecCache, SpecTree
from syclspec.lint.runner import lint

__all__ = [
    "SpecCache",
    "SpecTree",
    "apply_fixes",
    "describe_rule",
    "describe_rules",
    "lint",
    "rule_file",
    "rules_page",
]
