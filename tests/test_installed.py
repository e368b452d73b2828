"""The wheel as users get it: outside the checkout, and without the `device` extra."""

import subprocess
import sys
import zipfile

import pytest

from support import REPOSITORY

# Runs the unpacked wheel with the modules of the `device` extra, and its headers, out of reach.
WITHOUT_THE_EXTRA = """
import sys
sys.path.insert(0, sys.argv.pop(1))
sys.prefix = sys.path[0]
sys.modules.update(dict.fromkeys(["clang", "dpctl", "numpy", "pytest", "xdist"]))
import syclspec.cli
assert syclspec.__file__.startswith(sys.path[0])
syclspec.cli.main()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site packages")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, REPOSITORY]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def run(site, folder, *arguments):
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA, site, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("folder", ["specs", "headers", "tests/conformance"])
def test_the_wheel_carries_the_bundled_files(site, folder):
    def names(top):
        files = (path for path in top.rglob("*") if path.is_file() and path.suffix != ".pyc")
        return sorted(path.relative_to(top) for path in files)

    assert names(site / "syclspec/_bundled" / folder) == names(REPOSITORY / folder) != []


def test_an_authors_commands_need_no_extra(site, tmp_path):
    assert "sub_group_mask" in run(site, tmp_path, "model").stdout
    spec = "sycl_ext_acme_lanes.asciidoc"
    for command in ("new sycl_ext_acme_lanes", "lint .", f"diff {spec} .", "generate . -o out"):
        done = run(site, tmp_path, *command.split())
        assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("command", ["validate", "conform", "lint --compile", "doctor"])
def test_the_other_commands_say_what_to_install(site, tmp_path, command):
    done = run(site, tmp_path, *command.split())
    assert (done.returncode, "[device]" in done.stdout + done.stderr) == (2, True)
    assert "Traceback" not in done.stderr
