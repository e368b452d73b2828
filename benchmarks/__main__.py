import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.harness import show, unit

print(f"One unit, g++ parsing <sycl/sycl.hpp>, is {unit():.2f} s here.")
held = True
for found in pkgutil.iter_modules(benchmarks.__path__):
    if not found.name.startswith("_"):
        module = importlib.import_module(f"benchmarks.{found.name}")
        if hasattr(module, "figures"):
            print(f"\n{found.name}", flush=True)
            held &= show(module.figures)
sys.exit(0 if held else 1)
