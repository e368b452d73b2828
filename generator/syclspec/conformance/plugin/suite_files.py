"""Importing a suite's file apart from the others, whatever lies around it."""

import contextlib
import importlib.util
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from syclspec import bundled
from syclspec.conformance.plan import SuiteFile


class SuiteModule(pytest.Module):
    """A suite's file, with the `conftest.py` files from its own top folder downwards."""

    top: Path

    def collect(self) -> Any:
        try:
            self._load_conftests()
            return super().collect()
        except SystemExit as error:
            raise RuntimeError("it calls sys.exit") from error

    def _load_conftests(self) -> None:
        for folder in reversed(self.path.parents):
            path = folder / "conftest.py"
            name = f"{path}:suite"
            wanted = folder.is_relative_to(self.top) and path.is_file()
            spec = importlib.util.spec_from_file_location("conftest", path)
            if wanted and spec and spec.loader and not self.config.pluginmanager.has_plugin(name):
                module = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
                self.config.pluginmanager.register(module, name)


@contextlib.contextmanager
def importing(file: SuiteFile) -> Iterator[None]:
    path, modules = [*sys.path], set(sys.modules)
    caching = sys.dont_write_bytecode, sys.pycache_prefix
    if not Path(file.path).is_relative_to(bundled.SUITES):
        # Bytecode outlives an edit that keeps a file's size and is made within the second.
        sys.dont_write_bytecode, sys.pycache_prefix = True, os.devnull
    sys.path[:0] = [str(Path(file.path).parent), file.top]
    try:
        yield
    finally:
        sys.path[:], (sys.dont_write_bytecode, sys.pycache_prefix) = path, caching
        # Two suites may have modules of the same name.
        for name in set(sys.modules) - modules:
            origin = getattr(sys.modules[name], "__file__", None) or ""
            if (
                origin.startswith(f"{file.top}/")
                and "/site-packages/" not in origin[len(file.top) :]
            ):
                del sys.modules[name]
