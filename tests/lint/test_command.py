"""Choosing rules, baselines, `--fix` and `--explain`."""

import json
import re

import pytest

import syclspec
from support import REPOSITORY, run_syclspec, source_block, spec_text, write_spec
from syclspec.lint import rules_page

TWO_FAULTS = "{}\nSee <<first>>.\n\nCall `queue:wait`, and see <<second>>.\n"


def subjects(path, **rules):
    config = syclspec.Config(lint=syclspec.LintConfig(**rules))
    return [finding.subject for finding in syclspec.lint_specs(path, config).findings]


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("", ["first", "queue:wait", "second"]),
        ("// syclspec: ignore xref-broken", ["queue:wait", "second"]),
        ("//SYCLSPEC: Ignore single-colon, XREF-BROKEN -- see, below\n", ["queue:wait", "second"]),
        ("// syclspec: ignore-file xref-broken", ["queue:wait"]),
        ("// syclspec: select xref-broken", ["first", "second"]),
    ],
)
def test_comments_choose_rules(tmp_path, comment, left):
    assert subjects(write_spec(tmp_path, TWO_FAULTS.format(comment))) == left


@pytest.mark.parametrize(
    ("above", "code", "left"),
    [
        ("// syclspec: ignore vendor-namespace\n", "int a();\n\nint b();", []),
        ("", "int a(); // syclspec: ignore vendor-namespace\nint b();", ["sycl::b()"]),
        ("", "int a();\n// syclspec: ignore vendor-namespace\nint b();", ["sycl::a()"]),
    ],
)
def test_comments_on_code(tmp_path, above, code, left):
    spec = write_spec(tmp_path, above + source_block(f"namespace sycl {{\n{code}\n}}"))
    assert subjects(spec, select=("vendor-namespace",)) == left


def test_the_configuration_chooses_rules(tmp_path):
    spec = write_spec(tmp_path, TWO_FAULTS.format(""))
    assert subjects(spec, ignore=("xref-broken",)) == ["queue:wait"]
    assert subjects(spec, select=("xref-broken",)) == ["first", "second"]
    with pytest.raises(syclspec.SyclspecError, match="Did you mean `xref-broken`"):
        subjects(spec, ignore=("xref-brokn",))


def test_a_baseline_survives_moved_lines_and_files(tmp_path):
    text = TWO_FAULTS.format("") + "\n|====\n|a\n|===\n"
    old = write_spec(tmp_path / "specs", text)
    config = syclspec.Config(baseline=tmp_path / "baseline.json")
    syclspec.lint_specs(old, config, update_baseline=True)
    report = syclspec.lint_specs(write_spec(tmp_path / "new", f"See <<third>>.\n{text}"), config)
    assert [finding.subject for finding in report.findings if not finding.known] == ["third"]
    assert len({finding.id for finding in report.findings}) == 5 and not report.stale_baseline


@pytest.mark.parametrize(("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("", " \t\r\n")])
def test_fix_changes_no_other_byte(tmp_path, start, line_end):
    def content(folder, colon, name, closer, comment):
        code = f"namespace sycl::ext::acme {{\nint f(int numBytes);\n}} // namespace {comment}"
        text = spec_text(
            source_block(code)
            + f"\n_Returns:_ \u00e9\u2028 numBytes, `{name}`.\n\n== More\n\n"
            + f"\tqueue:wait\n\nSee `queue{colon}wait`, `queue{colon}wait`, <<nowhere>> and "
            + f"link:../{folder}/sycl_ext_acme_base.asciidoc#overview[it].\n\n|====\n|a\n{closer}"
        )
        return (start + text.rstrip().replace("\n", line_end)).encode()

    write_spec(tmp_path / "supported", "", "sycl_ext_acme_base")
    spec = write_spec(tmp_path / "supported", "")
    spec.write_bytes(content("proposed", ":", "num_bytes", "|===", "acme::ext::sycl"))
    report = syclspec.lint_specs(tmp_path, fix=True)
    assert spec.read_bytes() == content("supported", "::", "numBytes", "|====", "sycl::ext::acme")
    assert len(report.fixed) == 6 and [f.rule for f in report.findings] == ["xref-broken"]
    assert all(syclspec.explain_rule(finding.rule).fixable for finding in report.fixed)
    assert not syclspec.lint_specs(tmp_path, fix=True).fixed


def test_the_command(tmp_path):
    write_spec(tmp_path, TWO_FAULTS.format(""))
    run = run_syclspec("lint", ".", "--fix", cwd=tmp_path)
    assert run.returncode == 1 and "fixed [single-colon]" in run.stdout
    assert re.search(r"\| See <<first>>\.\n +\|       \^{5}\n", run.stdout)
    assert run_syclspec("lint", ".", "--ignore", "xref-broken", cwd=tmp_path).returncode == 0
    explained = json.loads(run_syclspec("lint", "--explain", "macro-name", "--format=json").stdout)
    assert explained["severity"] == "error" and "upper case" in explained["text"]


def test_the_page_of_rules_is_current():
    assert (REPOSITORY / "docs/rules.md").read_text() == rules_page()


def test_our_specs_are_clean():
    assert syclspec.lint_specs(REPOSITORY / "specs").findings == ()


def test_the_errors_of_the_corpus(shared):
    """Each of these is a real fault."""
    report = syclspec.lint_specs(shared / "corpus/specs")
    errors = {
        (re.sub(r"^sycl_ext_(oneapi_)?", "", finding.id.partition("/")[0]), finding.rule)
        for finding in report.findings
        if finding.severity == "error"
    }
    assert errors == {
        ("barrier", "link-moved"),
        ("barrier", "name-collision"),
        ("bfloat16", "macro-missing"),
        ("bfloat16_math_functions", "vendor-prefix"),
        ("cache_size", "macro-name"),
        ("cache_size", "name-collision"),
        ("enqueue_barrier", "status-mismatch"),
        ("enqueue_functions", "cpp-invalid"),
        ("enqueue_functions", "name-collision"),
        ("group_load_store", "cpp-invalid"),
        ("intel_cache_config", "status-mismatch"),
        ("local_memory", "status-mismatch"),
        ("prefetch", "name-collision"),
        ("properties", "block-unclosed"),
        ("properties", "table-unclosed"),
        ("sub_group_mask", "cpp-invalid"),
    }


def test_many_files_give_what_each_gives_alone(tmp_path):
    """Enough files to be shared among processes, with one that cannot be read."""
    for number in range(20):
        write_spec(tmp_path, f"See <<gone{number}>>.", f"sycl_ext_acme_lanes{number:02}")
    (tmp_path / "sycl_ext_acme_lanes07.asciidoc").write_bytes(b"\xff")
    run = run_syclspec("lint", ".", "--format", "json", cwd=tmp_path)
    report = json.loads(run.stdout)
    assert run.returncode == 2 and "lanes07" in report["unreadable"][0]["file"]
    assert [f["subject"] for f in report["findings"]] == [f"gone{n}" for n in range(20) if n != 7]
