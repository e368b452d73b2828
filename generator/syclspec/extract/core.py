"""Moved to syclspec.core."""

from syclspec.core import (
    CORE_CLASSES,
    CORE_ENUMERATORS,
    CORE_ENUMS,
    CORE_MEMBERS,
    CORE_PROPERTIES,
    REFERENCE_CLASSES,
    core_type,
    has_vendor_prefix,
    is_core_type,
    queried_class,
)

__all__ = [
    "CORE_CLASSES",
    "CORE_ENUMERATORS",
    "CORE_ENUMS",
    "CORE_MEMBERS",
    "CORE_PROPERTIES",
    "REFERENCE_CLASSES",
    "core_type",
    "has_vendor_prefix",
    "is_core_type",
    "queried_class",
]
