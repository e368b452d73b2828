"""One suite on each of the implementations that are installed outside the repository."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from support import run_syclspec, source_block, write_spec
from syclspec import bundled

SAMPLE = Path(__file__).with_name("samples") / "portable.py"
LANES = """
#define SYCL_EXT_ACME_LANES 1
#ifdef SIMSYCL_VERSION  // whose `sycl` is an alias
namespace simsycl::sycl::ext::acme {
#else
namespace sycl::ext::acme {
#endif
inline int twice(int x) { return 2 * x; }
}
"""


def installed(name):
    if not (root := os.environ.get(f"SYCLSPEC_TEST_{name}")):
        pytest.skip(f"needs SYCLSPEC_TEST_{name}")
    return root


def conform(*arguments, cwd=None):
    done = run_syclspec("conform", *arguments, "--format=json", cwd=cwd)
    assert done.stdout and done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def bundled_spec(name):
    return next(bundled.SPECS.glob(f"*/{name}.*"))


@pytest.mark.parametrize(
    "name", [pytest.param("ICPX", marks=pytest.mark.external), "ADAPTIVECPP", "SIMSYCL"]
)
def test_ordinary_sycl_passes_and_can_fail(name, tmp_path):
    root = installed(name)
    write_spec(tmp_path, source_block("namespace sycl::ext::acme { int twice(int x); }"))
    (tmp_path / "lanes.hpp").write_text(LANES)
    shutil.copy(SAMPLE, tmp_path / "test_portable.py")
    options = "--include=lanes.hpp", "--tests=.", "--device=cpu:0,gpu", "-k/test_"
    run = conform(".", "--sycl-root", root, *options, cwd=tmp_path)
    outcomes = {r["id"].partition("/test_")[2]: r["outcome"] for r in run["results"]}
    assert outcomes == {
        f"{test}/{error}": outcome
        for test in re.findall(r"def test_(\w+)", SAMPLE.read_text())
        for error, outcome in enumerate(["pass", "fail"])
    }
    assert not Path(run["implementation"]["root"]).is_relative_to(sys.prefix)
    assert "; runs kernels" in run_syclspec("doctor", "--kernels", "--sycl-root", root).stdout


@pytest.mark.external
def test_a_compiler_makes_verdicts_of_the_copies_that_need_kernels():
    spec = bundled_spec("sycl_ext_oneapi_memcpy2d")
    run = conform(spec, "--sycl-root", installed("ICPX"), "--device=opencl:cpu:0")
    copies = [r for r in run["results"] if r["device"] and "test_batched" not in r["id"]]
    assert {r["outcome"] for r in copies if not r["known"]} == {"pass"}
    assert any("shared" in r["id"] for r in copies)


def test_a_bundled_suite_runs_unchanged_on_a_library():
    root = installed("SIMSYCL_WORK_ITEM_QUERIES")
    run = conform(bundled_spec("sycl_khr_work_item_queries"), "--sycl-root", root)
    outcomes = [result["outcome"] for result in run["results"] if result["device"]]
    assert (set(outcomes), len(outcomes) >= 9) == ({"pass"}, True)
