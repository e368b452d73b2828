"""Moved to syclspec.extract.sections."""

from syclspec.extract.sections import Place, Zone

__all__ = ["Place", "Zone"]
