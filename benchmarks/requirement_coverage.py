"""How many requirements `conform` gives a verdict for, without the bundled suites and with them.

Only implemented extensions count, and Preconditions do not. Arguments: specs in place of the
corpus, and options of `conform` such as `--sycl-root DIR`.
"""

import json
import sys
from collections import Counter

from benchmarks.harness import Figure, corpus_specs, main, syclspec

_TELLING_FIRST = ("fail", "pass", "inconclusive", "unsupported", "untested")


def outcomes(*arguments):
    """The most telling outcome of each requirement, by its id."""
    run = json.loads(syclspec("conform", *arguments, "--format=json").stdout)
    results = [each for each in run["results"] if each["category"] == "conformance"]
    absent = {each["extension"] for each in results if each["outcome"] == "not-implemented"}
    found = {
        requirement["id"]: "untested"
        for extension in run["extensions"]
        if extension["name"] not in absent
        for requirement in extension["requirements"]
        if requirement["kind"] != "preconditions"
    }
    for result in results:
        for each in found.keys() & result["requirements"]:
            found[each] = min(found[each], result["outcome"], key=_TELLING_FIRST.index)
    return found


def decided(found):
    return [each for each, outcome in found.items() if outcome in ("pass", "fail")]


def shown(found):
    counts = Counter(found.values())
    return f"of {len(found)}: " + ", ".join(f"{counts[each]} {each}" for each in _TELLING_FIRST)


def figures(arguments=()):
    is_corpus = not arguments or arguments[0].startswith("-")
    arguments = [corpus_specs(), *arguments] if is_corpus else arguments
    found = outcomes(*arguments, "--no-bundled-suites")
    count, name = len(decided(found)), "requirements decided with no suite"
    yield Figure(name, count, at_least=150 if is_corpus else None, detail=shown(found))
    yield Figure(f"{name}, %", 100 * count / len(found), at_least=20)
    if not is_corpus:
        return
    found = outcomes(*arguments)
    share, name = 100 * len(decided(found)) / len(found), "requirements decided with the suites"
    yield Figure(f"{name}, %", share, at_least=70, detail=shown(found))
    extensions = {each.partition("/")[0] for each in decided(found)}
    yield Figure("extensions with a requirement decided", len(extensions), at_least=34)
    untested = list(found.values()).count("untested")
    yield Figure("requirements untested with the suites, %", 100 * untested / len(found), at_most=5)


if __name__ == "__main__":
    main(lambda: figures(sys.argv[1:]))
