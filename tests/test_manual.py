"""The manual is true: its samples run as written, and its links and option names exist.

Each page is run in order, in a fresh folder. A `console` block holds commands and lines of their
output, where `...` is any text. A block after "Save ... as `path`" is a file. Other `python` blocks
are one program, and other `toml` blocks are settings. An `sh` block holds commands that need
something from outside, such as a checkout, so only their options are checked.
"""

import importlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import syclspec
from support import REPOSITORY
from syclspec.cli import cli

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").rglob("*.md"))]
BLOCK = re.compile(r"(?P<prose>.*?)^```(?P<language>\w*)\n(?P<body>.*?)^```$", re.S | re.M)
RUN = ("console", "python", "sh", "toml")
SPEC = REPOSITORY / "specs/supported/sycl_khr_default_context.adoc"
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


def check_options(commands):
    for line in commands.replace("\\\n", " ").splitlines():
        words = shlex.split(re.split(r" [|>]", line)[0], comments=True)
        if "syclspec" in words[:1]:
            cli.get_command(click.Context(cli), words[1]).make_context(words[1], words[2:])


def blocks(page):
    return list(BLOCK.finditer(page.read_text("utf-8")))


def pages_with_samples():
    for page in PAGES:
        run = [each["body"] for each in blocks(page) if each["language"] in RUN]
        marks = [pytest.mark.external] * any("$ git " in body for body in run)
        if run:
            yield pytest.param(page, id=page.stem, marks=marks)


@pytest.mark.parametrize("page", list(pages_with_samples()))
def test_a_pages_samples_run_as_written(page, tmp_path):
    program = ""
    for block in blocks(page):
        language, body = block["language"], block["body"]
        saved = re.search(r"Save\s[^.`]*?\bas\s`(.+?)`", block["prose"])
        if language == "console":
            run_session(body, tmp_path)
        elif saved:
            (tmp_path / saved[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / saved[1]).write_text(body)
        elif language == "python":
            program += body
        elif language == "sh":
            check_options(body)
        elif language == "toml" and "[language" not in body:  # which is an editor's
            name = "pyproject.toml" if "[tool.syclspec" in body else "sample.toml"
            (tmp_path / name).write_text(body)
            syclspec.lint_specs(
                SPEC, syclspec.Config(lint=syclspec.load_config(tmp_path / name).lint)
            )
            (tmp_path / name).unlink()
    if program:
        (tmp_path / "samples.py").write_text(program)
        run_session("$ python samples.py", tmp_path)


@pytest.mark.parametrize("module", ["syclspec", "syclspec.model", "syclspec.testing"])
def test_only_what_the_manual_shows_is_exported(module):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    names = importlib.import_module(module).__all__
    assert [name for name in names if not re.search(rf"[`@.]{name}\b|\b{name}\(", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if fragment:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert fragment in anchors, f"{file}#{fragment}"


def test_every_option_is_in_the_reference():
    page = (REPOSITORY / "docs/commands.md").read_text("utf-8")
    context = click.Context(cli)
    commands = [cli.get_command(context, name) for name in cli.list_commands(context)]
    options = {p.opts[0] for c in commands for p in c.params if isinstance(p, click.Option)}
    assert [option for option in options if not re.search(rf"`{option}[` ]", page)] == []
