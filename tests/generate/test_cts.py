"""CTS folders, built against DPC++'s headers with a stand-in for the CTS's own."""

import subprocess

import pytest

import syclspec
from support import source_block, write_spec
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.host import BuildError, build_program

COMMON = """
#include <iostream>
#define JOIN(a, b) a##b
#define CASE(n, name) \\
  void JOIN(body, n)(); \\
  int JOIN(ran, n) = (std::cout << name << ": ", JOIN(body, n)(), 0); \\
  void JOIN(body, n)()
#define TEST_CASE(name, tags) CASE(__COUNTER__, name)
#define CHECK(condition) std::cout << ((condition) ? "pass\\n" : "fail\\n")
#define SUCCEED(text) CHECK(true)
#define FAIL(text) CHECK(false)
#define SKIP(text) std::cout << "skip " << text << "\\n"
"""
TEXT = 'A "quoted" C:\\new text??/ with */ in it, and long enough to need two string literals.'


@pytest.fixture
def run_cases(tmp_path):
    def run(result="bool", name="sycl_ext_oneapi_queue_empty", known_failures=None):
        synopsis = f"namespace sycl {{ class queue {{ {result} ext_oneapi_empty() const; }}; }}"
        spec = write_spec(tmp_path, f"{source_block(synopsis)}\n_Returns:_ {TEXT}\n", name)
        syclspec.generate_files(spec, output=tmp_path, targets=["cts"])
        (tmp_path / "common").mkdir(exist_ok=True)
        (tmp_path / "common/common.h").write_text(COMMON)
        (source,) = tmp_path.glob("cts/*/*.cpp")
        if known_failures:
            source.with_name("local.h").write_text(known_failures)
        text = f"{source.read_text()}\nint main() {{}}\n"
        implementation = find_implementation(syclspec.Config())
        program = build_program(implementation, text, include_dirs=[source.parent])
        return subprocess.run([program], capture_output=True, text=True).stdout.splitlines()

    return run


def test_declarations_are_checked_and_requirements_skipped(run_cases, tmp_path):
    assert run_cases() == [
        "SYCL_EXT_ONEAPI_QUEUE_EMPTY has a value that the spec lists: pass",
        "sycl::queue::ext_oneapi_empty()const is declared as specified: pass",
        f"sycl::queue::ext_oneapi_empty()const/returns: skip Not written yet. {TEXT}",
    ]
    cmake = (tmp_path / "cts/oneapi_queue_empty/CMakeLists.txt").read_text()
    assert "if(SYCL_CTS_ENABLE_EXT_ONEAPI_QUEUE_EMPTY_TESTS OR" in cmake


def test_a_mismatch_stops_the_build_until_it_is_known(run_cases):
    with pytest.raises(BuildError, match="ext_oneapi_empty returns another type"):
        run_cases("int")
    lines = run_cases("int", known_failures="#define SYCLSPEC_SKIP_QUEUE_EXT_ONEAPI_EMPTY\n")
    assert "skip Excluded" in lines[1]


@pytest.mark.parametrize(("name", "outcome"), [("sycl_ext_acme_x", "skip"), ("sycl_khr_x", "fail")])
def test_without_the_macro_nothing_passes(run_cases, name, outcome):
    lines = run_cases("int", name)
    assert [line.partition(": ")[2][:4] for line in lines] == [outcome, "skip", "skip"]
