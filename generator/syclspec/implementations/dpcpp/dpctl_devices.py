"""The devices that dpctl reports."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import msgspec

from syclspec.errors import SyclspecError
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.implementations.dpcpp.runtime_versions import check_dpctl_runtime
from syclspec.implementations.profile import INSTALL_DEVICE_EXTRA
from syclspec.model import DeviceInfo
from syclspec.toolchain.host_processes import describe_exit, run_to_end

_LISTING = Path(__file__).with_name("dpctl_script.py")
_LISTING_SECONDS = 120
_SELECTORS = ("ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER", "SYCL_DEVICE_ALLOWLIST")


def ask_dpctl() -> tuple[DeviceInfo, ...]:
    """There is at least one."""
    if devices := _listing():
        return devices
    hiding = [f"{name}={os.environ[name]}" for name in _SELECTORS if name in os.environ]
    raise SyclspecError(
        "dpctl finds no SYCL device.",
        f"Unset {' and '.join(hiding)}, which may hide it."
        if hiding
        else "Install a driver; for the CPU, run `pip install intel-opencl-rt`.",
    )


def _listing() -> tuple[DeviceInfo, ...]:
    """Ask in a process of its own, since a broken driver takes its process down."""
    if not importlib.util.find_spec("dpctl"):
        raise SyclspecError("dpctl is not installed.", INSTALL_DEVICE_EXTRA)
    mend_driver = "Remove the faulty driver from OCL_ICD_FILENAMES or /etc/OpenCL/vendors."
    try:
        done = run_to_end(
            [sys.executable, "-P", _LISTING],
            env={**os.environ, **driver_environment()},
            timeout=_LISTING_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise SyclspecError("dpctl hangs while it lists the devices.", mend_driver) from None
    said = done.stderr.strip().rpartition("\n")[2]
    lines = done.stdout.splitlines()
    if "imported" not in lines:
        check_dpctl_runtime()
        raise SyclspecError(
            f"dpctl is installed but fails to import: {said or describe_exit(done.returncode)}.",
            "It needs the intel-sycl-rt release that it was built for, and no other SYCL runtime "
            f"in LD_LIBRARY_PATH. {INSTALL_DEVICE_EXTRA}",
        )
    for line in lines:
        if line.startswith("devices "):
            return msgspec.json.decode(line.partition(" ")[2], type=tuple[DeviceInfo, ...])
    raise SyclspecError(
        f"dpctl {describe_exit(done.returncode)} while it listed the devices. {said}", mend_driver
    )
