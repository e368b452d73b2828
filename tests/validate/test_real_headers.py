"""Upstream specs against the installed DPC++."""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import syclspec
from made_up import declared
from support import REPOSITORY
from syclspec.checks import PRELUDE, Prober
from syclspec.config import Config
from syclspec.implementations.implementation import find_implementation
from syclspec.toolchain.clang import parse

# Each was read against the header; docs/findings.md explains them.
TRUE_FAILURES = {
    "SYCL_EXT_INTEL_DEVICE_INFO": 1,
    "SYCL_EXT_ONEAPI_GROUP_LOAD_STORE": 1,
    "aspect::sycl_ext_oneapi_bfloat16_math_functions": 1,
    "data_placement_key::value_t": 1,
    "exp2": 1,
    "fmax": 1,
    "fmin": 1,
    "get_child_group": 1,
    "info::platform::event_profiling": 1,
    "is_property_key": 2,
    "khr::leader_of": 1,
    "khr::this_sub_group": 1,
    "nd_launch": 4,
    "parallel_for": 4,
    "root_group::get_id": 2,
    "root_group::get_linear_id": 1,
    "root_group::get_linear_range": 1,
    "root_group::get_range": 2,
    "submit_profiling_tag": 1,
    "tanh": 1,
    "weak_object::swap": 1,
    "weak_object::weak_object": 1,
    "work_group_scratch_size::value": 1,
}


@pytest.fixture(scope="module")
def corpus(shared):
    return syclspec.validate_specs([shared / "corpus/specs"])


def test_the_corpus(corpus, shared):
    model = syclspec.load_specs([shared / "corpus/specs"])
    specified = [each.id for extension in model.extensions for each in extension.declarations]
    ids = Counter(result.id for result in corpus.results)
    assert all(ids[each] == 1 for each in specified)

    results = declared(corpus.results)
    failures = [result for result in results if result.outcome == "fail"]
    prefixes = ("sycl::ext::oneapi::experimental::", "sycl::ext::oneapi::", "sycl::")
    names = [
        next((f.subject.removeprefix(p) for p in prefixes if f.subject.startswith(p)), f.subject)
        for f in failures
    ]
    assert Counter(names) == TRUE_FAILURES
    assert all(failure.spec and failure.implementation for failure in failures)

    counts = Counter(result.outcome for result in results)
    assert "untested" not in counts
    decided = counts["pass"] + counts["fail"]
    assert decided >= 0.95 * (decided + counts["inconclusive"])
    cache_size = {r.outcome for r in corpus.results if r.extension.endswith("cache_size")}
    assert cache_size == {"not-implemented"}


@pytest.mark.parametrize("topic", ["validate", "verdicts", "implementations"])
def test_the_cases_hold(shared, topic):
    command = [sys.executable, shared / "tools/check_cases.py", shared / "cases", topic]
    program = {"SYCLSPEC": str(Path(sys.executable).with_name("syclspec"))}
    done = subprocess.run(command, env=os.environ | program, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_probes_are_plain_cpp():
    """Without libclang's help, as the generated CTS tests use them."""
    extension = syclspec.load(next(REPOSITORY.glob("specs/*/*sub_group_mask*")))
    prober = Prober(extension)
    probes = (prober.probe(each).source(f"p{n}") for n, each in enumerate(extension.declarations))
    source = PRELUDE + "".join(probes)
    implementation = find_implementation(Config())
    assert not parse(implementation, source).errors
    assert parse(implementation, source.replace(".count()", ".any()")).errors


def test_the_documented_findings_reproduce():
    page = (REPOSITORY / "docs/findings.md").read_text().partition("\n## Behaviour")[0]
    snippets = re.findall(r"```c\+\+\n(.*?)```", page, re.S)
    assert snippets
    implementation = find_implementation(Config())
    start = "using namespace sycl; namespace syclex = ext::oneapi::experimental; void f() { "
    for snippet in snippets:
        marked = {n for n, line in enumerate(snippet.split("\n"), 1) if line.endswith("// fails")}
        errors = parse(implementation, f"{start}{snippet}}}").errors
        assert {error.line_in() for error in errors} == marked, snippet


def test_failures_name_the_real_difference(corpus):
    failures = [each for each in declared(corpus.results) if each.outcome == "fail"]
    with_kernel = [each for each in failures if "const kernel&" in each.id]
    assert len(with_kernel) == 8
    assert all("no template parameter `KernelName`" in each.message for each in with_kernel)
    (exp2,) = (each for each in failures if each.subject.endswith("::exp2"))
    assert exp2.reason == "wrong-namespace"
    assert "experimental::native`" in exp2.message


def test_simsycls_group_interface_lacks_only_what_needs_cpp23(shared):
    if not (root := os.environ.get("SYCLSPEC_TEST_SIMSYCL_GROUP_INTERFACE")):
        pytest.skip("needs SimSYCL's branch, in SYCLSPEC_TEST_SIMSYCL_GROUP_INTERFACE")
    spec = next((shared / "corpus/specs").rglob("sycl_khr_group_interface.*"))
    results = declared(syclspec.validate_specs([spec], Config(sycl_root=Path(root))).results)
    counts = Counter(each.outcome for each in results)
    assert counts["pass"] > 40
    assert not [each.message for each in results if each.outcome == "fail"]


@pytest.mark.external
def test_with_the_library_of_a_recent_gcc(shared):
    """It has std::mdspan, so the members that need C++23 are checked too."""
    if not (root := os.environ.get("SYCLSPEC_TEST_ICPX")):
        pytest.skip("needs the g++ that comes with icpx, in SYCLSPEC_TEST_ICPX")
    (compiler,) = Path(root).glob("bin/*-g++")
    spec = next((shared / "corpus/specs").rglob("sycl_khr_group_interface.*"))
    results = syclspec.validate_specs([spec], Config(cxx=str(compiler))).results
    assert {each.outcome for each in results if each.subject.endswith("::rank")} == {"pass"}
