from dataclasses import replace
from xml.etree import ElementTree

import pytest

import syclspec
from sample_runs import HOSTILE, sample_run
from syclspec.model import Edit, Finding, LintReport, Outcome, Severity

FINDING = Finding(
    id="x/macro-name/X",
    rule="macro-name",
    severity=Severity.ERROR,
    file="my specs/a,b.adoc",
    line=12,
    column=7,
    length=3,
    message="100% wrong.\n::error::injected",
    remedy="Write `Y`.",
    excerpt="macro\tOLD here",
    fix=Edit(line=12, column=7, old="OLD", new="Y"),
)


def all_known(run):
    results = tuple(replace(r, known=r.outcome is Outcome.FAIL) for r in run.results)
    return replace(run, results=results)


def test_text_has_a_table_then_each_failure_with_both_sides():
    text = syclspec.format_report(sample_run())
    rows = [line.split() for line in text.splitlines()]
    assert ["headers", "4", ".", "."] in rows
    assert ["opencl:cpu:0", "2", "1", "."] in rows
    assert "3 of 4 requirements checked" in text
    assert text.index("no test") < text.index("lanes0.asciidoc:41") < text.index("lanes.hpp:7")
    assert "\x1b" not in text


def test_junit_passes_only_what_passed():
    root = ElementTree.fromstring(syclspec.format_report(sample_run(), "junit"))
    assert [root.get(count) for count in ("tests", "failures", "skipped")] == ["8", "1", "1"]
    assert HOSTILE[:40] in root.find(".//failure").text
    known = ElementTree.fromstring(syclspec.format_report(all_known(sample_run()), "junit"))
    assert (known.get("failures"), known.get("skipped")) == ("0", "2")


def test_results_come_back_whole(tmp_path):
    path = tmp_path / "results.json"
    path.write_text(syclspec.format_report(sample_run(), "json"), encoding="utf-8")
    assert syclspec.load_results(path) == sample_run()


def test_the_caret_is_under_the_fault():
    lines = syclspec.format_report(LintReport(findings=(FINDING,))).splitlines()
    excerpt = next(index for index, line in enumerate(lines) if "OLD" in line)
    assert lines[excerpt].index("OLD") == lines[excerpt + 1].index("^^^")


@pytest.mark.parametrize(
    ("report", "status"),
    [
        (sample_run(broken=()), 0),
        (sample_run(), 1),
        (all_known(sample_run()), 0),
        (replace(sample_run(broken=()), refusals=("no",)), 1),
        (replace(sample_run(broken=()), interrupted=True), 2),
        (replace(sample_run(), unreadable=(FINDING,)), 2),
        (LintReport(findings=(FINDING,)), 1),
        (LintReport(findings=(replace(FINDING, known=True),)), 0),
        (LintReport(findings=(replace(FINDING, severity=Severity.WARNING),)), 0),
    ],
)
def test_exit_status(report, status):
    assert syclspec.exit_status(report) == status
