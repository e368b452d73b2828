"""Plants faults in a copy of DPC++'s headers, and counts those that `validate` catches.

A fault is caught if its own declaration's result turns into a failure, and no other subject's
result changes except as a consequence.
"""

import os
import re
import shutil
import sys
import tempfile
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

    def is_on(self, subject):
        return f"::{subject}".endswith(f"::{self.subject}")

    def plant(self, include):
        parts = re.split("«(.*?)→(.*?)»", self.edit.replace("⏎", "\n"), flags=re.S)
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


def read_faults(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    faults = []
    for line in lines:
        if line and not line.startswith("#"):
            kind, subject, header, edit = line.split(" | ", 3)
            subject, _, count = subject.partition(" x")
            faults.append(Fault(kind, subject, int(count or 1), header, edit))
    return faults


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
    """Each result, by id."""
    with tempfile.TemporaryDirectory() as folder:
        include = Path(folder, "include")
        shutil.copytree(SYCL_INCLUDE, include, ignore=shutil.ignore_patterns("python*"))
        for fault in faults:
            fault.plant(include)
        with mock.patch.dict(os.environ, SYCLSPEC_CACHE_DIR=f"{folder}/cache"):
            run = syclspec.validate_specs(specs, Config(sycl_root=Path(folder)))
    if broken := [each for each in run.incomplete if "<sycl/sycl.hpp>" in each.message]:
        raise RuntimeError(f"A planted fault breaks the headers themselves: {broken[0].message}")
    return {result.id: result for result in run.results}


def missed(faults, specs, before, code):
    """Each fault that is not caught, with the reason. A disturbance is traced by halving."""
    changed = [
        now
        for key, now in results_with(faults, specs).items()
        if key in before and now.outcome != before[key].outcome and not now.consequence_of
    ]
    strays = [e.subject for e in changed if not any(fault.owns(e.subject) for fault in faults)]
    if strays and len(faults) > 1:
        for half in (faults[::2], faults[1::2]):
            yield from missed(half, specs, before, code)
        return
    for fault in faults:
        # A check that is derived from a clause has its declaration's id and one more part.
        own = [each for each in changed if fault.is_on(each.subject)]
        own = [each for each in own if each.id.rpartition("/")[0] not in before]
        found = [f"{each.outcome} {code and each.code}" for each in own]
        if strays:
            yield fault, f"disturbs {', '.join(strays)}"
        elif found != [f"fail {code}"] * fault.results:
            yield fault, f"gives {', '.join(found) or 'no change'}"


def caught(faults, specs, before, code, at_least):
    try:
        misses = [miss for each in batches(faults) for miss in missed(each, specs, before, code)]
    except SyclspecError as error:
        raise RuntimeError(f"A planted fault breaks the headers themselves: {error}") from None
    for fault, reason in misses:
        print(f"missed: {fault.kind} on {fault.subject} {reason}", file=sys.stderr)
    count, kinds = len(faults) - len(misses), len({fault.kind for fault in faults})
    detail = f"{count} of {len(faults)}, of {kinds} kinds"
    name = f"{code or 'header'} faults caught by validate, %"
    return Figure(name, 100 * count / len(faults), at_least=at_least, detail=detail)


def figures():
    with tempfile.TemporaryDirectory() as folder:
        extra = Path(folder, "sycl_ext_oneapi_kernel_compiler.asciidoc")
        extra.write_text(STATED_VALUES)
        specs = [corpus_specs(), extra]
        before = {result.id: result for result in syclspec.validate_specs(specs).results}
        yield caught(read_faults("header_faults_device.txt"), specs, before, "device", 100)
        yield caught(read_faults("header_faults.txt"), specs, before, "", 95)


if __name__ == "__main__":
    main(figures)
