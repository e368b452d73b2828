"""SARIF and workflow commands, as GitHub needs them."""

import json
from dataclasses import replace

import pytest

import syclspec
from support import run_syclspec, write_spec
from syclspec.lint import describe_rules
from syclspec.model import Edit, Finding, LintReport, Severity

FINDING = Finding(
    rule="macro-name",
    severity=Severity.ERROR,
    file="my specs/a,b.adoc",
    line=12,
    column=7,
    length=3,
    message="100% {wrong}.\n::error::more",
    remedy="Write `Y`.",
    fix=Edit(line=12, column=7, old="XXX", new="Y"),
)


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def sarif_run(*findings):
    return json.loads(syclspec.format_report(LintReport(findings=findings), "sarif"))["runs"][0]


def test_an_annotation_is_one_line_whatever_the_message():
    assert syclspec.format_report(LintReport(findings=(FINDING,)), "github") == (
        "::error file=my specs/a%2Cb.adoc,line=12,col=7,endColumn=10,title=macro-name::"
        "100%25 {wrong}.%0A::error::more%0AWrite `Y`.\n"
    )


def test_a_result_has_its_range_its_fix_and_doubled_braces():
    [result] = sarif_run(FINDING)["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20specs/a%2Cb.adoc"},
        "region": {"startLine": 12, "startColumn": 7, "endLine": 12, "endColumn": 10},
    }
    assert result["message"]["text"].startswith("100% {{wrong}}.")
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["insertedContent"]["text"] == "Y"


def test_known_findings_are_left_out():
    assert sarif_run(replace(FINDING, known=True))["results"] == []


def test_every_rule_has_what_code_scanning_requires():
    rules = {rule.id: rule for rule in describe_rules()}
    listed = sarif_run(*(replace(FINDING, rule=name) for name in rules))["tool"]["driver"]["rules"]
    assert {each["id"] for each in listed} == rules.keys()
    for each in listed:
        summary = rules[each["id"]].summary.replace("{", "{{").replace("}", "}}")
        assert each["shortDescription"]["text"] == summary
        assert each["fullDescription"]["text"].startswith(summary)
        assert len(each["fullDescription"]["text"]) <= 1024 and each["help"]["text"]


@pytest.mark.parametrize(("folder", "path"), [("doc/specs", "."), ("build", "../doc"), ("..", "")])
def test_paths_are_relative_to_the_repository_from_any_folder(tmp_path, folder, path):
    spec = write_spec(tmp_path / "doc/specs", "See <<nowhere>>.")
    (tmp_path / "build").mkdir()
    expected = spec.relative_to(tmp_path).as_posix()
    for form, place in (("sarif", f'"uri": "{expected}"'), ("github", f"file={expected},")):
        run = run_syclspec("lint", path or spec, "--format", form, cwd=tmp_path / folder)
        assert place in run.stdout
