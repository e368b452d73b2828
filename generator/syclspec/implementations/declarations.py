"""What a header must know of an implementation in order to follow its headers.

Generating needs no implementation to be installed, so this knowledge is data, and each answer is
a condition for the preprocessor.
"""

from collections.abc import Collection, Sequence
from typing import Protocol

from syclspec.implementations.dpcpp import declarations as dpcpp
from syclspec.model import Declaration, Extension


class KnownImplementation(Protocol):
    NAME: str
    CONDITION: str  # holds after its <sycl/sycl.hpp>

    def shipped_names(self) -> Collection[str]:
        """The qualified names of the types and variables that its extensions declare."""

    def has_name(self, qualified_name: str) -> str | None:
        """When it has one of those, if it ever does."""

    def has_extension(self, extension: Extension) -> str | None:
        """When it has the extension, with or without the feature-test macro."""

    def has_clash(self, extension: Extension) -> str | None:
        """When one of the extension's names is something of another kind there."""

    def property_base(self, declaration: Declaration, name: str, is_key: bool) -> list[str]:
        """The base class that it demands of a property, in lines."""

    def descriptor_traits(
        self, declaration: Declaration, name: str, head: Sequence[str]
    ) -> list[str]:
        """What makes `get_info` take a descriptor. `head` is its template head."""

    def property_members(self, name: str) -> list[str]:
        """What must be declared before a `property_list` is asked about a property."""


# The others implement almost no extensions, and need nothing but the feature-test macro.
KNOWN: KnownImplementation = dpcpp
