"""How long `conform` takes: on six extensions that the SYCL-CTS also tests, and on the corpus."""

import json
import os
import shutil
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks.harness import REPOSITORY, Figure, corpus_specs, main, syclspec, unit

OTHERS = ("num_compute_units", "queue_empty", "enqueue_barrier", "weak_object", "memcpy2d")
MASK = "sycl_ext_oneapi_sub_group_mask"
CTS_ASSERTIONS = 600_000
KERNEL = "out = constant.count()"
COLD_RUNS, WARM_RUNS = 2, 5  # the quickest counts


def spec(name):
    return next((REPOSITORY / "specs").glob(f"*/{name}.*"))


def conform(cache, *arguments):
    """The seconds, and the results. A run in which a test does not build exits with 2."""
    start = time.perf_counter()
    run = syclspec("conform", *arguments, "--format=json", cache=cache)
    return time.perf_counter() - start, json.loads(run.stdout)["results"]


def values(results):
    return sum(result["values_compared"] for result in results)


def cold_and_warm(name, cache, specs, targets, least_values):
    cold = []
    for _ in range(COLD_RUNS):
        shutil.rmtree(cache, ignore_errors=True)
        cold.append(conform(cache, *specs))
    warm = [conform(cache, *specs) for _ in range(WARM_RUNS)]
    if len({len(results) for _, results in cold + warm}) != 1:
        raise RuntimeError("the runs did not give the same results")
    for state, runs, target in zip(
        ("empty cache", "run again"), (cold, warm), targets, strict=True
    ):
        taken = sorted(seconds for seconds, _ in runs)
        detail = f"{taken[0]:.1f} to {taken[-1]:.1f} s"
        yield Figure(f"conform, {name}, {state} (units)", taken[0] / unit(), target, detail=detail)
    compared = min(values(results) for _, results in cold + warm)
    yield Figure(f"{name}: values compared in each run", compared, at_least=least_values)


def figures():
    yield Figure("one unit: g++ parsing sycl.hpp, in seconds", unit())
    yield Figure("cores", len(os.sched_getaffinity(0)))
    specs = [spec(MASK), *(spec(f"sycl_ext_oneapi_{name}") for name in OTHERS)]
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder, "cache")
        yield from cold_and_warm("six suites", cache, specs, (9, 1.5), CTS_ASSERTIONS)
        yield edited(cache, Path(folder))
        yield from cold_and_warm("the corpus", cache, [corpus_specs()], (30, 5), CTS_ASSERTIONS)


def edited(cache, folder):
    """The largest suite, in a copy of the package so that the checkout stays as it is."""
    for part in ("generator", "specs", "headers", "tests/conformance"):
        shutil.copytree(REPOSITORY / part, folder / part)
    test = next((folder / "tests/conformance" / MASK).glob("test_*.py"))
    arguments = [folder / spec(MASK).relative_to(REPOSITORY)]
    with mock.patch.dict(os.environ, PYTHONPATH=str(folder / "generator")):
        conform(cache, *arguments)
        text, batches = test.read_text(), len(list(cache.glob("kernels/*/")))
        test.write_text(text.replace(KERNEL, f"{KERNEL} + 0"))
        taken, _ = conform(cache, *arguments)
    if len(list(cache.glob("kernels/*/"))) != batches + 1:
        raise RuntimeError("the edited kernel was not compiled")
    return Figure("conform, one suite, one kernel edited (units)", taken / unit(), at_most=3)


if __name__ == "__main__":
    main(figures)
