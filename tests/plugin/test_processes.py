"""Workers, gateways, Ctrl-C, another implementation's headers, and plain pytest."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import execnet
import pytest

from support import run_pytest, run_syclspec, write_spec
from syclspec.toolchain.cache import cache_root

OPENING = """
import os
import numpy as np
from syclspec.testing import *
suite = Suite("sycl_ext_intel_device_info")
"""


def write_suite(folder, tests):
    write_spec(folder, "", "sycl_ext_intel_device_info")  # for plain pytest to find
    (folder / "test_suite.py").write_text(OPENING + tests)
    return folder


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def processes_marked(mark):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if mark.encode() in (process / "environ").read_bytes():
                found.append((process / "cmdline").read_bytes().decode())
        except OSError:
            continue
    return found


WHERE = """
import pytest
where = suite.host('auto name = getenv("WHERE"); return name ? name : "here";')

@pytest.mark.parametrize("n", range(4))
def test_where(device, n):
    expect(where(device), "there")
"""


def test_jobs_give_the_same_results(conform, tmp_path):
    arguments = "--tests", write_suite(tmp_path, WHERE), "-k", "test_where"
    shutil.copy(tmp_path / "test_suite.py", tmp_path / "test_twin.py")
    alone, together = conform(*arguments, "-j1")[1], conform(*arguments, "-j2")[1]
    assert [r["outcome"] for r in alone["results"]] == ["fail"] * 8
    assert together["results"] == alone["results"]


def test_a_gateway_on_loopback(conform, tmp_path):
    script = Path(execnet.__file__).parent / "script/socketserver.py"
    command = [sys.executable, "-u", script, "127.0.0.1:0"]
    environment = os.environ | {"WHERE": "there"}
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            lines = (re.search(r"127\.0\.0\.1', (\d+)", line) for line in server.stdout)
            gateway = f"socket=127.0.0.1:{next(filter(None, lines))[1]}"
            suites = write_suite(tmp_path, WHERE)
            _, run = conform("--tests", suites, "-k", "test_where", "--gateway", gateway)
        finally:
            server.kill()
    assert [r["outcome"] for r in run["results"]] == ["pass"] * 4


def test_a_gateway_that_refuses(spec, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        gateway = f"--gateway=socket=127.0.0.1:{deaf.getsockname()[1]}"
        done = run_syclspec("conform", spec, "--tests", write_suite(tmp_path, WHERE), gateway)
    assert done.returncode == 2
    assert "Connection refused. Check that each --gateway" in done.stderr


INTERRUPTED = """
one = suite.host("return 1;")
hang = suite.host("std::string flag", '''
    fclose(fopen(flag.c_str(), "w"));
    std::this_thread::sleep_for(std::chrono::hours(1));
''')

def test_first(device):
    expect(one(device), 1)

def test_second(device):
    hang(device, os.environ["FLAG"])
"""
COMPILING = """
def test_first():
    assert os.getpid()

def test_second(device):
    suite.host(f'#include "{os.environ["FLAG"]}"')(device)
"""


@pytest.mark.parametrize(
    ("tests", "options", "number"),
    [
        (INTERRUPTED, [], signal.SIGINT),
        (INTERRUPTED, ["--gateway=popen"], signal.SIGINT),
        (COMPILING, [], signal.SIGINT),
        (INTERRUPTED, [], signal.SIGKILL),
    ],
    ids=["running", "gateway", "compiling", "killed"],
)
def test_an_interrupt_leaves_no_process(spec, cpu, tmp_path, tests, options, number):
    mark, flag = uuid.uuid4().hex, tmp_path / "flag"
    if tests is COMPILING:
        os.mkfifo(flag)  # the compiler waits on it for ever
    command = [sys.executable, "-m", "syclspec", "conform", spec, "--format=json", "-k", "/test_"]
    command.append("--no-bundled-suites")
    with subprocess.Popen(
        [*command, "--device", cpu.filter, "--tests", write_suite(tmp_path, tests), *options],
        env=os.environ | {"MARK": mark, "FLAG": str(flag)},
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            wait_until(flag.exists)
            if tests is COMPILING:
                wait_until(lambda: any("source.cpp" in line for line in processes_marked(mark)))
            time.sleep(1)
            process.send_signal(number)
            printed, _ = process.communicate(timeout=60)
        finally:
            process.kill()
    wait_until(lambda: not processes_marked(mark))
    if number == signal.SIGINT:
        run = json.loads(printed)
        assert (process.returncode, run["interrupted"]) == (2, True)
        outcomes = [result["outcome"] for result in run["results"]]
        assert outcomes == ["pass"] or (options and not outcomes)


MUTATED = """
code = "sycl::ext::oneapi::sub_group_mask(5).count()"
on_host, in_kernel = suite.host(f"return {code};"), suite.kernel("int* out", f"*out = {code};")

def test_counts(device):
    in_kernel(device, out := np.zeros(1, np.int32))
    print("counts", on_host(device), out[0])
    assert True
"""


def test_sycl_root_governs_host_and_device_code(cpu, tmp_path):
    root = tmp_path / "only headers"
    shutil.copytree(Path(sys.prefix, "include"), root / "include")
    header = root / "include/sycl/ext/oneapi/sub_group_mask.hpp"
    header.write_text(header.read_text().replace("return count;", "return count + 40;"))
    options = "-s", "--sycl-device", cpu.filter, f"--sycl-root={root}"
    assert "counts 42 42" in run_pytest(write_suite(tmp_path, MUTATED), *options).stdout


PLAIN = """
from hypothesis import given, strategies
one, broken = suite.host("return 1;"), suite.host("return no_such_name;")

def test_good(device):
    assert one(device) == 1

def test_bad(device):
    expect(one(device), 2)

def test_empty(device):
    one(device)

def test_broken(device):
    broken(device)

def test_later():
    untested()

@given(v=strategies.integers(0, 100))
def test_property(device, v):
    assert one(device) + v <= 50
"""


def test_plain_pytest(cpu, tmp_path):
    options = "--sycl-device", cpu.filter, "--junitxml=out.xml"
    done = run_pytest(write_suite(tmp_path, PLAIN), *options)
    assert "4 failed, 1 passed, 1 untested" in done.stdout
    assert "v=50" in done.stdout
    assert "no_such_name" in done.stdout
    assert f"test_suite.py::test_bad[{cpu.filter}]'" in done.stdout
    assert 'failures="4" skipped="1"' in (tmp_path / "out.xml").read_text()

    entry = {"id": "sycl_ext_intel_device_info/SYCL_EXT_INTEL_DEVICE_INFO/test_bad", "reason": "x"}
    (tmp_path / "known.json").write_text(json.dumps({"results": [entry]}))
    done = run_pytest(tmp_path, *options, "--sycl-baseline=known.json", "-k", "test_bad")
    assert done.returncode == 0
    assert "1 xfailed" in done.stdout

    done = run_pytest(tmp_path, ONEAPI_DEVICE_SELECTOR="hip:*")
    assert done.returncode == 2
    assert "no SYCL device" in done.stdout


def test_a_device_that_runs_no_kernels_is_unsupported(cpu, conform, tmp_path):
    """This makes the driver refuse every kernel, as PoCL does."""
    cache = tmp_path / "cache"
    cache.mkdir()
    for kind in {each.name for each in cache_root().iterdir()} - {"device-probe"}:
        (cache / kind).symlink_to(cache_root() / kind)
    variables = {"SYCL_PROGRAM_COMPILE_OPTIONS": "-no-such", "SYCLSPEC_CACHE_DIR": str(cache)}
    done = run_pytest(write_suite(tmp_path, PLAIN), "--sycl-device", cpu.filter, "-rA", **variables)
    assert "5 unsupported, 1 untested" in done.stdout
    assert (done.returncode, "cannot run SYCL kernels" in done.stdout) == (2, True)
    done, run = conform(**variables)
    assert (done.returncode, "No device could run anything" in done.stderr) == (2, True)
    assert any(result["outcome"] == "pass" for result in run["results"])


def test_other_pytest_runs_load_nothing_more(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys, pytest\n"
        "@pytest.fixture\ndef device():\n    return 1\n"
        "def test_it(device):\n"
        "    assert not {'numpy', 'dpctl', 'msgspec', 'syclspec.conformance'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest(tmp_path, "-pno:hypothesispytest").stdout


INCLUDED = """
in_kernel = suite.kernel("int* out", "*out = FURTHER;")

def test_further(device):
    in_kernel(device, out := np.zeros(1, np.int32))
    assert device.macro("FURTHER") == suite.host("return FURTHER;")(device) == out[0] == 7
"""


def test_plain_pytest_reads_the_configuration(cpu, tmp_path):
    (tmp_path / "further.hpp").write_text("#define FURTHER 7\n")
    settings = f'includes = ["further.hpp"]\ndevice = "{cpu.filter}"\n'
    (tmp_path / "syclspec.toml").write_text(settings)
    assert " 1 passed in" in run_pytest(write_suite(tmp_path, INCLUDED)).stdout
