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
from syclspec.implementations.implementation import INSTALL_DEVICE_EXTRA
from syclspec.model import DeviceInfo
from syclspec.toolchain.host_processes import describe_exit, run_to_end

_LISTING = Path(__file__).with_name("dpcpp") / "devices_listing.py"
_LISTING_SECONDS = 120
_SELECTORS = ("ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_FILTER", "SYCL_DEVICE_ALLOWLIST")


class DpctlImportError(SyclspecError):
    """dpctl is missing or does not load."""


def find_devices(filter: str | None = None) -> tuple[DeviceInfo, ...]:
    """The devices that match dpctl filter strings, separated by commas. There is at least one."""
    devices = _ask_dpctl()
    if not devices:
        hiding = [f"{name}={os.environ[name]}" for name in _SELECTORS if name in os.environ]
        raise SyclspecError(
            "dpctl finds no SYCL device.",
            f"Unset {' and '.join(hiding)}, which may hide it."
            if hiding
            else "Install a driver; for the CPU, run `pip install intel-opencl-rt`.",
        )
    chosen = choose_devices(devices, filter) if filter else devices
    if not chosen:
        listing = ", ".join(f"{device.filter} ({device.name})" for device in devices)
        raise SyclspecError(
            f"No device matches the filter {filter!r}.",
            f"Write backend:type:number, or a part of that. The devices are: {listing}.",
        )
    return chosen


def choose_devices(devices: tuple[DeviceInfo, ...], filter: str) -> tuple[DeviceInfo, ...]:
    """As dpctl reads a filter, except that one without a number means every such device."""
    chosen: set[DeviceInfo] = set()
    for alternative in filter.lower().split(","):
        words = [word.strip() for word in alternative.split(":")]
        number = int(words.pop()) if words[-1].isdecimal() else None
        alike = [d for d in devices if set(words) <= set(d.filter.split(":")[:2])]
        chosen.update(alike if number is None else alike[number : number + 1])
    return tuple(device for device in devices if device in chosen)


def _ask_dpctl() -> tuple[DeviceInfo, ...]:
    """Ask in a process of its own, since a broken driver takes its process down."""
    if not importlib.util.find_spec("dpctl"):
        raise DpctlImportError("dpctl is not installed.", INSTALL_DEVICE_EXTRA)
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
        raise DpctlImportError(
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
