"""The pytest plugin, and what runs checks on a device."""

from typing import TYPE_CHECKING

from syclspec.conformance.options import ConformOptions, Interrupted

if TYPE_CHECKING:
    from syclspec.conformance.run import conform
else:

    def __getattr__(name: str) -> object:
        """Tests import this package too, and should not wait for `validate` to load."""
        if name != "conform":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from syclspec.conformance.run import conform

        return conform


__all__ = ["ConformOptions", "Interrupted", "conform"]
