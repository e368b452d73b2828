"""Two models to a list of changes, by meaning and not by text."""

from syclspec.diff.extensions import compare_extensions, compare_models

__all__ = ["compare_extensions", "compare_models"]
