"""Until bindings has moved."""

from syclspec.implementations.header_index import HeaderIndex

__all__ = ["HeaderIndex"]
