"""Choosing among an implementation's devices."""

import difflib
from collections.abc import Sequence

from syclspec.errors import SyclspecError
from syclspec.implementations.dpcpp.cpu_driver import load_cpu_driver
from syclspec.model import DeviceInfo

__all__ = ["choose_devices", "load_cpu_driver"]

# A filter may name these even where there is none, as "gpu,cpu" does.
_BACKENDS = ("opencl", "level_zero", "cuda", "hip", "native_cpu", "omp")
_TYPES = ("cpu", "gpu", "accelerator", "custom")


def choose_devices(devices: Sequence[DeviceInfo], filter: str | None) -> tuple[DeviceInfo, ...]:
    """Those that match any of the filters `backend:type:number`, which commas separate.

    It is dpctl's syntax, except that a filter without a number means every such device.
    """
    if filter is None or not filter.strip():
        return _distinct(devices)
    chosen = {each for part in filter.lower().split(",") for each in _matching(devices, part)}
    if not chosen:
        raise SyclspecError(f"No device matches the filter {filter!r}.", _how_to_write(devices))
    return _distinct([device for device in devices if device in chosen])


def _matching(devices: Sequence[DeviceInfo], filter: str) -> list[DeviceInfo]:
    words = [word.strip() for word in filter.split(":")]
    number = int(words.pop()) if words[-1].isdecimal() else None
    known = [*_BACKENDS, *_TYPES, *(word for device in devices for word in _words(device))]
    for word in words:
        if word not in known:
            close = "".join(
                f"Did you mean {w}? " for w in difflib.get_close_matches(word, known, 1)
            )
            raise SyclspecError(
                f"No device matches the filter {filter!r}: {word!r} is no backend or device type.",
                close + _how_to_write(devices),
            )
    alike = [device for device in devices if set(words) <= set(_words(device))]
    return alike if number is None else alike[number : number + 1]


def _words(device: DeviceInfo) -> list[str]:
    return device.filter.split(":")[:2]


def _distinct(devices: Sequence[DeviceInfo]) -> tuple[DeviceInfo, ...]:
    """A driver shows all of a machine's processors as one device, so a namesake is its copy."""
    first: dict[object, DeviceInfo] = {}
    for device in devices:
        is_cpu = "cpu" in _words(device)
        first.setdefault((device.backend, device.name.strip()) if is_cpu else device, device)
    return tuple(first.values())


def _how_to_write(devices: Sequence[DeviceInfo]) -> str:
    listing = ", ".join(f"{device.filter} ({device.name})" for device in devices)
    return f"Write backend:type:number, or a part of that. The devices are: {listing}."
