import json
import os
import sys
from pathlib import Path

import pytest

import syclspec
from support import run_syclspec


def faults(*arguments, **variables):
    done = run_syclspec("doctor", "--format=json", *arguments, env=os.environ | variables)
    checks = json.loads(done.stdout)["checks"]
    errors = {c["topic"]: f"{c['message']} {c['remedy']}" for c in checks if c["status"] == "error"}
    assert done.returncode == (2 if errors else 0)
    return errors


def test_a_sound_machine():
    done = run_syclspec("doctor", "--kernels", "--device", "opencl:cpu")
    assert done.returncode == 0
    assert all(word in done.stdout for word in ("g++", "DPC++ 20", "C++17", "runs kernels"))


def test_no_compiler_and_no_device_are_both_named():
    errors = faults(PATH="", CXX="", ONEAPI_DEVICE_SELECTOR="hip:*")
    assert "apt install g++" in errors.pop("compiler")
    assert "Unset ONEAPI_DEVICE_SELECTOR" in errors.pop("device")
    assert not errors


def test_no_dpctl(monkeypatch):
    monkeypatch.setitem(sys.modules, "dpctl", None)
    (fault,) = (check for check in syclspec.diagnose().checks if check.status == "error")
    assert fault.message == "dpctl is not installed."
    assert "[device]" in fault.remedy


@pytest.mark.parametrize(
    ("code", "library", "words"),
    [
        ("raise ImportError('no libfoo')", b"", "fails to import: ImportError: no libfoo"),
        ("import os; os.abort()", b"", "SIGABRT"),
        ("raise ImportError", b"\0libsycl.so.5\0", "wrong version: dpctl needs libsycl.so.5"),
    ],
)
def test_dpctl_that_does_not_import(tmp_path, code, library, words):
    (tmp_path / "dpctl").mkdir()
    (tmp_path / "dpctl/__init__.py").write_text(code)
    (tmp_path / "dpctl/libDPCTLSyclInterface.so").write_bytes(library)
    (error,) = faults(PYTHONPATH=str(tmp_path)).values()
    assert words in error
    assert "pip install" in error


def test_headers_of_another_runtime(tmp_path):
    headers = Path(tmp_path, "include/sycl")
    headers.mkdir(parents=True)
    (headers / "sycl.hpp").touch()
    (headers / "version.hpp").write_text("#define __LIBSYCL_MAJOR_VERSION 5\n")
    assert "are for libsycl.so.5" in faults("--sycl-root", tmp_path)["runtime"]
