"""Our own specs: what they say of themselves, and that the words are ours."""

import re
import subprocess

import pytest

from syclspec import bundled

SPECS = sorted(bundled.SPECS.glob("*/sycl_*"))
CODE_AND_MARKUP = re.compile(r"^----$.*?^----$|^[\[:=.][^\n]*|`[^`]*`|https:\S+", re.M | re.S)
RUN = 10  # words
each_spec = pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.stem)


def runs_of_words(path):
    words = re.findall(r"\w+", CODE_AND_MARKUP.sub(" ", path.read_text()).lower())
    return {" ".join(words[start : start + RUN]) for start in range(len(words) - RUN + 1)}


def test_each_spec_has_a_suite():
    suites = {test.parent.name for test in bundled.SUITES.glob("*/test_*.py")}
    assert len(suites & {spec.stem for spec in SPECS}) == len(SPECS) == 12


@each_spec
def test_says_that_it_is_independent(spec):
    assert "independent description" in spec.read_text()


@each_spec
def test_no_line_ends_in_an_accidental_line_break(spec):
    assert not re.findall(r".* \+$", spec.read_text(), re.M)


def test_no_sentence_comes_from_upstream(shared):
    theirs = set().union(*map(runs_of_words, (shared / "corpus/specs").rglob("sycl_*")))
    assert len(theirs) > 10_000
    assert {run for spec in SPECS for run in runs_of_words(spec) & theirs} == set()


@pytest.mark.external
def test_asciidoctor_renders_them_without_complaint(tmp_path):
    command = ["asciidoctor", "--verbose", "-a", "attribute-missing=warn", "-D", tmp_path, *SPECS]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert len(list(tmp_path.glob("*.html"))) == len(SPECS)
