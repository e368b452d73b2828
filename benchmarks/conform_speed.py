"""How long `conform` takes on the six extensions that the SYCL-CTS needs about 220 units for."""

import json
import os
import resource
import shutil
import tempfile
import time
from pathlib import Path
from unittest import mock

from benchmarks.harness import REPOSITORY, Figure, main, syclspec, unit

OTHERS = ("num_compute_units", "queue_empty", "enqueue_barrier", "weak_object", "memcpy2d")
MASK = "sycl_ext_oneapi_sub_group_mask"
CTS_ASSERTIONS = 600_000
KERNEL = "out = constant.count()"


def spec(name):
    return next((REPOSITORY / "specs").glob(f"*/{name}.*"))


def conform(cache, *arguments):
    """Wall-clock units, a remark on CPU time, and the results."""

    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start, cpu_start = time.perf_counter(), cpu()
    run = syclspec("conform", *arguments, "--format=json", cache=cache)
    taken, cpu_taken = time.perf_counter() - start, cpu() - cpu_start
    results = json.loads(run.stdout)["results"]
    # A run in which the tests did not build would be quick too.
    if run.returncode or any(r["outcome"] == "inconclusive" and r["device"] for r in results):
        raise RuntimeError("conform did not reach its usual verdicts")
    return taken / unit(), f"{taken:.1f} s; CPU {cpu_taken / unit():.1f} units", results


def values(results):
    return sum(result["values_compared"] for result in results)


def figures():
    yield Figure("one unit: g++ parsing sycl.hpp, in seconds", unit())
    specs = [spec(MASK), *(spec(f"sycl_ext_oneapi_{name}") for name in OTHERS)]
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder, "cache")
        units, detail, first = conform(cache, *specs)
        yield Figure("conform, six suites, empty cache (units)", units, at_most=22, detail=detail)
        units, detail, second = conform(cache, *specs)
        if values(second) != values(first):
            raise RuntimeError("the second run did not compare what the first did")
        yield Figure("conform, six suites, run again (units)", units, at_most=3, detail=detail)
        yield Figure("values compared in each run", values(second), at_least=CTS_ASSERTIONS)
        yield edited(cache, Path(folder))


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
        units, detail, _ = conform(cache, *arguments)
    if len(list(cache.glob("kernels/*/"))) != batches + 1:
        raise RuntimeError("the edited kernel was not compiled")
    return Figure("conform, one suite, one kernel edited (units)", units, at_most=3, detail=detail)


if __name__ == "__main__":
    main(figures)
