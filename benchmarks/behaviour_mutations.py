"""How many faults of behaviour, planted in DPC++'s real headers, `conform` catches.

A fault counts as caught when a test of the declaration that it breaks fails on the device, and
that same result passes with the headers as shipped. Name parts of subjects or of extensions' names
to try only those.

To save time, faults share a copy of the headers when none can fail the tests of another.
"""

import json
import shutil
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.behaviour_faults import FAMILIES, FAULTS, SPREADING, USED_BY_ALL
from benchmarks.harness import REPOSITORY, SYCL_INCLUDE, Figure, corpus_specs, main, syclspec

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

    @property
    def spreads(self):
        return self.declaration in SPREADING.get(self.extension, [self.declaration])

    def disturbs(self, other):
        mine, theirs = (FAMILIES.get(each.extension, each.extension) for each in (self, other))
        if mine != theirs:
            return USED_BY_ALL in (mine, theirs)
        return self.spreads or other.spreads or self.declaration == other.declaration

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
    sets = []
    for fault in faults:
        free = [each for each in sets if not any(map(fault.disturbs, each))]
        if free:
            free[0].append(fault)
        else:
            sets.append([fault])
    return sets


def plant(faults, include):
    """Each place is found in the header as shipped, where no other fault can have moved it."""
    for header in {fault.header for fault in faults}:
        path = include / "sycl" / header
        text = path.read_text()
        places = [(text.find(f.old), f.old, f.new) for f in faults if f.header == header]
        end = len(text)
        for start, old, new in sorted(places, reverse=True):
            if start < 0 or start + len(old) > end:
                raise RuntimeError(f"{header} does not hold {old!r}, apart from the other faults")
            text, end = text[:start] + new + text[start + len(old) :], start
        path.write_text(text)


def caught_among(faults, shipped):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "root")
        shutil.copytree(SYCL_INCLUDE, root / "include")
        plant(faults, root / "include")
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
