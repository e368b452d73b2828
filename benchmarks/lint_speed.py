"""Linting the real specs, with nothing cached, against Asciidoctor converting them."""

import compileall
import shutil
import subprocess
import tempfile

from benchmarks.harness import REPOSITORY, CannotRun, Figure, corpus_specs, main, seconds, syclspec

ROUNDS = 5


def figures():
    folder = corpus_specs()
    if not shutil.which("asciidoctor"):
        raise CannotRun("install Asciidoctor")
    compileall.compile_dir(REPOSITORY / "generator", quiet=2)  # as installing does
    specs = sorted(folder.rglob("sycl_*"))
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as scratch:
        convert = ["asciidoctor", "-D", scratch, *specs]
        for number in range(ROUNDS):  # in turns, so that both meet the same load
            theirs.append(seconds(lambda: subprocess.run(convert, check=True, capture_output=True)))
            cache = f"{scratch}/cache-{number}"
            ours.append(seconds(lambda cache=cache: syclspec("lint", folder, cache=cache)))
    yield Figure(
        f"lint of {len(specs)} specs, in Asciidoctor conversions",
        min(ours) / min(theirs),
        at_most=1.0,
        detail=f"{min(ours):.2f} s against {min(theirs):.2f} s",
    )


if __name__ == "__main__":
    main(figures)
