"""Plants faults in a copy of DPC++'s core headers, and counts those that `validate` catches.

They are planted together. One is caught if a result on its subject gains a fault.
"""

import os
import sys
from pathlib import Path

import syclspec
from benchmarks.harness import CannotRun, Figure, main
from benchmarks.header_mutations import read_faults, results_with


def core_spec():
    path = Path(os.environ.get("SYCLSPEC_SYCL_DOCS", ""), "adoc/syclbase.adoc")
    if not path.is_file():
        raise CannotRun("set SYCLSPEC_SYCL_DOCS to a checkout of KhronosGroup/SYCL-Docs")
    return path


def figures():
    faults, specs = read_faults("core_faults.txt"), [core_spec()]
    before = {each.id: each.faults for each in syclspec.validate_specs(specs).results}
    after = results_with(faults, specs).values()
    worse = {each.subject for each in after if set(each.faults) - set(before.get(each.id, ()))}
    misses = [fault for fault in faults if not any(map(fault.is_on, worse))]
    strays = sorted(name for name in worse if not any(fault.owns(name) for fault in faults))
    for fault in misses:
        print(f"missed: {fault.kind} on {fault.subject}", file=sys.stderr)
    caught = len(faults) - len(misses)
    detail = f"{caught} of {len(faults)}"
    yield Figure("core faults caught, %", 100 * caught / len(faults), at_least=90, detail=detail)
    yield Figure("other subjects that newly fail", len(strays), detail=", ".join(strays))


if __name__ == "__main__":
    main(figures)
