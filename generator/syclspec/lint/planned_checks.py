"""The checks that follow from a spec's words, as far as that can be told with no implementation."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from syclspec.checks import Prober, Role
from syclspec.lint.spec_view import SpecView
from syclspec.model import Declaration


class PlannedCheck(NamedTuple):
    command: Literal["validate", "conform"]
    text: str
    requirements: tuple[str, ...] = ()  # the ids of those that it speaks for


def planned_checks(view: SpecView, declarations: Sequence[Declaration]) -> list[PlannedCheck]:
    prober = Prober(view.extension, (), view.tree.config.samples)
    return [check for each in declarations for check in _of_signature(prober, each)]


def _of_signature(prober: Prober, declaration: Declaration) -> Iterator[PlannedCheck]:
    for sample in prober.samples(declaration)[:1]:
        checks = prober.probe(declaration, sample).checks
        names = dict.fromkeys(each.name for each in checks if each.role in (Role.USE, Role.DETAIL))
        yield PlannedCheck("validate", f"it is declared as specified ({', '.join(names)})")
