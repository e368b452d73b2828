"""How many faults in DPC++'s real headers the derived checks catch by linking and running.

The faults are planted together, since no two are in one function. A fault counts as caught when a
result of the declaration that it breaks fails, and passes with the headers as shipped.
"""

import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import SYCL_INCLUDE, Figure, corpus_specs, main, syclspec
from benchmarks.runtime_faults import FAULTS

# A queue's shortcut is compared with the handler's function, which must then be sound.
_ROUNDS = (
    [each for each in FAULTS if each[0].startswith("handler::")],
    [each for each in FAULTS if not each[0].startswith("handler::")],
)


def results(faults, *arguments):
    selected = (word for subject, *_ in faults for word in ("-k", f"::{subject}"))
    options = "--no-bundled-suites", "--format=json", *selected, *arguments
    return json.loads(syclspec("conform", corpus_specs(), *options).stdout)["results"]


def plant(root, faults):
    shutil.copytree(SYCL_INCLUDE, root / "include")
    for _, header, pattern, replacement in faults:
        path = root / "include/sycl" / header
        text, count = re.subn(pattern, replacement, path.read_text(), count=1)
        if not count:
            raise RuntimeError(f"{header} no longer holds {pattern!r}")
        path.write_text(text)


def figures():
    passing = {each["id"] for each in results(FAULTS) if each["outcome"] == "pass"}
    caught = strays = 0
    for faults in _ROUNDS:
        with tempfile.TemporaryDirectory() as folder:
            plant(Path(folder), faults)
            found = results(faults, "--sycl-root", folder)
        failed = [each for each in found if each["outcome"] == "fail" and each["id"] in passing]
        for subject, *_ in faults:
            own = [each for each in failed if each["subject"].endswith(f"::{subject}")]
            caught += bool(own)
            verdict = f"caught {subject}: {own[0]['message']}" if own else f"MISSED {subject}"
            print(f"  {verdict}", file=sys.stderr)
        subjects = tuple(f"::{subject}" for subject, *_ in faults)
        strays += sum(not each["subject"].endswith(subjects) for each in failed)
    detail = f"{caught} of {len(FAULTS)}; {strays} failures of other subjects"
    yield Figure(
        "run-time faults caught, %", 100 * caught / len(FAULTS), at_least=90, detail=detail
    )


if __name__ == "__main__":
    main(figures)
