"""Plants faults that only a spec's clauses reveal in copies of DPC++'s headers.

A fault is caught if a result of its own subject turns into a failure, or fails in a new way.
With arguments, such as `1 3`, only those batches are run.
"""

import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import syclspec
from benchmarks.harness import SYCL_INCLUDE, Figure, corpus_specs, main
from benchmarks.header_mutations import Fault
from syclspec.config import Config

OWN_SPECS = Path(__file__).with_name("clause_specs")


def read_faults():
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            kind, subject, header, edit = line.split(" | ", 3)
            yield Fault(kind, subject, 1, header, edit)


def batches(faults):
    """Faults share a copy of the headers unless they have the same subject."""
    groups, seen = [], Counter()
    for fault in faults:
        if seen[fault.subject] == len(groups):
            groups.append([])
        groups[seen[fault.subject]].append(fault)
        seen[fault.subject] += 1
    return groups


def failures(specs, config=None):
    """Each way in which each result fails."""
    results = syclspec.validate_specs(specs, config).results
    return {(r.id, fault) for r in results if r.outcome == "fail" for fault in r.faults}


def failures_with(faults, specs):
    with tempfile.TemporaryDirectory() as folder:
        include = Path(folder, "include")
        shutil.copytree(SYCL_INCLUDE, include, ignore=shutil.ignore_patterns("python*"))
        for fault in faults:
            fault.plant(include)
        with mock.patch.dict(os.environ, SYCLSPEC_CACHE_DIR=f"{folder}/cache"):
            return failures(specs, Config(sycl_root=Path(folder)))


def is_about(result_id, fault):
    return f"{fault.subject}/" in f"{result_id}/"


def figures():
    groups = batches(read_faults())
    chosen = [groups[int(number) - 1] for number in sys.argv[1:]] or groups
    faults = [fault for group in chosen for fault in group]
    caught = 0
    with tempfile.TemporaryDirectory() as folder:
        extra = Path(folder, "sycl_ext_oneapi_kernel_compiler.asciidoc")
        shutil.copy(OWN_SPECS / "arguments.asciidoc", extra)
        specs = [corpus_specs(), extra, OWN_SPECS / "syclbase.adoc"]
        before = failures(specs)
        for group in chosen:
            new = sorted(failures_with(group, specs) - before)
            for fault in group:
                if any(is_about(result_id, fault) for result_id, _ in new):
                    caught += 1
                else:
                    print(f"missed: {fault.kind} on {fault.subject}", file=sys.stderr)
            for result_id, code in new:
                if not any(is_about(result_id, fault) for fault in group):
                    print(f"also fails: {result_id} ({code})", file=sys.stderr)
    kinds = len({fault.kind for fault in faults})
    yield Figure("clause faults planted", len(faults), at_least=60, detail=f"{kinds} kinds")
    yield Figure(
        "clause faults caught by validate, %",
        100 * caught / len(faults),
        at_least=90,
        detail=f"{caught} of {len(faults)}",
    )


if __name__ == "__main__":
    main(figures)
