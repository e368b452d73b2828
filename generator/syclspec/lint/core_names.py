"""The names that SYCL 2020 itself declares."""

import json
from functools import cache
from pathlib import Path


def core_members(scope: str) -> frozenset[str]:
    """The names in a core class, enum or namespace, such as `sycl::queue`. Empty if unknown."""
    table = _table()
    parts = scope.split("::")
    return table.get("::".join(parts[-2:])) or table.get(parts[-1], frozenset())


@cache
def all_core_names() -> frozenset[str]:
    return frozenset().union(*_table().values())


@cache
def _table() -> dict[str, frozenset[str]]:
    table = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return {scope: frozenset(names.split()) for scope, names in table.items()}
