"""How long `syclspec validate` takes, as a command, in units of g++ parsing <sycl/sycl.hpp>."""

import statistics
import tempfile
from functools import partial

from benchmarks.harness import Figure, corpus_specs, main, seconds, syclspec, unit


def figures():
    folder = corpus_specs()
    first, *others = sorted(folder.rglob("sycl_*.a*doc"), key=lambda p: "queue_empty" not in p.name)
    with tempfile.TemporaryDirectory() as cache:

        def units(path, repeats=1):
            command = partial(syclspec, "validate", path, "--format", "json", cache=cache)
            return seconds(command, repeats) / unit()

        yield Figure("validate: first run ever, units", units(first), at_most=3)
        # Only the precompiled header is cached, so each spec is new to the cache.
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
        yield Figure(f"validate: all {count} specs, units", units(folder, 3), at_most=2)


if __name__ == "__main__":
    main(figures)
