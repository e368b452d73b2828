"""The bundled suites as a whole, on our texts and on the upstream ones."""

import json

from support import run_syclspec
from syclspec import bundled

NAMES = sorted(spec.stem for spec in bundled.SPECS.glob("*/sycl_*"))


def conform(*specs):
    process = run_syclspec("conform", *specs, "--format=json")
    assert process.returncode in (0, 1), process.stderr
    return process.returncode, json.loads(process.stdout)


def ids(run, keep):
    return [f"{result['id']}: {result['message']}" for result in run["results"] if keep(result)]


def check_suites_speak_for_every_requirement(run, names):
    results = run["results"]
    passed = {each["extension"] for each in results if each["device"] and each["outcome"] == "pass"}
    assert sorted(passed) == names
    assert ids(run, lambda each: each["device"] and each["outcome"] == "inconclusive") == []
    assert (
        ids(run, lambda each: each["device"] and each["outcome"] == "fail" and not each["known"])
        == []
    )
    # A test's `untested` states a reason, and has an id of its own; a forgotten requirement's not.
    required = {each["id"] for extension in run["extensions"] for each in extension["requirements"]}
    assert ids(run, lambda each: each["outcome"] == "untested" and each["id"] in required) == []


def test_the_bundled_run_has_only_known_failures():
    status, run = conform()
    check_suites_speak_for_every_requirement(run, NAMES)
    assert ids(run, lambda each: each["outcome"] == "fail" and not each["known"]) == []
    assert (status, run["stale_baseline"]) == (0, [])
    copies = [each for each in run["results"] if each["extension"].endswith("memcpy2d")]
    assert sum(each["values_compared"] for each in copies) >= 600_000
    batching = [e for e in copies if "test_batched" in e["id"] and e["device"].startswith("opencl")]
    assert {each["outcome"] for each in batching} == {"unsupported"}


def test_the_same_suites_serve_the_upstream_texts(corpus_spec):
    _, run = conform(*map(corpus_spec, NAMES))
    unshipped = "sycl_ext_oneapi_cache_size"
    check_suites_speak_for_every_requirement(run, [name for name in NAMES if name != unshipped])
    outcomes = {each["outcome"] for each in run["results"] if each["extension"] == unshipped}
    assert outcomes == {"not-implemented"}
