import importlib
import sys
from pathlib import Path

import pytest

import syclspec
from support import REPOSITORY, source_block, write_spec

sys.path.insert(0, str(REPOSITORY))
from benchmarks.python_coverage import load_module

from syclspec import bindings


@pytest.fixture(scope="session")
def generated_module(tmp_path_factory):
    """Generate the Python module of one spec, and import it."""

    def load(spec):
        output = tmp_path_factory.mktemp("generated")
        syclspec.generate_files(spec, output=output, targets=["python"])
        (path,) = (output / "python").glob("*.py")
        return load_module(path)

    return load


@pytest.fixture(scope="session")
def made_up_module(generated_module, tmp_path_factory):
    """The module of a synopsis, or the one at a path, whose calls go to lanes.hpp."""

    def load(given):
        if isinstance(given, Path):
            module = load_module(given)
        else:
            spec = write_spec(tmp_path_factory.mktemp("spec"), source_block(given))
            module = generated_module(spec)
        bindings.configure(headers=[Path(__file__).with_name("lanes.hpp")])
        try:
            assert module.feature_version() == 2
        finally:
            bindings.configure()
        return module

    return load


@pytest.fixture(scope="session")
def dpctl():
    importlib.import_module("dpctl.memory")
    importlib.import_module("dpctl.program")
    return importlib.import_module("dpctl")


@pytest.fixture(scope="session")
def queue(dpctl):
    return dpctl.SyclQueue("cpu", property="in_order")
