import subprocess
from pathlib import Path

import pytest

import syclspec
from support import source_block, write_spec

pytestmark = pytest.mark.external

TWO = source_block("namespace sycl::ext::acme {\nvoid f();\nvoid g();\n}")
ONE = source_block("namespace sycl::ext::acme {\nvoid f();\n}")


def commit():
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(["git", *identity, "commit", "-q", "--no-gpg-sign", "-m", "Specs"], check=True)


@pytest.fixture
def spec(tmp_path, monkeypatch):
    top = tmp_path / "my specs"
    top.mkdir()
    monkeypatch.chdir(top)
    subprocess.run(["git", "init", "-q"], check=True)
    path = write_spec(Path("specs/supported"), TWO)
    commit()
    return path


def summary(*paths):
    return [(c.kind, c.subject, c.file) for c in syclspec.diff_against("HEAD", paths).changes]


@pytest.mark.parametrize(
    "paths", [(), ("specs",), ("specs/supported/sycl_ext_acme_lanes.asciidoc",)]
)
def test_an_edit_is_found_and_placed_in_the_old_revision(spec, paths):
    assert summary(*paths) == []
    write_spec(spec.parent, ONE)
    assert summary(*paths) == [("removed", "sycl::ext::acme::g", f"HEAD:{spec.as_posix()}")]


def test_a_moved_spec_is_followed(spec):
    spec.unlink()
    moved = write_spec(Path("specs/deprecated"), TWO)
    assert summary(moved) == [("changed", "sycl_ext_acme_lanes", moved.as_posix())]


def test_a_deleted_spec_is_a_break(spec):
    spec.unlink()
    assert syclspec.exit_status(syclspec.diff_against("HEAD", spec)) == 1


def test_included_files_come_from_the_old_revision_too(spec):
    write_spec(spec.parent, "include::../../common/api.txt[]\n")
    Path("common").mkdir()
    Path("common/api.txt").write_text(TWO)
    commit()
    Path("common/api.txt").write_text(ONE)
    assert summary("specs") == [("removed", "sycl::ext::acme::g", "HEAD:common/api.txt")]


@pytest.mark.parametrize(
    ("ref", "path", "cause"),
    [
        ("nowhere", "specs", "does not know"),
        ("--all", ".", "does not know"),
        ("HEAD", "spex", "no spec"),
    ],
)
def test_bad_arguments_are_refused(spec, ref, path, cause):
    with pytest.raises(syclspec.SyclspecError, match=cause):
        syclspec.diff_against(ref, path)
