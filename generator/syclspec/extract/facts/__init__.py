"""Clauses, descriptions and comments to typed facts."""

from collections.abc import Sequence

from syclspec.extract.items import Item
from syclspec.extract.passages import Passage
from syclspec.model.extensions import Extension
from syclspec.model.facts import Fact


def read_facts(
    extension: Extension, passages: Sequence[Passage], items: Sequence[Item]
) -> tuple[Fact, ...]:
    return ()
