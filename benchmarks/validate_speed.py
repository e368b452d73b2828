"""How long `syclspec validate` takes, as a command, in units of g++ parsing <sycl/sycl.hpp>."""

import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.harness import Figure, corpus_specs, main, seconds, syclspec, unit


def figures():
    folder = corpus_specs()
    first, *others = sorted(folder.rglob("sycl_*.a*doc"), key=lambda p: "queue_empty" not in p.name)
    with tempfile.TemporaryDirectory() as cache:

        def units(path, repeats=1, seen=False):
            def run():
                if not seen:
                    shutil.rmtree(Path(cache, "verdicts"), ignore_errors=True)
                syclspec("validate", path, "--format", "json", cache=cache, may_be_absent=True)

            return seconds(run, repeats) / unit()

        yield Figure("validate: first run ever, units", units(first), at_most=3)
        each = {path.stem: units(path) for path in others}
        slowest = max(each, key=each.get)
        over = sum(time > 0.25 for time in each.values())
        yield Figure(
            "validate: a spec not seen before, median, units",
            statistics.median(each.values()),
            at_most=0.25,
            detail=f"{over} of {len(each)} take longer than that bound",
        )
        yield Figure("validate: the slowest single spec, units", each[slowest], detail=slowest)
        count = len(others) + 1
        name = f"validate: all {count} specs"
        yield Figure(f"{name}, not seen before, units", units(folder, 3), at_most=3)
        yield Figure(f"{name}, unchanged, units", units(folder, 3, seen=True), at_most=2)


if __name__ == "__main__":
    main(figures)
