"""How many faults of behaviour, planted in DPC++'s real headers, `conform` catches.

A fault counts as caught when a test of the declaration that it breaks fails on the device, and
that same result passes with the headers as shipped. Name parts of subjects or of extensions' names
to try only those.

To save time, one copy of the headers holds a fault of each family. A family is a set of extensions
whose tests use each other's code, so no fault in a copy can fail the tests of another.
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from benchmarks.behaviour_faults import FAULTS
from benchmarks.harness import REPOSITORY, SYCL_INCLUDE, Figure, corpus_specs, main, syclspec

FAMILIES = {
    "bfloat16_math_functions": "bfloat16",
    "cache_config": "enqueue_functions",
    "root_group": "enqueue_functions",
    "queue_immediate_command_list": "queue_priority",
}
USED_BY_ALL = "properties"
# Each figure's extensions, and how many faults it must have. The last is of all the others.
KERNELS, WEAK, OTHERS = "mask, load and store", "weak_object", "the other suites"
FIGURES = {"sub_group_mask": KERNELS, "group_load_store": KERNELS, "weak_object": WEAK}
LEAST_FAULTS = {KERNELS: 30, OTHERS: 100}


class Fault(NamedTuple):
    extension: str
    header: str
    declaration: str
    old: str
    new: str

    @property
    def tests(self):
        """What the ids of its declaration's results hold."""
        return f"::{self.declaration}/test"

    def plant(self, root):
        path = root / "include/sycl" / self.header
        if self.old not in path.read_text():
            raise RuntimeError(f"{self.header} no longer holds {self.old!r}")
        path.write_text(path.read_text().replace(self.old, self.new, 1))

    def ended_as(self, outcome, results):
        return {
            (result["id"], result["device"])
            for result in results
            if result["extension"].endswith(self.extension) and self.tests in result["id"]
            if result["outcome"] == outcome and result["device"]
        }


def spec_of(extension):
    folder = REPOSITORY / "specs" if extension in FIGURES else corpus_specs()
    return next(folder.rglob(f"sycl_*_{extension}.a*"))


def results(faults, cache, *arguments):
    """Only these declarations' tests are compiled, which takes a fraction of the time."""
    specs = {spec_of(fault.extension) for fault in faults}
    selection = {f"-k{fault.tests}" for fault in faults}
    command = "conform", *sorted(specs), *sorted(selection), "--format=json", *arguments
    return json.loads(syclspec(*command, cache=cache).stdout)["results"]


def copies(faults):
    """The faults, in sets that can be planted together."""
    families = defaultdict(list)
    for fault in faults:
        families[FAMILIES.get(fault.extension, fault.extension)].append(fault)
    alone = [[fault] for fault in families.pop(USED_BY_ALL, [])]
    return [list(filter(None, each)) for each in zip_longest(*families.values())] + alone


def caught_among(faults, shipped):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "root")
        shutil.copytree(SYCL_INCLUDE, root / "include")
        for fault in faults:
            fault.plant(root)
        found = results(faults, Path(folder, "cache"), "--sycl-root", root)
    for fault in faults:
        caught = bool(fault.ended_as("fail", found) & fault.ended_as("pass", shipped))
        word = "caught" if caught else "MISSED"
        print(f"  {word} {fault.extension} {fault.declaration}: {fault.new!r}", file=sys.stderr)
        yield fault, caught


def figures(only=()):
    faults = [Fault(extension, *each) for extension in FAULTS for each in FAULTS[extension]]
    if only:
        faults = [f for f in faults if any(w in f"{f.extension} {f.declaration}" for w in only)]
    with tempfile.TemporaryDirectory() as folder:
        shipped = results(faults, Path(folder))
    verdicts = defaultdict(list)
    for together in copies(faults):
        for fault, caught in caught_among(together, shipped):
            verdicts[FIGURES.get(fault.extension, OTHERS)].append(caught)
    for name, caught in verdicts.items():
        least = None if only else LEAST_FAULTS.get(name)
        yield Figure(f"behaviour faults planted: {name}", len(caught), at_least=least)
        share, detail = 100 * sum(caught) / len(caught), f"{sum(caught)} of {len(caught)}"
        yield Figure(f"caught on the right subject: {name} (%)", share, None, 90, detail)


if __name__ == "__main__":
    main(partial(figures, sys.argv[1:]))
