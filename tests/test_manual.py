"""The manual is true: its guides run as written, and its links and option names exist.

In a guide, a `console` block holds commands and lines of their output, where `...` is any text. A
block after "Save ... as `path`" is a file.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import syclspec
from support import REPOSITORY
from syclspec.cli import cli

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?P<prose>.*?)^```(?P<language>\w*)\n(?P<body>.*?)^```$", re.S | re.M)
ENVIRONMENT = {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{
        f"GIT_{role}_{field}": "test"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    },
}


def run_session(session, folder):
    for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
        command, *expected = step.splitlines()
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            cwd=folder,
            env=os.environ | ENVIRONMENT,
            capture_output=True,
            text=True,
        )
        status = re.search(r"# exits (\d)", command)
        assert done.returncode == (int(status[1]) if status else 0), f"{command}\n{done.stdout}"
        for line in expected:
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert re.search(f"^{pattern}", done.stdout, re.M), f"{command}\n{line}\n{done.stdout}"


@pytest.mark.parametrize(
    "guide", [pytest.param("author", marks=pytest.mark.external), "implementer", "tester"]
)
def test_a_guide_runs_as_written(guide, tmp_path):
    blocks = list(BLOCK.finditer((REPOSITORY / f"docs/guides/{guide}.md").read_text("utf-8")))
    assert any(block["language"] == "console" for block in blocks)
    for block in blocks:
        if block["language"] == "console":
            run_session(block["body"], tmp_path)
        elif saved := re.search(r"Save [\w ]+ as `(.+?)`", block["prose"]):
            (tmp_path / saved[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / saved[1]).write_text(block["body"])


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (REPOSITORY / "docs/python-api.md").read_text("utf-8")
    names = {}
    for block in BLOCK.finditer(page):
        exec(block["body"], names)
    assert names["status"] == 0
    assert [name for name in syclspec.__all__ if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_in_the_reference():
    page = (REPOSITORY / "docs/commands.md").read_text("utf-8")
    context = click.Context(cli)
    commands = [cli.get_command(context, name) for name in cli.list_commands(context)]
    options = {p.opts[0] for c in commands for p in c.params if isinstance(p, click.Option)}
    assert [option for option in options if not re.search(rf"`{option}[` ]", page)] == []
