"""A probe: one declaration, with one choice of template arguments, as lines of C++."""

from dataclasses import dataclass
from enum import Enum, auto

from syclspec.checks.check import Check, Role
from syclspec.checks.samples import Sample
from syclspec.model import Declaration


class Depth(Enum):
    BRIEF = auto()  # a function's main call, its result and its qualifiers
    DECLARATION = auto()  # every way to call it
    DEFINITION = auto()  # a template's body is instantiated too


@dataclass(frozen=True, slots=True)
class Probe:
    declaration: Declaration
    sample: Sample
    checks: tuple[Check, ...]  # each may use what earlier ones declare
    depth: Depth
    obstacle: str = ""  # why the checks stop short, if they do

    def lines(self, namespace: str) -> str:
        """Check number n, from 0, is on line n + 2."""
        return "\n".join((f"namespace {namespace} {{", *(c.code for c in self.checks), "}"))

    def source(self, namespace: str) -> str:
        """C++ that compiles, after `PRELUDE`, only if the declaration is as specified."""
        lines = (f"  {check.code}\n" for check in self.checks if check.role is not Role.LOOKUP)
        return f"namespace {namespace} {{\n{''.join(lines)}}}\n"


def asserted(role: Role, name: str, condition: str, complaint: str) -> Check:
    return Check(name, f"static_assert({condition});", complaint, role=role)
