"""Moved to syclspec.core."""

from syclspec.core import (
    C_TYPE,
    COMMON_STANDARD_NAMES,
    CORE_CLASSES,
    CORE_NAMES,
    CORE_NAMESPACES,
    CORE_TEMPLATE_PARAMETERS,
    LATER_LIBRARY,
    PLAIN_CORE_CLASSES,
    STANDARD_HEADERS,
    standard_headers,
    standard_names,
)

__all__ = [
    "COMMON_STANDARD_NAMES",
    "CORE_CLASSES",
    "CORE_NAMES",
    "CORE_NAMESPACES",
    "CORE_TEMPLATE_PARAMETERS",
    "C_TYPE",
    "LATER_LIBRARY",
    "PLAIN_CORE_CLASSES",
    "STANDARD_HEADERS",
    "standard_headers",
    "standard_names",
]
