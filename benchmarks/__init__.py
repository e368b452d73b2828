"""Speed and mutation figures. `python -m benchmarks` runs every one."""
