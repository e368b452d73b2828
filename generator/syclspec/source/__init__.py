"""The text of a job's files, from disk or from memory, and places in it."""

from syclspec.source.lines import Line, span_of
from syclspec.source.sources import Buffers, SourceFile, Sources

__all__ = ["Buffers", "Line", "SourceFile", "Sources", "span_of"]
