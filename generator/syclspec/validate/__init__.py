"""Judges an implementation's headers against specs, by compiling uses of each declaration."""

from syclspec.validate.run import prepare_headers, validate

__all__ = ["prepare_headers", "validate"]
