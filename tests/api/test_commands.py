"""What scripts rely on: JSON that fits its schema, exit statuses and the stricter options."""

import json
from importlib.resources import files

import jsonschema
import pytest

import syclspec
from support import run_syclspec, source_block, write_spec
from syclspec.schemas import DOCUMENTS, derive

NAME = "sycl_ext_acme_lanes"
INTERFACE = source_block("namespace sycl::ext::acme {\nint lanes();\nint width();\n}")
HEADER = """#define SYCL_EXT_ACME_LANES 1
namespace sycl::ext::acme { int lanes(); long width(); }
"""
VALIDATE = ("validate", "specs", "--sycl-root", "impl")


def schema(name):
    return json.loads((files("syclspec.schemas") / f"{name}.schema.json").read_text())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Two specs, and an implementation that gets one function of the first wrong."""
    folder = tmp_path_factory.mktemp("my project")
    write_spec(folder / "specs/supported", INTERFACE + "\n_Returns:_ A number.\n")
    absent = source_block("namespace sycl::ext::acme {\nint tiles();\n}")
    write_spec(folder / "specs/supported", absent, "sycl_ext_acme_tiles")
    (folder / "impl/include/sycl").mkdir(parents=True)
    (folder / "impl/include/sycl/sycl.hpp").write_text(HEADER)
    (folder / "run.json").write_text(run_syclspec(*VALIDATE, "--format=json", cwd=folder).stdout)
    return folder


@pytest.mark.parametrize("name", DOCUMENTS)
def test_the_packaged_schema_is_current(name):
    assert schema(name) == json.loads(json.dumps(derive(name))), "run `make schemas`"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("model", ("model", "specs")),
        ("lint", ("lint", "specs")),
        ("explain", ("lint", "--explain", "macro-name")),
        ("diff", ("diff", "specs", f"specs/supported/{NAME}.asciidoc")),
        ("generate", ("generate", "specs", "-o", "out")),
        ("results", VALIDATE),
        ("report", ("report", "run.json", "-o", "page.html")),
        ("new", ("new", "sycl_ext_acme_other")),
        ("doctor", ("doctor",)),
    ],
)
def test_json_fits_its_schema(project, name, arguments):
    document = json.loads(run_syclspec(*arguments, "--format", "json", cwd=project).stdout)
    jsonschema.validate(document, schema(name))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document | {"schema_version": 2}, schema(name))


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        ((), 1, "width"),
        (("-k", "::LANES"), 0, "1 result:"),
        (("-k", "nothing"), 2, "nothing was checked"),
        (("-k", "::lanes", "--require", NAME), 0, "1 pass"),
        (("-k", "tiles"), 2, "Nothing was checked"),
        (("-k", "/SYCL_EXT_ACME"), 0, "not-implemented"),
        (("-k", "/SYCL_EXT_ACME", "--fail-on", "not-implemented"), 1, "--fail-on not-implemented"),
        (("-k", "/SYCL_EXT_ACME", "--require", "sycl_ext_acme_tiles"), 1, "does not have it"),
        (("-k", "::lanes", "--require", "sycl_ext_acme_typo"), 1, "no result for"),
        (("--baseline", "absent.json"), 2, "--update-baseline"),
        (("--update-baseline",), 2, "--baseline FILE"),
    ],
)
def test_options_that_decide_the_status(project, options, status, said):
    run = run_syclspec(*VALIDATE, *options, cwd=project)
    assert (run.returncode, said in run.stdout + run.stderr) == (status, True)


def test_a_known_failure_is_shown_and_exits_0(project, tmp_path):
    known = ("--baseline", tmp_path / "known.json")
    run_syclspec(*VALIDATE, *known, "--update-baseline", "--reason", "Due in May.", cwd=project)
    run = run_syclspec(*VALIDATE, *known, cwd=project)
    assert (run.returncode, "Due in May." in run.stdout) == (0, True)
    jsonschema.validate(json.loads((tmp_path / "known.json").read_text()), schema("baseline"))
    assert run_syclspec(*VALIDATE, *known, "--fail-on", "fail", cwd=project).returncode == 1


@pytest.mark.parametrize("command", [("model", "specs"), ("lint", "specs"), VALIDATE])
def test_one_bad_spec_does_not_hide_the_others(project, tmp_path, command):
    (tmp_path / "sycl_ext_acme_bad.adoc").write_bytes(b"= sycl_ext_acme_bad\n\ncaf\xe9\n")
    run = run_syclspec(*command, tmp_path, "missing.adoc", "--format", "json", cwd=project)
    assert (run.returncode, NAME in run.stdout) == (2, True)
    assert "sycl_ext_acme_bad.adoc:3: The file is not UTF-8" in run.stderr
    assert "missing.adoc:1: Cannot read" in run.stderr


def test_every_public_name_resolves():
    assert all(callable(getattr(syclspec, name)) for name in syclspec.__all__)
