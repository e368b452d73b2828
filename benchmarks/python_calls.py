"""What a warm call from Python costs, against reading a property of a dpctl device."""

import tempfile
import timeit
from pathlib import Path

import syclspec
from benchmarks.harness import REPOSITORY, Figure, main
from benchmarks.python_coverage import load_module

_CALLS = 300  # few enough to fit between two turns of another process


def figures():
    with tempfile.TemporaryDirectory() as folder:
        syclspec.generate_files([REPOSITORY / "specs"], output=folder, targets=["python"])
        units, mask = (
            load_module(Path(folder, f"python/sycl_ext_oneapi_{name}.py"))
            for name in ("num_compute_units", "sub_group_mask")
        )
    import dpctl

    names = {"device": dpctl.SyclDevice("cpu"), "units": units, "mask": mask.SubGroupMask(5)}
    read = "device.max_compute_units"
    calls = {"a query": "units.num_compute_units(device)", "a method": "mask.test(2)"}
    # In turns, so that a busy moment affects all alike. The least leaves out the compilation.
    rounds = [
        {
            code: timeit.timeit(code, globals=names, number=_CALLS)
            for code in (read, *calls.values())
        }
        for _ in range(200)
    ]
    best = {code: min(each[code] for each in rounds) for code in rounds[0]}
    for name, code in calls.items():
        yield Figure(
            f"Python: {name}, in reads of a dpctl property",
            best[code] / best[read],
            at_most=40,
            detail=f"{best[code] / _CALLS * 1e6:.1f} us",
        )


if __name__ == "__main__":
    main(figures)
