"""The hook of .pre-commit-hooks.yaml, run by git and the real pre-commit."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from support import REPOSITORY, write_spec

pytestmark = pytest.mark.external

BASE = "sycl_ext_acme_base.asciidoc"


@pytest.fixture
def shell(tmp_path):
    folder = tmp_path / "repository"
    write_spec(folder / "supported", "", BASE.partition(".")[0])
    write_spec(folder / "supported", f"See link:{BASE}[it].\n\ninclude::part.txt[]")
    (folder / "supported/part.txt").write_text("A part.\n")
    # The hook as it is published, but with this environment's syclspec in place of a new install.
    hook = (REPOSITORY / ".pre-commit-hooks.yaml").read_text().replace(": python", ": system")
    settings = f"repos:\n- repo: local\n  hooks:\n{textwrap.indent(hook, '  ')}"
    (folder / ".pre-commit-config.yaml").write_text(settings)
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        **{
            f"GIT_{who}_{what}": "test"
            for who in ("AUTHOR", "COMMITTER")
            for what in ("NAME", "EMAIL")
        },
    }

    def run(command):
        return subprocess.run(
            f"exec 2>&1; {command}",
            shell=True,
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )

    started = run("git init -q && git add . && git commit -qm Start && pre-commit install")
    assert started.returncode == 0, started.stdout
    return run


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ("mkdir deprecated && git mv supported/*_base.* deprecated", "link-moved"),
        (f"git rm -q --cached supported/{BASE}", "link-"),
        ("echo 'See <<nowhere>>.' > supported/part.txt && git add -u", "xref-broken"),
        ("git worktree add -q ../other && cd ../other && git rm -q supported/part.txt", "include-"),
    ],
)
def test_a_commit_that_breaks_a_spec_which_it_does_not_touch_is_stopped(shell, change, rule):
    run = shell(f"{change} && git commit -m Change")
    assert run.returncode == 1 and f"error [{rule}" in run.stdout, run.stdout


def test_a_draft_that_is_not_tracked_stops_nothing(shell):
    draft = "echo '= <<draft>>' > supported/sycl_ext_acme_draft.adoc"
    run = shell(f"{draft} && echo More. >> supported/part.txt && git commit -am Change")
    assert run.returncode == 0 and "Passed" in run.stdout, run.stdout
