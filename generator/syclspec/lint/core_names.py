"""Moved to syclspec.core."""

from syclspec.core import ALL_CORE_NAMES, core_members

__all__ = ["all_core_names", "core_members"]


def all_core_names() -> frozenset[str]:
    return ALL_CORE_NAMES
