"""How many of the model-labelled defects in the real specs `lint --compile` reports."""

import json
from pathlib import Path

from benchmarks.harness import CORPUS, Figure, corpus_specs, main, syclspec

# A label may point at a parameter, and the finding at the start of its declaration.
LINES_APART = 4


def figures():
    run = syclspec("lint", corpus_specs(), "--compile", "--format", "json")
    places = {(Path(f["file"]).stem, f["line"]) for f in json.loads(run.stdout)["findings"]}
    defects = [
        (labels.stem, defect["line"])
        for labels in (CORPUS / "labels").glob("*.json")
        for defect in json.loads(labels.read_text()).get("defects", ())
    ]
    near = range(-LINES_APART, LINES_APART + 1)
    found = sum(any((name, line + by) in places for by in near) for name, line in defects)
    yield Figure(
        "labelled defects with a finding at their place, per cent",
        100 * found / len(defects),
        at_least=70,
        detail=f"{found} of {len(defects)}",
    )


if __name__ == "__main__":
    main(figures)
