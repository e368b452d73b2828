"""Compilers, libclang, child processes and the cache. Knows no spec and no implementation."""
