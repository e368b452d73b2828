"""What syclspec finds on this machine, what it can run there, and how to mend what is missing."""

import importlib.util
import shlex
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Literal, TypeVar

from syclspec.config import Config
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import (
    INSTALL_DEVICE_EXTRA,
    Implementation,
    find_implementation,
)
from syclspec.model import DeviceInfo, Diagnosis, Observation
from syclspec.toolchain import clang
from syclspec.toolchain.cache import cache_root, cannot_write
from syclspec.toolchain.compiler import Compiler, find_compiler
from syclspec.toolchain.libclang import find_libclang

_Found = TypeVar("_Found")
_RUNS = "; runs kernels"


class _Examination:
    def __init__(self) -> None:
        self.observations: list[Observation] = []

    def look(
        self,
        topic: str,
        find: Callable[[], _Found],
        describe: Callable[[_Found], str] | None = str,
        severity: Literal["warning", "error"] = "error",
    ) -> _Found | None:
        try:
            found = find()
        except SyclspecError as error:
            cause = str(SyclspecError(error.cause, "", error.file, error.line))
            # A fault that stops several things is shown where it is first met.
            if all(cause != earlier.message for earlier in self.observations):
                self.observations.append(
                    Observation(topic=topic, status=severity, message=cause, remedy=error.remedy)
                )
            return None
        if describe:
            self.observations.append(Observation(topic=topic, status="ok", message=describe(found)))
        return found

    @property
    def is_sound(self) -> bool:
        return all(each.status != "error" for each in self.observations)


def diagnose(config: Config | None = None, *, kernels: bool = False) -> Diagnosis:
    """One fault does not hide another. With `kernels`, one is run on each device."""
    config = config or Config()
    examination = _Examination()
    look = examination.look
    implementation = look("implementation", lambda: find_implementation(config), _identity)
    chosen = implementation
    look("compiler", lambda: chosen.compiler if chosen else find_compiler(config.cxx), _compiler)
    look("cache", _writable_cache)
    look("pytest", _test_packages)
    devices = _examine(examination, implementation, config, kernels) if implementation else ()
    return Diagnosis(
        checks=tuple(examination.observations),
        implementation=implementation.info if implementation else None,
        devices=devices,
    )


def _examine(
    examination: _Examination, implementation: Implementation, config: Config, kernels: bool
) -> tuple[DeviceInfo, ...]:
    look = examination.look
    look("libclang", partial(_libclang, implementation))
    look("headers", partial(_headers, implementation))
    if not look("runtime", partial(_runtime, implementation)):
        return ()
    look("kernels", partial(_kernels, implementation))
    devices = look("device", partial(_devices, implementation, config.device), None) or ()
    tried = implementation if kernels and examination.is_sound else None
    for device in devices:
        look("device", partial(_device, device, tried), severity="warning")
    if tried and not any(each.message.endswith(_RUNS) for each in examination.observations):
        look("device", _no_device_runs)
    return devices


def _identity(implementation: Implementation) -> str:
    return f"{implementation.info.name} {implementation.info.version} in {implementation.root}"


def _compiler(compiler: Compiler) -> str:
    return f"{compiler.version} at {shlex.join(compiler.command)}"


def _libclang(implementation: Implementation) -> str:
    library = find_libclang(implementation).library
    return f"{clang.version(implementation)}, {f'at {library}' if library else 'as packaged'}"


def _headers(implementation: Implementation) -> str:
    kinds = "host and device code" if implementation.device_flags else "host code"
    return f"{implementation.header_dir}, read as {kinds} in {implementation.standard.upper()}"


def _runtime(implementation: Implementation) -> str:
    runtime = implementation.runtime
    libraries = ", ".join(map(str, (*runtime.archives, *runtime.files)))
    return implementation.runtime_note or libraries or "no library of its own is linked"


def _kernels(implementation: Implementation) -> str:
    if implementation.compiles_kernels:
        return "suite.kernel and kernel lambdas, built by the compiler"
    return (
        "suite.kernel, built at run time. Tests with kernel lambdas are unsupported.\n"
        + implementation.how_to_get_a_compiler
    )


def _test_packages() -> str:
    if missing := [n for n in ("pytest", "xdist", "numpy") if not importlib.util.find_spec(n)]:
        raise SyclspecError(f"Not installed: {', '.join(missing)}.", INSTALL_DEVICE_EXTRA)
    return "installed, with xdist and NumPy"


def _writable_cache() -> str:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=cache_root(), buffering=0) as file:
            file.write(bytes(4096))
    except OSError as error:
        raise cannot_write(error.strerror) from None
    return str(cache_root())


def _devices(implementation: Implementation, filter: str | None) -> tuple[DeviceInfo, ...]:
    _test_packages()
    from syclspec.conformance.devices import find_devices  # needs NumPy

    return find_devices(implementation, filter)


def _device(device: DeviceInfo, implementation: Implementation | None) -> str:
    description = f"{device.filter}  {device.name}, driver {device.driver}"
    if not implementation:
        return description
    from syclspec.conformance.devices import try_kernel

    if refusal := try_kernel(implementation, device):
        raise SyclspecError(
            f"{device.filter}  {refusal}",
            "Its results will be unsupported; --device leaves it out.",
        )
    return description + _RUNS


def _no_device_runs() -> None:
    raise SyclspecError("No device ran the kernel.", "Install a driver that this runtime supports.")
