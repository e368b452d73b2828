"""Each benchmark in a process of its own, so that none inherits another's unit or peak memory."""

import importlib
import pkgutil
import subprocess
import sys

import benchmarks

held = True
for found in pkgutil.iter_modules(benchmarks.__path__, "benchmarks."):
    if "__" not in found.name and hasattr(importlib.import_module(found.name), "figures"):
        print(f"\n{found.name}", flush=True)
        held &= subprocess.run([sys.executable, "-m", found.name]).returncode == 0
sys.exit(0 if held else 1)
