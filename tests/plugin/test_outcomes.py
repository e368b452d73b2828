"""One run of `conform` on the sample suite, and what it must say of each test."""

import os
import shlex
import sys

import pytest

from support import run_syclspec

PREFIX = "sycl_ext_intel_device_info/sycl::ext::intel::info::device::device_id/test_"
PLACES = "on_the_host", "in_kernels"
LAMBDAS = "with_lambda", "with_reduction", "declared_lambda"


def test_every_way_of_ending(conform, trials, cpu):
    done, run = conform(
        *("--tests", trials, "--timeout=5"), cwd=trials.parent, PYTEST_ADDOPTS="--collect-only"
    )
    results = {r["id"].removeprefix(PREFIX): r for r in run["results"]}
    for name, outcome, words in [
        ("segfault", "fail", "killed by SIGSEGV"),
        ("kernel_fault", "fail", "killed by SIG"),
        ("hang", "fail", "stopped with SIGKILL after 5 s"),
        ("host_code_does_not_compile", "inconclusive", ">:2:1: error: 'not_declared_on_the_host"),
        ("host_code_does_not_link", "inconclusive", "undefined reference to `defined_nowhere()"),
        ("kernel_does_not_compile", "inconclusive", ">:2:10: error: use of undeclared identifier"),
        *((name, "pass", "") for name in ("after_all_that", "arguments", "kernels", "trace")),
        *((f"each_size/sg{size}", "pass", "") for size in cpu.sub_group_sizes),
        ("mismatch", "fail", "Got 10.0, but expected -1.0, at [5]; 1 of 8 values differ."),
        ("assertion", "fail", "assert 42 == 0"),
        ("unexpected_exception", "fail", "errc::invalid: on purpose"),
        ("expected_exceptions", "pass", ""),
        ("compares_nothing", "inconclusive", "compared nothing"),
        ("broken_python", "inconclusive", "`x` takes an array of float32, not of float64"),
        ("not_written", "untested", "Later."),
        ("lacking", "unsupported", "No luck."),
        ("needs/aspect", "unsupported", "custom"),
        ("needs/backend", "unsupported", "hip"),
        ("needs/size", "unsupported", "size 3"),
        ("needs/version", "unsupported", "version 1000"),
        ("needs/met", "pass", ""),
        *((f"environment/TRIAL={value}", "pass", "") for value in ("a", "2", "unset")),
        ("spirv", "pass", ""),
        *((f"small_floats_and_vectors_{place}", "pass", "") for place in PLACES),
        *((name, "pass", "") for name in ("local_memory", "ulp_of_a_result", "approx", "numpy")),
        *((name, "pass", "") for name in ("assert_of_a_helper", "hypothesis_holds", "ill_formed")),
        ("numpy_fails", "fail", "Arrays are not equal"),
        ("hypothesis", "fail", "Got 0, but expected 51."),
        ("well_formed", "fail", "`int a = 1.5;` compiles, but must not."),
        ("control_does_not_compile", "inconclusive", "'misspelt' was not declared"),
        *((f"lambda/{name}", "unsupported", "Install a SYCL compiler") for name in LAMBDAS),
        ("a_feature_is_rightly_refused", "unsupported", "needs the aspect image"),
        ("a_feature_is_wrongly_refused", "fail", "errc::kernel_not_supported"),
        ("library", "unsupported", "lacks __cpp_lib_no_such_thing in C++17"),
        ("sycl_ext_intel_device_info/test_unloadable.py", "inconclusive", "SyntaxError"),
    ]:
        assert results[name]["outcome"] == outcome, results[name]
        assert words in results[name]["message"]

    assert done.returncode == 2
    lines = (trials / "test_trials.py").read_text().splitlines()
    broken = [lines[f["line"] - 1] for f in run["incomplete"] if f["file"].endswith("trials.py")]
    assert [line.split()[0] for line in broken] == [
        *("misspelt", "unlinked", "bad_kernel", "bad_control"),
        *("def", "scale(device,"),
    ]
    assert all(result["reason"] for result in run["results"] if result["device"])
    assert [results[name]["faults"] for name in ("segfault", "hang", "well_formed")] == [
        ["crash"],
        ["timeout"],
        ["compiles"],
    ]
    assert "device_id" in results["mismatch"]["implementation"]["text"]
    assert results["hypothesis"]["inputs"] == "v=51"
    assert [results[name]["values_compared"] for name in ("approx", "numpy")] == [1, 5]
    assert results["mismatch"]["inputs"] == "x=5.0"
    assert results["segfault"]["inputs"] == "where=8"
    assert results["kernels"]["values_compared"] == 108
    assert results["spirv"]["category"] == "optimisation"
    assert results["trace"]["device"] == cpu.filter
    untested = [r["id"] for r in run["results"] if r["id"] in r["requirements"]]
    assert {r["kind"] for r in run["extensions"][0]["requirements"]} == {"returns"}
    assert [name.rpartition("::")[2] for name in untested] == ["pci_address/returns"]
    assert [(t["case"], t["parameter"], len(t["seconds"])) for t in run["timings"]] == [
        ("time", "1", 7),
        ("time", "20", 7),
    ]
    assert not any("test_time" in result["id"] for result in run["results"])

    again = run_syclspec(*shlex.split(results["mismatch"]["repeat"])[1:], cwd=trials.parent)
    assert again.returncode == 2  # for the file that does not load
    assert "x=5.0" in again.stdout
    assert "SIGSEGV" not in again.stdout


def test_timed_cases_against_a_saved_run_and_another_root(conform, trials, tmp_path):
    first, _ = conform("--tests", trials, "-k", "test_time")
    (tmp_path / "saved.json").write_text(first.stdout)
    for other in (tmp_path / "saved.json", sys.prefix):
        _, run = conform("--tests", trials, "-k", "test_time", "--against", other)
        assert len(run["timings"]) == 2
        for timing in run["timings"]:
            assert 0 < timing["ratio_spread"][0] <= timing["ratio"] <= timing["ratio_spread"][1]


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        ((), {"ONEAPI_DEVICE_SELECTOR": "hip:*"}, "Unset ONEAPI_DEVICE_SELECTOR"),
        (("--device", "fpga:9"), {}, "The devices are: opencl:cpu:0"),
        (("--tests", "no such folder"), {}, "does not exist"),
        (("--against", __file__), {}, "not a file of results"),
    ],
)
def test_a_job_that_cannot_be_done_exits_2(spec, arguments, variables, words):
    done = run_syclspec("conform", spec, *arguments, env=os.environ | variables)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
