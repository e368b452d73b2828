from dataclasses import replace

import pytest

import syclspec
from sample_runs import CPU, sample_run
from support import run_syclspec


def columns(tmp_path, *runs):
    return syclspec.write_html(runs, tmp_path / "page.html").columns


def test_runs_that_agree_share_columns(tmp_path):
    other_machine = replace(sample_run(), devices=(replace(CPU, name="Other"),))
    found = columns(tmp_path, sample_run(), sample_run(extensions=2), other_machine)
    assert found == ("Acme 2.0, headers", "Acme 2.0, opencl:cpu:0", "Acme 2.0, opencl:cpu:0")


def test_a_rerun_that_disagrees_hides_nothing(tmp_path):
    found = columns(tmp_path, sample_run(), sample_run(broken=()))
    assert found[2:] == ("Acme 2.0 (run 2), headers", "Acme 2.0 (run 2), opencl:cpu:0")
    assert "1 of 8 results changed" in (tmp_path / "page.html").read_text("utf-8")


def test_a_test_that_cannot_exist_is_not_counted_against_the_headers(tmp_path):
    run = sample_run(functions=1)
    reasoned = replace(run.results[1], id=f"{run.results[0].id}/test_preconditions")
    assert columns(tmp_path, replace(run, results=(reasoned,))) == ("Acme 2.0, opencl:cpu:0",)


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
