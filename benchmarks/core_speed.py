"""`syclspec validate` on the core specification, from an empty cache."""

import json
import tempfile
from collections import Counter

from benchmarks.core_mutations import core_spec
from benchmarks.harness import Figure, main, seconds, syclspec, unit


def figures():
    spec, runs = core_spec(), []
    with tempfile.TemporaryDirectory() as cache:
        time = seconds(
            lambda: runs.append(syclspec("validate", spec, "--format=json", cache=cache))
        )
    yield Figure("validate: the core specification, empty cache, units", time / unit(), at_most=25)
    # A consequence is decided by the failure that it follows from.
    results = [each for each in json.loads(runs[0].stdout)["results"] if not each["consequence_of"]]
    counts = Counter(each["outcome"] for each in results)
    decided = counts["pass"] + counts["fail"]
    detail = ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common())
    share = 100 * decided / (decided + counts["inconclusive"])
    yield Figure("core checks decided, %", share, at_least=90, detail=detail)


if __name__ == "__main__":
    main(figures)
