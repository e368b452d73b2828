"""How many faults of behaviour, planted one at a time in DPC++'s real headers, `conform` catches.

A fault counts as caught when a test of the declaration that it breaks fails on the device, and
that same result passes with the headers as shipped. Name parts of subjects to try only those.
"""

import json
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.behaviour_faults import FAULTS
from benchmarks.harness import REPOSITORY, SYCL_INCLUDE, Figure, main, syclspec


def results(extension, cache, *arguments):
    spec = next((REPOSITORY / "specs").glob(f"*/sycl_ext_oneapi_{extension}.*"))
    run = syclspec("conform", spec, "--format=json", *arguments, cache=cache)
    return json.loads(run.stdout)["results"]


def is_caught(extension, shipped, shipped_cache, fault):
    header, declaration, old, new = fault
    passing = {(r["id"], r["device"]) for r in shipped if r["outcome"] == "pass" and r["device"]}
    with tempfile.TemporaryDirectory() as folder:
        root, cache = Path(folder, "root"), Path(folder, "cache")
        shutil.copytree(SYCL_INCLUDE, root / "include")
        shutil.copytree(shipped_cache / "host", cache / "host")  # for the test runner
        path = root / "include/sycl" / header
        if old not in path.read_text():
            raise RuntimeError(f"{header} no longer holds {old!r}")
        path.write_text(path.read_text().replace(old, new, 1))
        # Only this declaration's tests are compiled, which takes a fraction of the time.
        found = results(extension, cache, "--sycl-root", root, "-k", f"::{declaration}/test")
    caught = any(r["outcome"] == "fail" and (r["id"], r["device"]) in passing for r in found)
    print(f"  {'caught' if caught else 'MISSED'} {declaration}: {new!r}", file=sys.stderr)
    return caught


def figures(only=()):
    caught = {}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        for extension, faults in FAULTS.items():
            if faults := [f for f in faults if not only or any(word in f[1] for word in only)]:
                shipped = results(extension, Path(folder))
                attempt = partial(is_caught, extension, shipped, Path(folder))
                caught[extension] = list(pool.map(attempt, faults))
    weak = caught.pop("weak_object", [])
    kernels = [verdict for verdicts in caught.values() for verdict in verdicts]
    yield Figure("behaviour faults planted: mask, load and store", len(kernels), at_least=30)
    for name, verdicts in (("mask, load and store", kernels), ("weak_object", weak)):
        if verdicts:
            share, detail = (
                100 * sum(verdicts) / len(verdicts),
                f"{sum(verdicts)} of {len(verdicts)}",
            )
            yield Figure(f"caught on the right subject: {name} (%)", share, None, 90, detail)


if __name__ == "__main__":
    main(partial(figures, sys.argv[1:]))
