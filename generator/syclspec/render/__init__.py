"""Declarations back to valid C++, for headers, probes and `lint --compile` alike."""

from syclspec.render.core import CORE_CLASSES
from syclspec.render.names import Names

__all__ = ["CORE_CLASSES", "Names"]
