"""A test that did not do its job makes no run green, under `conform` or under pytest."""

import json
import os

import pytest

from support import run_pytest, run_syclspec, source_block, write_spec

OPENING = """import ctypes, os, sys
import pytest
from syclspec.testing import *
suite = Suite("sycl_ext_intel_device_info")
"""
SOUND = "\ndef test_sound():\n    expect(1, 1)\n"
# Each file's text, and the line and the words of the complaint.
FILES = {
    "syntax": (OPENING + "def (:\n", 5, "SyntaxError"),
    "import": (OPENING + "import no_such_module\n", 5, "No module named 'no_such_module'"),
    "import_exits": (OPENING + "sys.exit(0)\n", 5, "SystemExit"),
    "import_ends": (OPENING + "os._exit(0)\n", 1, "Importing the file ended the process"),
    "raises": (OPENING + "def test_it():\n    assert 1\n    {}[1]\n" + SOUND, 7, "KeyError"),
    "exits": (OPENING + "def test_it():\n    sys.exit(0)\n" + SOUND, 6, "SystemExit"),
    "ends": (OPENING + "def test_it():\n    os._exit(0)\n" + SOUND, 5, "ended the process"),
    "c_ends": (OPENING + "def test_it():\n    ctypes.CDLL(None).exit(0)\n" + SOUND, 5, "status 0"),
    "no_assert": (OPENING + "def test_it():\n    for _ in ():\n        assert 1\n", 5, "nothing"),
    "fixture": (OPENING + "def test_it(devise):\n    assert 1\n", 5, "devise"),
    "errc": (OPENING + "def test_it():\n    with raises('invald'): pass\n", 6, "no sycl::errc"),
    "name": (OPENING + "@covers('device_id', 'pci_adress')" + SOUND, 5, "mean `pci_address`?"),
    "clause": (OPENING + "@covers('device_id', kind='throws')" + SOUND, 5, "It has: returns."),
    "label": (OPENING + "@covers('device_id', kind=('returns', 'trows'))" + SOUND, 5, "trows"),
    "suite": (OPENING.replace("_info", "_inf") + SOUND, 4, "mean sycl_ext_intel_device_info?"),
}


def write(folder, name):
    (folder / f"test_{name}.py").write_text(FILES[name][0])


def test_conform_gives_each_place_and_cause_and_the_other_results(conform, tmp_path):
    for name in FILES:
        write(tmp_path, name)
    (tmp_path / "test_no_suite.py").write_text(OPENING.rpartition("suite =")[0] + SOUND)
    (tmp_path / "test_anothers.py").write_text('Suite("sycl_ext_oneapi_clock") + 1')
    done, run = conform("--tests", ".", "-j2", "-k", "/test_", cwd=tmp_path)
    found = {each["file"]: each for each in run["incomplete"]}
    for name, (_, line, words) in FILES.items():
        finding = found.pop(f"test_{name}.py")
        assert (finding["line"], words in finding["message"] + finding["remedy"]) == (line, True)
        assert f"error: test_{name}.py:{line}: " in done.stderr
    assert (done.returncode, [*found]) == (2, ["test_no_suite.py"])
    assert [r["outcome"] for r in run["results"]].count("pass") == 4


def test_plain_pytest_fails_them(spec, tmp_path):
    names = "raises", "exits", "no_assert", "errc", "name", "clause", "label", "suite"
    for name in names:
        write(tmp_path, name)
    done = run_pytest(tmp_path, "--sycl-specs", spec)
    assert "4 failed, 2 passed, 4 errors" in done.stdout
    assert all(FILES[name][2] in done.stdout for name in names)


@pytest.mark.parametrize("name", ["ends", "c_ends"])
def test_plain_pytest_does_not_end_with_0(spec, tmp_path, name):
    write(tmp_path, name)
    done = run_pytest(tmp_path, "--sycl-specs", spec)
    assert done.returncode == 2
    assert f"test_{name}.py::test_it ended the process" in done.stdout + done.stderr


LANES = """
#define SYCL_EXT_ACME_LANES 1
namespace sycl::ext::acme { inline int present() { return 1; } }
namespace sycl::ext::acme { inline int mutating(queue&) { return 1; } }
"""
DECLARED = """
namespace sycl::ext::acme {
int present() noexcept;
int absent();
int mutating(const queue& q);
#if SYCL_EXT_ACME_LANES >= 2
int later();
#endif
}
"""
USES = """
from syclspec.testing import *
suite = Suite("sycl_ext_acme_lanes")
NAMES = "absent()", "later()", "present(1)"
absent, later, misused = (suite.host(f"return sycl::ext::acme::{name};") for name in NAMES)

@covers("absent")
def test_absent(device):
    assert absent(device)

@covers("present")
def test_needs_absent(device):
    assert absent(device)

@covers("mutating")
def test_const(device):
    assert suite.host("const sycl::queue c = q; return sycl::ext::acme::mutating(c);")(device)

@covers("later")
def test_later(device):
    assert later(device)

@covers("present")
def test_misused(device):
    assert misused(device)
"""


def test_a_declaration_that_is_lacking_is_no_fault_of_the_tests(tmp_path, cpu):
    write_spec(tmp_path, source_block(DECLARED), versions=(1, 2))
    (tmp_path / "lanes.hpp").write_text(LANES)
    (tmp_path / "test_uses.py").write_text(USES)
    (tmp_path / "syclspec.toml").write_text(f'includes = ["lanes.hpp"]\ndevice = "{cpu.filter}"\n')
    done = run_syclspec("conform", ".", "--tests=.", "--format=json", "-k/test_", cwd=tmp_path)
    run = json.loads(done.stdout)
    assert {
        r["id"].rpartition("/")[2]: (r["reason"], r["consequence_of"]) for r in run["results"]
    } == {
        "test_absent": ("consequence", "sycl_ext_acme_lanes/sycl::ext::acme::absent()"),
        "test_needs_absent": ("consequence", "sycl_ext_acme_lanes/sycl::ext::acme::absent()"),
        "test_const": (
            "consequence",
            "sycl_ext_acme_lanes/sycl::ext::acme::mutating(const queue&)",
        ),
        "test_later": ("needs-version", ""),
        "test_misused": ("does-not-compile", ""),
    }
    (broken,) = (each for each in run["incomplete"] if each["rule"] == "broken-test")
    assert "too many arguments" in broken["message"]
    assert "1 failed, 3 inconclusive, 1 unsupported" in run_pytest(tmp_path).stdout


def test_a_path_that_is_not_utf8_gets_a_message(spec, tmp_path):
    (folder := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    write(folder, "raises")
    done = run_syclspec("conform", spec, "--tests", tmp_path, "--format=json")
    assert (done.returncode, "path is not UTF-8. Rename it." in done.stderr) == (2, True)
