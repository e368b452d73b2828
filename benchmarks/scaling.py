"""Ten times the input should cost about ten times the time."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Figure, corpus_specs, main

ROUNDS = 7

# Times the reading alone: with Python's start-up in both, any ratio would look good.
READ = """
import sys, time, syclspec.extract
from syclspec import load_specs
start = time.process_time()
model = load_specs([sys.argv[1]])
seconds = time.process_time() - start
print(seconds, len(model.extensions), sum(len(each.declarations) for each in model.extensions))
"""


def made_up_spec(declarations):
    """Groups of five declarations: a class, members described in two ways, and an overload."""
    parts = ["= sycl_ext_acme_large\n\n== Specification\n"]
    for n in range(declarations // 5):
        parts.append(f"""
=== The `set{n}` class

[source,c++]
----
namespace sycl::ext::acme {{
class set{n} {{
public:
  explicit set{n}(int bits);
  template <typename T> bool has(const vec<T, {n}>& lanes) const;
  size_t size() const noexcept;
}};
void clear(set{n}& lanes);
}}
----

|===
|Member function |Description

|`explicit set{n}(int bits)` |Makes a set.
|`size_t size() const noexcept` |Counts the lanes.
|===

[source,c++]
----
template <typename T> bool has(const vec<T, {n}>& lanes) const;
----

_Returns:_ Whether the set has them all.
""")
    return "".join(parts)


def read(path, specs, declarations=None):
    """The CPU time of a fresh process that is kept to one core."""
    run = subprocess.run(
        [sys.executable, "-c", READ, path],
        check=True,
        capture_output=True,
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
    )
    seconds, read_specs, read_declarations = run.stdout.split()
    if int(read_specs) != specs or declarations not in (None, int(read_declarations)):
        raise RuntimeError(f"{path} gave {read_specs} specs, {read_declarations} declarations")
    return float(seconds)


def growth(name, large, small):
    """Each pair is timed in turns, so that both meet the same load."""
    ratios = [read(*large) / read(*small) for _ in range(ROUNDS)]
    spread = f"{min(ratios):.1f} to {max(ratios):.1f} in {ROUNDS} rounds"
    return Figure(name, statistics.median(ratios), at_most=12, detail=spread)


def peak_megabytes(*arguments):
    command = [sys.executable, "-m", "syclspec", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"syclspec {arguments[0]} could not do its job")
    return usage.ru_maxrss / 1024


def figures():
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for count in (5000, 500):
            path = Path(folder, f"sycl_ext_acme_{count}.adoc")
            path.write_text(made_up_spec(count))
            jobs.append((path, 1, count))
        yield growth("read 5,000 declarations / 500", *jobs)

        specs = corpus_specs()
        count = len(list(specs.rglob("sycl_*")))
        copies = Path(folder, "copies")
        for copy in range(10):
            shutil.copytree(specs, copies / str(copy))
        yield growth(f"read {10 * count} specs / {count}", (copies, 10 * count), (specs, count))
        megabytes = peak_megabytes("model", copies, "--format", "json")
        yield Figure(f"model of {10 * count} specs, peak MB", megabytes, 500)


if __name__ == "__main__":
    main(figures)
