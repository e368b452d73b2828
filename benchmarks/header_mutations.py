"""Plants faults in a copy of DPC++'s headers, and counts those that `validate` catches.

A fault is caught if its own result turns into a failure and no other result changes.
"""

import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import syclspec
from benchmarks.harness import SYCL_INCLUDE, Figure, corpus_specs, main
from syclspec.config import Config
from syclspec.errors import SyclspecError

# What the corpus's implemented specs lack: stated enumerators, and an explicit constructor.
STATED_VALUES = """= sycl_ext_oneapi_kernel_compiler

== Specification

=== Feature test macro

An implementation must predefine `SYCL_EXT_ONEAPI_KERNEL_COMPILER` as 1.

=== Languages

[source,c++]
----
namespace sycl::ext::oneapi::experimental {
enum class source_language : int { opencl = 0, spirv = 1 };
struct stochastic_seed { explicit stochastic_seed(uint32_t* seed); };
}
----
"""


@dataclass(frozen=True)
class Fault:
    kind: str
    subject: str
    results: int
    header: str
    edit: str

    def owns(self, subject):
        """Whether a result's subject is this fault's, or a member of it."""
        return f"::{self.subject}::" in f"::{subject}::"

    def plant(self, include):
        parts = re.split("«(.*?)→(.*?)»", self.edit)
        context, old, new = parts[0::3], parts[1::3], parts[2::3]
        pattern = f"({_loose(context[0])})" + "".join(
            f"{_loose(each)}({_loose(after)})" for each, after in zip(old, context[1:], strict=True)
        )

        def edited(match):
            return match[1] + "".join(each + match[at] for at, each in enumerate(new, 2))

        everywhere = self.header == "*"
        planted = 0
        for path in (include / "sycl").glob("**/*.*" if everywhere else self.header):
            text, count = re.subn(pattern, edited, path.read_text(), count=int(not everywhere))
            if count:
                path.write_text(text)
                planted += count
        if not planted:
            raise RuntimeError(f"These headers have no place for {self}.")


def _loose(text):
    return r"\s+".join(map(re.escape, text.split(" ")))


def read_faults():
    lines = Path(__file__).with_name("header_faults.txt").read_text(encoding="utf-8").splitlines()
    for line in lines:
        if line and not line.startswith("#"):
            kind, subject, header, edit = line.split(" | ", 3)
            subject, _, count = subject.partition(" x")
            yield Fault(kind, subject, int(count or 1), header, edit)


def batches(faults):
    """Faults on unrelated subjects share one copy of the headers, and so one precompiled header."""
    groups = []
    for fault in faults:
        apart = (
            group
            for group in groups
            if not any(fault.owns(each.subject) or each.owns(fault.subject) for each in group)
        )
        if (group := next(apart, None)) is None:
            groups.append(group := [])
        group.append(fault)
    return groups


def results_with(faults, specs):
    """Each result's subject and outcome, by id."""
    with tempfile.TemporaryDirectory() as folder:
        include = Path(folder, "include")
        shutil.copytree(SYCL_INCLUDE, include, ignore=shutil.ignore_patterns("python*"))
        for fault in faults:
            fault.plant(include)
        with mock.patch.dict(os.environ, SYCLSPEC_CACHE_DIR=f"{folder}/cache"):
            run = syclspec.validate_specs(specs, Config(sycl_root=Path(folder)))
    return {result.id: (result.subject, result.outcome) for result in run.results}


def missed(faults, specs, before):
    """Each fault that is not caught, with the reason. A disturbance is traced by halving."""
    changed = [now for key, now in results_with(faults, specs).items() if now != before[key]]
    strays = [name for name, _ in changed if not any(fault.owns(name) for fault in faults)]
    if strays and len(faults) > 1:
        for half in (faults[::2], faults[1::2]):
            yield from missed(half, specs, before)
        return
    for fault in faults:
        own = [outcome for name, outcome in changed if f"::{name}".endswith(f"::{fault.subject}")]
        if strays:
            yield fault, f"disturbs {', '.join(strays)}"
        elif own != ["fail"] * fault.results:
            yield fault, f"gives {', '.join(own) or 'no change'}"


def figures():
    faults = list(read_faults())
    with tempfile.TemporaryDirectory() as folder:
        extra = Path(folder, "sycl_ext_oneapi_kernel_compiler.asciidoc")
        extra.write_text(STATED_VALUES)
        specs = [corpus_specs(), extra]
        before = {r.id: (r.subject, r.outcome) for r in syclspec.validate_specs(specs).results}
        try:
            misses = [miss for batch in batches(faults) for miss in missed(batch, specs, before)]
        except SyclspecError as error:
            raise RuntimeError(f"A planted fault breaks the headers themselves: {error}") from None
    for fault, reason in misses:
        print(f"missed: {fault.kind} on {fault.subject} {reason}", file=sys.stderr)
    kinds = Counter(fault.kind for fault in faults)
    yield Figure("header faults planted", len(faults), at_least=100, detail=f"{len(kinds)} kinds")
    caught = len(faults) - len(misses)
    yield Figure(
        "header faults caught by validate, %",
        100 * caught / len(faults),
        at_least=95,
        detail=f"{caught} of {len(faults)}",
    )


if __name__ == "__main__":
    main(figures)
