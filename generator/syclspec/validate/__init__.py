"""Judges an implementation's headers against specs, by compiling uses of each declaration."""

from syclspec.validate.run import validate

__all__ = ["validate"]
