import importlib.util

import pytest

import syclspec


@pytest.fixture(scope="session")
def generated_module(tmp_path_factory):
    """Generate the Python module of one spec, and import it."""

    def load(spec):
        output = tmp_path_factory.mktemp("generated")
        syclspec.generate_files(spec, output=output, targets=["python"])
        (path,) = (output / "python").glob("*.py")
        found = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(found)
        found.loader.exec_module(module)
        return module

    return load


@pytest.fixture(scope="session")
def dpctl():
    importlib.import_module("syclspec.bindings")
    importlib.import_module("dpctl.memory")
    return importlib.import_module("dpctl")
