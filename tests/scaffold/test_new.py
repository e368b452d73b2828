import subprocess

import pytest

import syclspec
from support import run_syclspec

NAMES = ["sycl_ext_acme_wide_lanes", "sycl_khr_wide_lanes"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "folder", ["my specs", "proposed", "experimental", "supported", "deprecated", "removed"]
)
def test_a_new_spec_lints_clean(tmp_path, name, folder):
    made = syclspec.new_spec(name, tmp_path / folder)
    assert syclspec.lint_specs(made.file).findings == ()
    extension = syclspec.load(made.file)
    assert (extension.name, extension.feature_macro.name) == (name, name.upper())
    assert [requirement.kind for requirement in extension.requirements] == ["returns"]
    assert len(extension.examples) == 1


def test_new_specs_compile_together(tmp_path):
    for name in (*NAMES, "sycl_ext_acme_2d"):
        syclspec.new_spec(name, tmp_path)
    report = syclspec.lint_specs(tmp_path, compile=True)
    assert report.findings == () and "example-compile" in report.rules


@pytest.mark.external
@pytest.mark.parametrize("name", NAMES)
def test_a_new_spec_renders(tmp_path, name):
    file = syclspec.new_spec(name, tmp_path).file
    command = ["asciidoctor", "--verbose", "--failure-level=INFO", "-o", "-", file]
    page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"<h1>{name}</h1>" in page and "<table" in page


@pytest.mark.parametrize("existing", ["sycl_khr_a.adoc", "SYCL_KHR_A.asciidoc"])
def test_nothing_is_overwritten(tmp_path, existing):
    (tmp_path / existing).write_text("Mine.")
    run = run_syclspec("new", "sycl_khr_a", cwd=tmp_path)
    assert run.returncode == 2 and "exists already" in run.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine."]


@pytest.mark.parametrize(
    "name",
    ["lanes", "sycl_ext_acme", "sycl_ext_khr_a", "../sycl_khr_a", "sycl_khr_a b", "sycl_khr_a\n"],
)
def test_a_bad_name_is_refused(tmp_path, name):
    with pytest.raises(syclspec.SyclspecError, match="sycl_ext_<vendor>_<name>"):
        syclspec.new_spec(name, tmp_path)
    assert not any(tmp_path.iterdir())
