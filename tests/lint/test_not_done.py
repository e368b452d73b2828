"""A run that did less than it was asked to is never green."""

import pytest

import syclspec
from core_sample import write_checkout
from support import run_syclspec, source_block, write_spec

FUNCTION = source_block("namespace sycl::ext::acme {\nint lane_count(const device& dev);\n}")
DESCRIBED = f"{FUNCTION}\n_Returns:_ The lanes.\n"


def lint(path, **rules):
    return syclspec.lint_specs(path, syclspec.Config(lint=syclspec.LintConfig(**rules)))


@pytest.mark.parametrize(
    "text",
    [
        "include::gone.adoc[]",
        "include::{unset}/api.adoc[]",
        f"////\n{DESCRIBED}",
        f"ifdef::never[]\n{DESCRIBED}",
        f"<<<<<<< ours\n{DESCRIBED}=======\n>>>>>>> theirs",
        DESCRIBED.replace("namespace", "namespce"),
        DESCRIBED.replace("int lane_count(", "int lane count("),
    ],
)
@pytest.mark.parametrize("select", [(), ("macro-name",)])
def test_a_loss_of_api_is_an_error_whatever_is_selected(tmp_path, text, select):
    report = lint(write_spec(tmp_path, text), select=select)
    assert any(each.loses_api and each.severity == "error" for each in report.findings)
    assert syclspec.exit_status(report) == 1


@pytest.mark.parametrize(
    "rules",
    [
        {"select": ("synopsis-compile",)},
        {"select": ("macro-name", "example-compile")},
        {"extend_select": ("clause-compile",)},
        {"select": ("macro-name",), "ignore": ("macro-name",)},
    ],
)
def test_a_selected_rule_that_cannot_run(tmp_path, rules):
    report = lint(write_spec(tmp_path, DESCRIBED), **rules)
    assert [each.rule for each in report.incomplete] == ["rule-not-run"]
    assert syclspec.exit_status(report) == 2


def test_without_headers_the_other_rules_still_report(tmp_path):
    spec = write_spec(tmp_path, "See <<nowhere>>.")
    run = run_syclspec("lint", spec, "--compile", "--sycl-root", tmp_path)
    assert run.returncode == 2 and "xref-broken" in run.stdout and "sycl.hpp" in run.stderr


def test_the_core_specification_is_refused(tmp_path):
    write_checkout(tmp_path)
    report = lint(tmp_path / "adoc/syclbase.adoc")
    assert "does not support the core" in report.incomplete[0].message
    assert syclspec.exit_status(report) == 2 and not report.findings


def test_updating_a_baseline_drops_only_what_was_checked_and_says_so(tmp_path):
    def update(*options):
        arguments = "lint", ".", "--baseline", "known.json", "--update-baseline", *options
        return run_syclspec(*arguments, cwd=tmp_path).stdout, (tmp_path / "known.json").read_text()

    entry = "sycl_ext_acme_lanes/xref-broken/nowhere"
    write_spec(tmp_path, "See <<nowhere>>.")
    assert entry in update()[1]
    write_spec(tmp_path, "Mended.")
    assert entry in update("--select", "macro-name")[1]
    said, kept = update()
    assert entry in said and entry not in kept
