"""Specs to findings. A rule is a small function with an id and a doc."""

from syclspec.lint.catalog import describe_rule, rules_page
from syclspec.lint.fixes import apply_fixes
from syclspec.lint.runner import lint

__all__ = ["apply_fixes", "describe_rule", "lint", "rules_page"]
