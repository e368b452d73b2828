"""What users stored with a release opens whole. The files in stored/ are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

import syclspec
from support import REPOSITORY
from syclspec.baseline import read_baseline
from syclspec.documents import to_json


@pytest.fixture(autouse=True, params=["1"])
def project(request, tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY / "tests/stored" / request.param, tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")


def holds(whole, part):
    """Whether a JSON value has all of another, and perhaps further fields."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize(
    ("name", "read"), [("results.json", syclspec.load_results), ("baseline.json", read_baseline)]
)
def test_a_document_loses_nothing(name, read):
    assert holds(json.loads(to_json(read(Path(name)))), json.loads(Path(name).read_text()))


def test_settings_tests_and_baseline_give_the_same_verdicts():
    def verdicts(run):
        return {(result.id, result.outcome, result.known) for result in run.results}

    run = syclspec.conform_specs(config=syclspec.load_config())
    assert verdicts(syclspec.load_results("results.json")) <= verdicts(run)
    assert syclspec.exit_status(run) == 0


def test_generating_again_keeps_the_filled_in_test():
    report = syclspec.generate_files("specs", output="out", targets=["tests"])
    module = Path("out/tests/test_sycl_ext_acme_lanes.py").read_text()
    assert (module.count("def test_count_lanes_returns"), "result == 8" in module) == (1, True)
    assert syclspec.exit_status(report) == 0
