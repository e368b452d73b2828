"""The resolver, with the names that DPC++ ships."""

from collections.abc import Iterable

from syclspec.cpp import Resolver
from syclspec.cpp import name_paths as paths
from syclspec.implementations.dpcpp.declarations import shipped_names
from syclspec.model import Extension

__all__ = ["Names", "paths"]


class Names(Resolver):
    def __init__(self, extension: Extension, others: Iterable[Extension] = ()) -> None:
        super().__init__(extension, others, shipped_names())
