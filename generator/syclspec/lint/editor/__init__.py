"""What an editor asks about a place in a spec."""

from syclspec.lint.editor.completion import completions
from syclspec.lint.editor.cursor import Cursor
from syclspec.lint.editor.definition import definitions
from syclspec.lint.editor.hover import hover
from syclspec.lint.editor.outline import outline

__all__ = ["Cursor", "completions", "definitions", "hover", "outline"]
