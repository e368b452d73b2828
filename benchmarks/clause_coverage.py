"""How many Constraints and Mandates of implemented extensions get a verdict from `validate`.

The specs are the corpus's, or those that the arguments name.
"""

import sys
from collections import Counter

import syclspec
from benchmarks.harness import CannotRun, Figure, corpus_specs, main


def figures():
    run = syclspec.validate_specs(sys.argv[1:] or [corpus_specs()])
    implemented = {each.extension for each in run.results if each.outcome != "not-implemented"}
    clauses = {
        requirement.id
        for extension in run.extensions
        for requirement in extension.requirements
        if extension.name in implemented and requirement.kind in {"constraints", "mandates"}
    }
    if not clauses:
        raise CannotRun("no implemented extension has Constraints or Mandates")
    verdicts = dict.fromkeys(clauses, ("untested", "no result"))
    for result in run.results:
        if result.id.endswith(("/constraints", "/mandates")):
            for requirement in clauses.intersection(result.requirements):
                verdicts[requirement] = (result.outcome, result.reason)
    for (outcome, reason), count in sorted(Counter(verdicts.values()).items()):
        yield Figure(f"  {outcome}: {reason}", count)
    decided = sum(outcome in {"pass", "fail"} for outcome, _ in verdicts.values())
    yield Figure(
        "Constraints and Mandates decided, %",
        100 * decided / len(clauses),
        at_least=50 if sys.argv[1:] else 80,
        detail=f"{decided} of {len(clauses)}",
    )


if __name__ == "__main__":
    main(figures)
