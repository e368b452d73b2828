import pytest

from syclspec.asciidoc import read_document


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        path = tmp_path / "spec.adoc"
        path.write_bytes(text.encode())
        return read_document(path, **options)

    return read
