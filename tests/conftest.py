from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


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
