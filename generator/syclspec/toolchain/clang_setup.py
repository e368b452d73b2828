"""Moved to `libclang`."""

from syclspec.toolchain.libclang import cindex as cindex
