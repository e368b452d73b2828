import re
from dataclasses import replace

import pytest

import syclspec
from sample_runs import on_two_devices, sample_run, with_results
from support import run_syclspec
from syclspec.model import Finding, Outcome, Result


def columns(tmp_path, *runs):
    return syclspec.write_html(runs, tmp_path / "page.html").columns


def words(tmp_path, *runs):
    """The page's text, without its markup."""
    columns(tmp_path, *runs)
    body = (tmp_path / "page.html").read_text("utf-8").partition("<main>")[2]
    return " ".join(re.sub(r"<[^>]*>", "", body.replace("<td", " <td")).split())


def test_runs_are_named_by_file_and_date_newest_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, day in (("old.json", "01"), ("new.json", "02")):
        run = replace(sample_run(), date=f"2026-03-{day}T02:30:00+00:00")
        (tmp_path / name).write_text(syclspec.format_report(run, "json"), "utf-8")
    assert columns(tmp_path, "old.json", "new.json")[::2] == (
        "Acme 2.0 (new.json, 2026-03-02 02:30 UTC), headers",
        "Acme 2.0 (old.json, 2026-03-01 02:30 UTC), headers",
    )


FINE, BROKEN = sample_run(broken=()), sample_run()
KNOWN = with_results(BROKEN, lambda r: r.faults, known=True)


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (BROKEN, BROKEN, "0 new failures and 0 other changes"),
        (FINE, BROKEN, "1 new failure and 0 other changes"),
        (BROKEN, FINE, "0 new failures and 1 other change "),
        (FINE, KNOWN, "0 new failures and 1 other change "),
        (KNOWN, BROKEN, "1 new failure and"),
        (BROKEN, with_results(BROKEN, lambda r: r.faults, faults=("crash",)), "1 new failure and"),
        (replace(BROKEN, results=BROKEN.results[:3]), BROKEN, "1 new failure and"),
        (BROKEN, sample_run(extensions=2), "1 new failure and 0 other changes"),
        (BROKEN, on_two_devices(BROKEN), "1 new failure and 0 other changes"),
    ],
)
def test_a_failure_that_the_earlier_run_lacked_is_listed_first(tmp_path, before, after, said):
    assert words(tmp_path, before, after).startswith(f"What changed {said}")


def test_a_run_is_compared_with_the_last_one_on_its_implementation(tmp_path):
    other = replace(BROKEN, implementation=replace(BROKEN.implementation, name="Other"))
    text = words(tmp_path, sample_run("1.0", broken=()), other, BROKEN)
    assert "1 new failure and 0 other changes from Acme 1.0 to Acme 2.0" in text


def test_an_untested_requirement_is_counted_and_listed_once(tmp_path):
    run = with_results(BROKEN, lambda r: r.outcome == "untested", id="x/test_later")
    text = words(tmp_path, on_two_devices(run))
    assert "✓ 2 pass ✗ 1 fail ○ 1 untested 3 of 4 checked" in text
    assert "4 requirements, 7 checks" in text
    assert text.count("untested") == 2  # in the matrix, and in its row


def test_a_reference_headers_results_are_not_the_implementations(tmp_path):
    run = with_results(sample_run(extensions=2), lambda r: "lanes1" in r.id, reference="a/b.hpp")
    implementation, _, reference = words(tmp_path, run).partition("Checked against syclspec's")
    assert ("lanes0" in implementation, "lanes1" in implementation) == (True, False)
    assert "Reference header, run on Acme 2.0" in reference
    assert "results are those of syclspec's reference header" in syclspec.format_report(run)


def test_what_was_not_done_stands_at_the_top(tmp_path):
    lost = Finding(rule="x", severity="error", file="a.adoc", line=4, message="It is cut off.")
    run = replace(FINE, incomplete=(lost,))
    assert words(tmp_path, run).startswith("Acme 2.0: a.adoc:4: It is cut off.")
    assert 'name="a.adoc:4"' in syclspec.format_report(run, "junit")


def class_without_noexcept():
    def result(name, section, **about):
        about = {"outcome": Outcome.FAIL, "faults": ("not-noexcept",), **about}
        return Result(id=f"core/{name}", extension="core", subject=name, section=section, **about)

    members = (result(f"sycl::range::m{n}", f"4.9.{n}. Member {n}") for n in range(1, 4))
    results = (
        result("sycl::range", "4.9. Ranges", outcome=Outcome.PASS, faults=()),
        *members,
        *(result(f"sycl::f{n}", "4.17.2. Math") for n in range(3)),
    )
    return replace(FINE, extensions=(), devices=(), results=results, timings=())


def test_failures_with_one_cause_stand_together(tmp_path):
    text = syclspec.format_report(class_without_noexcept())
    assert "3 results have one cause: not-noexcept in sycl::range\n    sycl::range::m2" in text
    assert text.count("\nfail  ") == 4  # the class's, and each unrelated function's
    assert "not-noexcept in sycl::range 3 checks" in words(tmp_path, class_without_noexcept())


def test_results_are_summed_by_section(tmp_path):
    rows = [line.split() for line in syclspec.format_report(class_without_noexcept()).split("\n")]
    assert rows.index(["4.9.", "Ranges", "1", "3"]) + 1 == rows.index(["4.17", "(Math)", ".", "3"])
    assert "4.9. Ranges ✓ 1 pass ✗ 3 fail" in words(tmp_path, class_without_noexcept())


@pytest.mark.parametrize(
    ("ratio", "spread", "said"),
    [
        (1.5, (1.25, 1.6), "this run is 1.50 times slower (1.25 to 1.60)"),
        (0.5, (0.4, 0.8), "the --against side is 2.00 times slower (1.25 to 2.50)"),
        (1.1, (0.9, 1.2), "neither is clearly slower"),
    ],
)
def test_the_slower_side_is_named(tmp_path, ratio, spread, said):
    run = replace(FINE, timings=(replace(FINE.timings[0], ratio=ratio, ratio_spread=spread),))
    assert said in words(tmp_path, run)
    assert said in syclspec.format_report(run)


def test_only_our_own_page_is_overwritten(tmp_path):
    (tmp_path / "page.html").write_text("<p>Mine</p>")
    with pytest.raises(syclspec.SyclspecError, match="left alone"):
        columns(tmp_path, sample_run())
    assert (tmp_path / "page.html").read_text() == "<p>Mine</p>"


def test_the_command_names_a_file_that_is_not_results(tmp_path):
    (tmp_path / "lint.json").write_text('{"schema_version": 1, "findings": []}')
    run = run_syclspec("report", "lint.json", "-o", "page.html", cwd=tmp_path)
    assert run.returncode == 2
    assert "lint.json: This is not a file of results" in run.stderr
