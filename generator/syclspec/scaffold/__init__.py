"""The first text of a new spec."""

from syclspec.scaffold.starter import starter_spec

__all__ = ["starter_spec"]
