"""Lists of C++ conditions that must all be true, for API that is mostly types and traits."""

import pytest

from syclspec.testing import covers, expect


class Statements:
    def __init__(self, suite, conditions, setup=""):
        self.conditions = conditions
        listed = "".join(f"bool({condition}),\n" for condition in conditions)
        self.snippet = suite.host(f"{setup}\nreturn std::vector<bool>{{\n{listed}}};")

    def check(self, device):
        expect(self.snippet(device), True, condition=self.conditions)


def each_group(suite, groups, setup=""):
    """A parameter `statements` for each (name, declaration, kind of clause, conditions)."""
    cases = [
        pytest.param(
            Statements(suite, conditions, setup), id=name, marks=covers(declaration, kind=kind)
        )
        for name, declaration, kind, conditions in groups
    ]
    return pytest.mark.parametrize("statements", cases)
