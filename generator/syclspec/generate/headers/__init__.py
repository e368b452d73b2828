"""C++ headers, and the fragments that add to core classes and enums."""

from syclspec.generate.headers.header import header_files, header_path, shadow_macro

__all__ = ["header_files", "header_path", "shadow_macro"]
