"""The pytest plugin, and what runs checks on a device."""

from syclspec.conformance.options import ConformOptions
from syclspec.conformance.run import conform

__all__ = ["ConformOptions", "conform"]
