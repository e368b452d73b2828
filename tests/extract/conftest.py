import textwrap

import pytest

from support import write_spec
from syclspec.config import Config
from syclspec.extract import read_spec


@pytest.fixture
def read(tmp_path):
    """The extension of a made-up spec with this Interface section."""

    def read(interface, *errata, versions=(1,)):
        path = write_spec(tmp_path, textwrap.dedent(interface), versions=versions)
        return read_spec(path, Config(errata=errata)).extension

    return read
