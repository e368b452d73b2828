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
class Proviso:
    """A limit of the spec's that the sample is not yet known to be within."""

    parameters: tuple[str, ...]
    code: str = ""  # compiles only if the sample may be within it
    is_exact: bool = False  # and if it compiles, the sample is
    is_body: bool = False  # the code is the spec's own, for the function


@dataclass(frozen=True, slots=True)
class Probe:
    declaration: Declaration
    sample: Sample
    checks: tuple[Check, ...]  # each is one line, and may use what earlier ones declare
    depth: Depth
    obstacle: str = ""  # why the checks stop short, if they do
    provisos: tuple[Proviso, ...] = ()
    is_unqualified: bool = False  # the call does not say where the function is

    def lines(self, namespace: str) -> str:
        """Check number n, from 0, is on line n + 2. The provisos follow."""
        checks = (check.statement for check in self.checks)
        provisos = (f"namespace proviso{n} {{ {p.code} }}" for n, p in enumerate(self.provisos))
        return "\n".join((f"namespace {namespace} {{", *checks, *provisos, "}"))

    def source(self, namespace: str) -> str:
        """C++ that compiles, after `PRELUDE`, only if the declaration is as specified."""
        lines = (f"  {each.statement}\n" for each in self.checks if each.role is not Role.LOOKUP)
        return f"namespace {namespace} {{\n{''.join(lines)}}}\n"
