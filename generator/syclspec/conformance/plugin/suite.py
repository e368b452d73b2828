"""A suite, and the SYCL snippets that its tests call."""

import inspect
import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from syclspec.conformance.building.arguments import decode_result, encode, write_back
from syclspec.conformance.building.sources import Code, Prelude
from syclspec.conformance.building.spirv import Instructions, reachable_instructions
from syclspec.conformance.running.process import Value, integers, text
from syclspec.conformance.running.runners import DEFAULT_TIMEOUT, Device
from syclspec.conformance.verdicts import Inconclusive, SyclError, Unsupported

Extent = int | Sequence[int]
_USUAL_GROUP = 64


class Suite:
    """The tests of one extension in one file.

    `host` and `kernel` are C++ that precedes the snippets of that kind, after `<sycl/sycl.hpp>`.
    `timeout` is the seconds that one call of a snippet may take.
    """

    def __init__(
        self, extension: str, *, host: str = "", kernel: str = "", timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        self.extension = extension.lower()
        self.timeout = timeout
        self._codes: list[Code] = []
        folder = _caller()[0].resolve().parent
        self._host, self._kernel = (
            Prelude(textwrap.dedent(text), folder if '"' in text else None, self.extension)
            for text in (host, kernel)
        )

    def host(self, parameters: str, body: str | None = None) -> "HostFunction":
        """A host function in which `q` is a queue on the device. `host(body)` takes nothing."""
        signature, body = ("", parameters) if body is None else (parameters, body)
        return HostFunction(self._code(self._host, signature, body))

    def kernel(
        self, parameters: str, body: str, *, dimensions: int = 1, per_sub_group_size: bool = False
    ) -> "Kernel":
        """An nd-range kernel in which `item` is the `nd_item` and `i` its global linear id."""
        if dimensions not in (1, 2, 3):
            raise ValueError(f"A kernel has 1, 2 or 3 dimensions, not {dimensions}.")
        options = {"dimensions": dimensions, "per_sub_group_size": per_sub_group_size}
        return Kernel(self._code(self._kernel, parameters, body, **options))

    def _code(self, prelude: Prelude, signature: str, body: str, **options: Any) -> Code:
        file, line = _caller()
        origin = f"{file.name}:{line}"
        signature = " ".join(signature.split())
        code = Code(prelude=prelude, signature=signature, body=body, origin=origin, **options)
        self._codes.append(code)
        return code


class HostFunction:
    def __init__(self, code: Code) -> None:
        self._code = code

    def __repr__(self) -> str:
        return f"<host code at {self._code.origin}>"

    def __call__(self, device: Device, *arguments: Any) -> Any:
        """Run it, write back its arrays, and give its result."""
        _check_call(self._code, device, arguments)
        library = device._builder.library(self._code)
        return _run(device, self._code, arguments, "call", text(library), text(self._code.name()))


class Kernel:
    def __init__(self, code: Code) -> None:
        self._code = code

    def __repr__(self) -> str:
        return f"<kernel at {self._code.origin}>"

    def __call__(
        self,
        device: Device,
        *arguments: Any,
        size: Extent | None = None,
        group: Extent | None = None,
        sub_group_size: int | None = None,
    ) -> float:
        """Run it, write back its arrays, and give the seconds that it took."""
        _check_call(self._code, device, arguments)
        if size is None:
            size = next((each.size for each in arguments if isinstance(each, np.ndarray)), 1)
        sizes = np.atleast_1d(size).tolist()
        usual = [1] * (len(sizes) - 1) + [math.gcd(sizes[-1], _USUAL_GROUP)]
        groups = usual if group is None else np.atleast_1d(group).tolist()
        if not len(sizes) == len(groups) == self._code.dimensions:
            raise TypeError(f"Give `size` and `group` {self._code.dimensions} numbers each.")
        if any(part < 1 or whole % part for whole, part in zip(sizes, groups, strict=True)):
            raise ValueError(f"The group {groups} does not divide the size {sizes}.")
        name = self._load(device, sub_group_size)
        head = text(name), integers(*sizes), integers(*groups)
        return float(_run(device, self._code, arguments, "launch", *head))

    def spirv(self, device: Device, *, sub_group_size: int | None = None) -> Instructions:
        """The SPIR-V instructions that the kernel can reach."""
        batch = device._builder.kernel(self._code, device._info, sub_group_size, device._worker)
        name = self._code.name(sub_group_size)
        for image in sorted(batch.folder.glob("*.spv")):
            if found := reachable_instructions(image.read_bytes(), name):
                return found
        raise Unsupported(f"Kernels for {device.name} are not compiled to SPIR-V.")

    def _load(self, device: Device, sub_group_size: int | None) -> str:
        if sub_group_size and sub_group_size not in device.sub_group_sizes:
            raise Unsupported(f"The device has no sub-groups of size {sub_group_size}.")
        batch = device._builder.kernel(self._code, device._info, sub_group_size, device._worker)
        try:
            batch.load(device._worker())
        except SyclError as error:
            raise Inconclusive(f"The compiled kernel does not load: {error.message}") from None
        name = self._code.name(sub_group_size)
        if sub_group_size and decode_result(device._ask("size", text(name))) != sub_group_size:
            raise Inconclusive("The kernel compiler ignored the sub-group size that was required.")
        return name


def _check_call(code: Code, device: Device, arguments: Sequence[Any]) -> None:
    if not isinstance(device, Device) or len(arguments) != len(code.parameters):
        names = ", ".join(["device", *(parameter.name for parameter in code.parameters)])
        raise TypeError(f"The snippet at {code.origin} takes ({names}).")


def _run(device: Device, code: Code, arguments: Sequence[Any], command: str, *head: Value) -> Any:
    pairs = list(zip(code.parameters, arguments, strict=True))
    values = [
        Value("k", 1, argument._load(device, None).encode())
        if parameter.form == "kernel"
        else encode(parameter, argument, exact=bool(code.dimensions))
        for parameter, argument in pairs
    ]
    device._last_arguments = {parameter.name: argument for parameter, argument in pairs}
    wanted_back = Value("B", 1, bytes(parameter.written for parameter in code.parameters))
    answer = device._ask(command, wanted_back, *head, *values)
    written = [argument for parameter, argument in pairs if parameter.written]
    results = len(answer) - len(written)
    write_back(written, answer[results:])
    return decode_result(answer[:results])


def _caller() -> tuple[Path, int]:
    """The nearest place on the stack outside this module."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return (Path(frame.f_code.co_filename), frame.f_lineno) if frame else (Path(), 0)
