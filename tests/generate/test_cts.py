"""CTS folders, built against DPC++'s headers with a stand-in for the CTS's own."""

import os
import subprocess
from pathlib import Path

import pytest

import syclspec
from planted_clauses import IN_KERNELS, ON_THE_HOST, Planted, write
from support import source_block, write_spec
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.host import BuildError, build_program

COMMON = """
#include <iostream>
std::vector<void (*)()> cases;
namespace sycl_cts::util::get_cts_object {
inline sycl::queue queue() { return sycl::queue(sycl::cpu_selector_v); }
}
#define JOIN(a, b) a##b
#define CASE(n, name) \\
  void JOIN(body, n)(); \\
  int JOIN(ran, n) = (cases.push_back([] { std::cout << name << ": ", JOIN(body, n)(); }), 0); \\
  void JOIN(body, n)()
#define TEST_CASE(name, tags) CASE(__COUNTER__, name)
#define CHECK(condition) std::cout << ((condition) ? "pass\\n" : "fail\\n")
#define SUCCEED(text) CHECK(true)
#define FAIL(text) CHECK(false)
#define SKIP(text) return void(std::cout << "skip " << text << "\\n")
"""
TEXT = 'A "quoted" C:\\new text??/ with */ in it, and long enough to need two string literals.'


def run_exported(spec, folder, local="", root=None):
    """A line for each case."""
    syclspec.generate_files(spec, output=folder, targets=["cts"])
    (folder / "common").mkdir(exist_ok=True)
    (folder / "common/common.h").write_text(COMMON)
    (source,) = folder.glob("cts/*/*.cpp")
    source.with_name("local.h").write_text(local)
    text = f"{source.read_text()}\nint main() {{ for (auto run : cases) run(); }}\n"
    implementation = find_implementation(syclspec.Config(sycl_root=root))
    program = build_program(implementation, text, include_dirs=[source.parent], kernels=bool(root))
    environment = os.environ | implementation.environment()
    done = subprocess.run([program], capture_output=True, text=True, env=environment, check=True)
    return done.stdout.splitlines()


@pytest.fixture
def run_cases(tmp_path):
    def run(result="bool", name="sycl_ext_oneapi_queue_empty", known_failures=""):
        synopsis = f"namespace sycl {{ class queue {{ {result} ext_oneapi_empty() const; }}; }}"
        spec = write_spec(tmp_path, f"{source_block(synopsis)}\n_Returns:_ {TEXT}\n", name)
        return run_exported(spec, tmp_path, known_failures)

    return run


def assert_judged_as_by_conform(folder, planted, root=None):
    spec, header = write(folder, planted)
    lines = run_exported(spec, folder, f'#include "{header}"\n', root)
    found = {
        line.partition("(")[0].rpartition("::")[2]: line.partition("): ")[2][:4]
        for line in lines
        if "meets its clause" in line
    }
    judged = {name: each.verdict[:4] for name, each in planted.items()}
    assert {name: each for name, each in found.items() if each != "skip"} == {
        name: each for name, each in judged.items() if each in ("pass", "fail")
    }


def test_checks_that_run_are_judged_as_by_conform(tmp_path):
    # The one would stop the program, and the other its build.
    planted = {n: each for n, each in ON_THE_HOST.items() if n not in ("follows_null", "misspelt")}
    assert_judged_as_by_conform(tmp_path, planted)


@pytest.mark.external
def test_checks_that_run_in_kernels_are_judged_as_by_conform(tmp_path):
    if not (root := os.environ.get("SYCLSPEC_TEST_ICPX")):
        pytest.skip("needs icpx, in the folder that SYCLSPEC_TEST_ICPX names")
    # The export has one sample of template arguments, and this fault shows only with a second.
    planted = {name: each for name, each in IN_KERNELS.items() if name != "truncates"}
    assert_judged_as_by_conform(tmp_path, planted, Path(root))


def test_a_constraint_that_is_not_enforced_stops_the_build(tmp_path):
    clause = "_Constraints:_ `T` is an integral type."
    spec, header = write(
        tmp_path, {"odd": Planted("template <typename T> int NAME(T x)", clause, "return 1;", "")}
    )
    with pytest.raises(BuildError, match=r"odd accepts `T = float`"):
        run_exported(spec, tmp_path, f'#include "{header}"\n')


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
