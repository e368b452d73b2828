import subprocess
from pathlib import Path

import pytest

import syclspec
from support import source_block, write_spec

pytestmark = pytest.mark.external

TWO = source_block("namespace sycl::ext::acme {\nvoid f();\nvoid g();\n}")
ONE = source_block("namespace sycl::ext::acme {\nvoid f();\n}")


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit():
    git("add", ".")
    git("commit", "--no-gpg-sign", "-m", "Specs")


@pytest.fixture
def spec(tmp_path, monkeypatch):
    top = tmp_path / "my specs"
    top.mkdir()
    monkeypatch.chdir(top)
    git("init", "-b", "main")
    path = write_spec(Path("specs/supported"), TWO)
    commit()
    return path


def summary(*paths):
    return [(c.kind, c.subject, c.file) for c in syclspec.diff_against("HEAD", paths).changes]


@pytest.mark.parametrize(
    "paths", [(), ("specs",), ("specs/supported/sycl_ext_acme_lanes.asciidoc",)]
)
def test_an_edit_is_found_and_placed_in_a_real_file(spec, paths):
    assert summary(*paths) == []
    write_spec(spec.parent, ONE)
    assert summary(*paths) == [("removed", "sycl::ext::acme::g", spec.as_posix())]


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
    assert summary("specs") == [("removed", "sycl::ext::acme::g", "common/api.txt")]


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


def test_a_removal_from_a_moved_spec_is_shown_in_its_new_file(spec):
    spec.unlink()
    moved = write_spec(Path("other/supported"), ONE)
    assert summary("other") == [("removed", "sycl::ext::acme::g", moved.as_posix())]


@pytest.mark.parametrize("link", ["common", "common/api.txt"])
def test_old_links_and_attributes_lead_to_old_files(spec, link):
    write_spec(spec.parent, ":api: ../../common/api.txt\n\ninclude::{api}[]\n")
    Path("real").mkdir()
    Path("real/api.txt").write_text(TWO)
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to("real" if link == "common" else "../real/api.txt")
    Path("specs/loop").symlink_to("loop")
    commit()
    assert summary("specs") == []
    Path("real/api.txt").write_text(ONE)
    assert summary("specs") == [("removed", "sycl::ext::acme::g", "real/api.txt")]


def test_a_submodule_is_read_at_the_commit_that_was_recorded(spec):
    Path("vendor").mkdir()
    git("init", "vendor")
    inner = write_spec(Path("vendor/supported"), TWO, "sycl_ext_acme_more")
    git("-C", "vendor", "add", ".")
    git("-C", "vendor", "commit", "--no-gpg-sign", "-m", "More")
    commit()
    write_spec(inner.parent, ONE, "sycl_ext_acme_more")
    assert summary() == [("removed", "sycl::ext::acme::g", inner.as_posix())]


def test_a_branch_is_not_blamed_for_what_main_gained(spec):
    git("branch", "topic")
    write_spec(spec.parent, TWO, "sycl_ext_acme_later")
    commit()
    git("checkout", "topic")
    assert syclspec.diff_against("main").changes == ()
    write_spec(spec.parent, ONE)
    commit()
    assert [c.subject for c in syclspec.diff_against("main").changes] == ["sycl::ext::acme::g"]
    git("clone", "--depth=1", "--no-single-branch", Path.cwd().as_uri(), "../shallow")
    with pytest.raises(syclspec.SyclspecError, match="unshallow"):
        syclspec.diff_against("origin/main", "../shallow")


def test_it_works_in_the_hook_of_a_linked_worktree(spec, monkeypatch):
    git("worktree", "add", "--detach", "../linked")
    monkeypatch.setenv("GIT_DIR", str(Path(".git/worktrees/linked").absolute()))
    monkeypatch.chdir("../linked")
    write_spec(spec.parent, ONE)
    assert summary("specs") == [("removed", "sycl::ext::acme::g", spec.as_posix())]


@pytest.mark.parametrize("side", ["old", "new"])
def test_lost_api_on_either_side_is_an_error_until_a_baseline_has_it(spec, side):
    write_spec(spec.parent, TWO.replace("void g();", "void g();\nint int x y;"))
    if side == "old":
        commit()
        write_spec(spec.parent, TWO)
    report = syclspec.diff_against("HEAD")
    assert [f.message.startswith("At HEAD") for f in report.incomplete] == [side == "old"]
    assert syclspec.exit_status(report) == 2
    config = syclspec.Config(baseline="known.json")
    syclspec.diff_against("HEAD", config=config, update_baseline=True)
    assert syclspec.exit_status(syclspec.diff_against("HEAD", config=config)) == 0
