"""How many of the corpus's skeletons compile and run once their `untested()` is deleted.

Those of a declaration that the implementation lacks or gets wrong are left out, and so are those
that need what the device or the compiler lacks. One that throws is a miss. Arguments: specs, and
options such as `--sycl-root DIR`.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import syclspec
from benchmarks.harness import Figure, corpus_specs, main
from syclspec.conformance.device import Device, Executor
from syclspec.conformance.devices import find_devices
from syclspec.conformance.verdicts import Unsupported, Verdict
from syclspec.implementations.implementation import find_implementation
from syclspec.testing import SyclError

_LACKING = "compiled, but need an aspect"


def skeletons(module):
    """Each skeleton's function, requirement and needs. Its snippets are made, but not yet run."""
    names = {}
    exec(compile(module.read_text().replace("    untested()\n", ""), module, "exec"), names)
    suite = names["suite"]
    suite._codes.clear()
    # So that all the modules' snippets are compiled together.
    suite._host = suite._kernel = replace(suite._host, shared=True)
    for name, test in names.items():
        marks = {mark.name: mark for mark in getattr(test, "pytestmark", ())}
        if name.startswith("test_") and name not in ("test_declaration", "test_feature_test_macro"):
            before = len(suite._codes)
            with suppress(TypeError):
                test(None)
            requirement = f"{suite.extension}/{marks['sycl_covers'].args[0]}"
            aspects = marks["sycl_needs"].kwargs["aspects"] if "sycl_needs" in marks else ()
            yield test, requirement, aspects, suite._codes[before:]


def outcome(test, aspects, codes, device):
    if not codes:
        return "no call", ""
    try:
        if not all(map(device.has, aspects)):
            device._compile(codes[-1])
            return _LACKING, ""
        test(device)
    except Unsupported as error:
        return "unsupported", str(error)
    except SyclError as error:
        return "threw", str(error)
    except Verdict as error:
        return error.reason, str(error)
    return "ran", ""


def figures(arguments=()):
    parser = argparse.ArgumentParser()
    parser.add_argument("specs", nargs="*", type=Path)
    parser.add_argument("--sycl-root", type=Path)
    options = parser.parse_args(arguments)
    specs = options.specs or [corpus_specs()]
    config = syclspec.Config(sycl_root=options.sycl_root)
    run = syclspec.validate_specs(specs, config=config)
    usable = {result.id for result in run.results if result.outcome == "pass"}
    declared = {r.id: r.declaration for each in run.extensions for r in each.requirements}
    implementation = find_implementation(config)
    info = find_devices(implementation, None)[0]
    executor = Executor(implementation, {each.name: each.headers for each in run.extensions})
    with tempfile.TemporaryDirectory() as folder, closing(executor):
        syclspec.generate_files(specs, output=folder, targets=["tests"])
        found = [
            each for path in sorted(Path(folder).glob("tests/*.py")) for each in skeletons(path)
        ]
        tried = [each for each in found if declared[each[1]] in usable]
        executor.builder.add(code for *_, codes in tried for code in codes)
        counts = Counter()
        for test, requirement, aspects, codes in tried:
            device = Device(executor, info, requirement.partition("/")[0])
            kind, message = outcome(test, aspects, codes, device)
            counts[kind] += 1
            if kind not in ("ran", "unsupported", _LACKING):
                print(f"  {kind}: {requirement}\n    {message[:600]}", file=sys.stderr)
    judged = len(tried) - counts["unsupported"] - counts[_LACKING]
    detail = ", ".join(f"{count} {kind}" for kind, count in counts.most_common())
    yield Figure("skeletons of the corpus", len(found), detail=f"{len(tried)} of usable API")
    share = 100 * counts["ran"] / judged
    yield Figure("skeletons that compile and run, %", share, at_least=95, detail=detail)


if __name__ == "__main__":
    main(lambda: figures(sys.argv[1:]))
