"""What syclspec finds on this machine, and how to mend what is missing."""

import importlib.util
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Literal, TypeVar

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.devices import find_devices
from syclspec.implementations.dpcpp import runtime_versions
from syclspec.implementations.implementation import (
    INSTALL_DEVICE_EXTRA,
    Implementation,
    find_implementation,
)
from syclspec.model import DeviceInfo, Diagnosis, Observation
from syclspec.toolchain.cache import cache_root, cannot_write
from syclspec.toolchain.clang_setup import cindex
from syclspec.toolchain.compiler import find_compiler

_Found = TypeVar("_Found")


def diagnose(config: Config | None = None, *, kernels: bool = False) -> Diagnosis:
    """One fault does not hide another. With `kernels`, one is built for each device."""
    config = config or Config()
    checks: list[Observation] = []

    def look(
        topic: str,
        find: Callable[[], _Found],
        describe: Callable[[_Found], str] | None = str,
        severity: Literal["warning", "error"] = "error",
    ) -> _Found | None:
        try:
            found = find()
        except SyclspecError as error:
            cause = f"{error.file}: {error.cause}" if error.file else error.cause
            checks.append(
                Observation(topic=topic, status=severity, message=cause, remedy=error.remedy)
            )
            return None
        if describe:
            checks.append(Observation(topic=topic, status="ok", message=describe(found)))
        return found

    look("compiler", lambda: find_compiler(config.cxx), lambda c: f"{c.version} at {c.path}")
    implementation = look("implementation", lambda: find_implementation(config), _describe)
    if implementation:
        look("runtime", lambda: runtime_versions.check_headers_runtime(implementation))
    look("libclang", cindex, lambda _: "loads")
    look("pytest", _test_packages)
    look("cache", _writable_cache)
    devices = look("device", lambda: find_devices(config.device), None) or ()
    is_sound = all(check.status != "error" for check in checks)
    for device in devices:
        tried = implementation if kernels and is_sound else None
        look("device", partial(_device, device, tried), severity="warning")
    return Diagnosis(
        checks=tuple(checks),
        implementation=implementation.info if implementation else None,
        devices=devices,
    )


def _describe(implementation: Implementation) -> str:
    return f"{implementation.info.name} {implementation.info.version} in {implementation.root}"


def _test_packages() -> str:
    if missing := [n for n in ("pytest", "xdist", "numpy") if not importlib.util.find_spec(n)]:
        raise SyclspecError(f"Not installed: {', '.join(missing)}.", INSTALL_DEVICE_EXTRA)
    return "installed, with xdist and NumPy"


def _writable_cache() -> str:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        raise cannot_write(error.strerror) from None
    return str(cache_root())


def _device(device: DeviceInfo, implementation: Implementation | None) -> str:
    description = f"{device.filter}  {device.name}, driver {device.driver}"
    if not implementation:
        return description
    from syclspec.conformance.building.builds import Builder  # these need NumPy
    from syclspec.conformance.running.runners import Lab

    lab = Lab(Builder(implementation, {}))
    try:
        refusal = lab.refusal(device)
    finally:
        lab.close()
    if refusal:
        raise SyclspecError(
            f"{device.filter}  {refusal}",
            "Its results will be unsupported; --device leaves it out.",
        )
    return f"{description}; runs kernels"
