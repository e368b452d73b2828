"""A fact before it is tied to a declaration and a place."""

from typing import NamedTuple

from syclspec.model.facts import Condition, FactKind, Guarantee


class Claim(NamedTuple):
    kind: FactKind
    condition: Condition | None = None
    code: str = ""
    value: str = ""
    guarantee: Guarantee | None = None
