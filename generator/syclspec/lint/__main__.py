"""Prints docs/rules.md."""

from syclspec.lint import rules_page

if __name__ == "__main__":
    print(rules_page(), end="")
