"""Ten times the input should cost about ten times the time."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Figure, corpus_specs, main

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
    """The least CPU time of three fresh processes, each kept to one core."""
    times = []
    for _ in range(3):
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
        times.append(float(seconds))
    return min(times)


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
        times = []
        for count in (500, 5000):
            path = Path(folder, f"sycl_ext_acme_{count}.adoc")
            path.write_text(made_up_spec(count))
            times.append(read(path, 1, count))
        detail = f"{times[1]:.2f} s against {times[0]:.2f} s"
        yield Figure("read 5,000 declarations / 500", times[1] / times[0], 12, detail=detail)

        specs = corpus_specs()
        count = len(list(specs.rglob("sycl_*")))
        copies = Path(folder, "copies")
        for copy in range(10):
            shutil.copytree(specs, copies / str(copy))
        one, ten = read(specs, count), read(copies, 10 * count)
        detail = f"{ten:.2f} s against {one:.2f} s"
        yield Figure(f"read {10 * count} specs / {count}", ten / one, 12, detail=detail)
        megabytes = peak_megabytes("model", copies, "--format", "json")
        yield Figure(f"model of {10 * count} specs, peak MB", megabytes, 500)


if __name__ == "__main__":
    main(figures)
