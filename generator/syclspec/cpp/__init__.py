"""A synopsis, with its placeholders, to declarations; and helpers for types held as text."""

from syclspec.cpp.signatures import (
    CLASSES,
    FUNCTIONS,
    format_signature,
    is_conversion,
    template_renames,
    with_names_replaced,
)
from syclspec.cpp.tokens import respell, spell, tokenize
from syclspec.cpp.types import (
    declare,
    identifiers,
    normalize_parameter,
    normalize_type,
    split_arguments,
    split_template,
    strip_qualifiers,
    substitute,
)

__all__ = [
    "CLASSES",
    "FUNCTIONS",
    "declare",
    "format_signature",
    "identifiers",
    "is_conversion",
    "normalize_parameter",
    "normalize_type",
    "respell",
    "spell",
    "split_arguments",
    "split_template",
    "strip_qualifiers",
    "substitute",
    "template_renames",
    "tokenize",
    "with_names_replaced",
]
