import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SUITES = Path(__file__).resolve().with_name("conformance")


def pytest_configure(config):
    """Most bundled suites are for specs that we do not have."""
    config.addinivalue_line("sycl_specs", "../shared/corpus/specs")


def pytest_collect_file(file_path):
    """As under `conform`, a suite may import from its own folder and from the one above."""
    if file_path.is_relative_to(SUITES):
        sys.path += {str(SUITES), str(file_path.parent)}.difference(sys.path)


@pytest.fixture(scope="session")
def shared():
    """Real specs and fault cases, kept beside the repository because they are others' text."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("needs ../shared")
    return folder


@pytest.fixture(scope="session")
def corpus_spec(shared):
    """The path of a corpus spec, from its extension's name."""
    return {path.stem: path for path in (shared / "corpus/specs").rglob("sycl_*")}.__getitem__
