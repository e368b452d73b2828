"""A suite, and the SYCL snippets that its tests call."""

import inspect
import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from syclspec import bundled
from syclspec.conformance.building.sources import Code, Prelude, with_includes_from
from syclspec.conformance.building.spirv import Instructions
from syclspec.conformance.device import DEFAULT_TIMEOUT, Device
from syclspec.conformance.plugin.assertions import tally
from syclspec.conformance.verdicts import Mismatch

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
        self.extension = extension.strip().lower()
        self.timeout = timeout
        self._codes: list[Code] = []
        file, self._line = _caller()
        self._folder = file.resolve().parent
        # What a user's C++ means must not depend on which other suites are in the run.
        is_ours = self._folder.is_relative_to(bundled.SUITES)
        self._host, self._kernel = (
            Prelude(self._placed(text), self.extension, shared=is_ours) for text in (host, kernel)
        )

    def host(
        self,
        parameters: str,
        body: str | None = None,
        *,
        kernels: bool = False,
        standard: int = 0,
        library: str = "",
    ) -> "HostFunction":
        """A host function in which `q` is a queue on the device. `host(body)` takes nothing.

        With `kernels`, it is not even compiled where kernel lambdas cannot run. `standard` is the
        C++ standard that it needs, such as 23, and `library` a macro of `<version>`.
        """
        signature, body = ("", parameters) if body is None else (parameters, body)
        return HostFunction(
            self._code(signature, body, kernels=kernels, standard=standard, library=library)
        )

    def kernel(
        self,
        parameters: str,
        body: str,
        *,
        dimensions: int = 1,
        per_sub_group_size: bool = False,
        standard: int = 0,
        library: str = "",
    ) -> "Kernel":
        """An nd-range kernel in which `item` is the `nd_item` and `i` its global linear id."""
        if dimensions not in (1, 2, 3):
            raise ValueError(f"A kernel has 1, 2 or 3 dimensions, not {dimensions}.")
        options = {
            "per_sub_group_size": per_sub_group_size,
            "standard": standard,
            "library": library,
        }
        return Kernel(self._code(parameters, body, dimensions, **options))

    def ill_formed(
        self, body: str, *, control: str, parameters: str = "", kernel: bool = False
    ) -> "IllFormed":
        """Code that must not compile. `control` is like it and must, which rules out a typo."""
        return IllFormed(
            self._code(parameters, body, int(kernel), ill_formed=True),
            self._code(parameters, control, int(kernel)),
        )

    def _code(self, signature: str, body: str, dimensions: int = 0, **options: Any) -> Code:
        file, line = _caller()
        code = Code(
            prelude=self._kernel if dimensions else self._host,
            signature=" ".join(signature.split()),
            body=self._placed(body),
            origin=f"{file}:{line}",
            dimensions=dimensions,
            **options,
        )
        self._codes.append(code)
        return code

    def _placed(self, code: str) -> str:
        return with_includes_from(self._folder, textwrap.dedent(code))


class SuiteSnippet:
    def __init__(self, code: Code, *others: Code) -> None:
        self._code = code
        self._codes = code, *others

    def __repr__(self) -> str:
        kind = "kernel" if self._code.dimensions else "host code"
        return f"<{kind} at {Path(self._code.origin).name}>"

    def _check(self, device: Device, arguments: Sequence[Any]) -> None:
        __tracebackhide__ = True
        parameters = self._code.parameters
        if not isinstance(device, Device) or len(arguments) != len(parameters):
            names = ", ".join(["device", *(parameter.name for parameter in parameters)])
            raise TypeError(f"The snippet at {Path(self._code.origin).name} takes ({names}).")


class HostFunction(SuiteSnippet):
    def __call__(self, device: Device, *arguments: Any) -> Any:
        """Run it, write back its arrays, and give its result."""
        self._check(device, arguments)
        values = [each._code if isinstance(each, Kernel) else each for each in arguments]
        return device._call(self._code, values)


class Kernel(SuiteSnippet):
    def __call__(
        self,
        device: Device,
        *arguments: Any,
        size: Extent | None = None,
        group: Extent | None = None,
        sub_group_size: int | None = None,
    ) -> float:
        """Run it, write back its arrays, and give the seconds that it took."""
        self._check(device, arguments)
        sizes = np.atleast_1d(self._usual_size(arguments) if size is None else size).tolist()
        usual = [1] * (len(sizes) - 1) + [math.gcd(sizes[-1], _USUAL_GROUP)]
        groups = usual if group is None else np.atleast_1d(group).tolist()
        if not len(sizes) == len(groups) == self._code.dimensions:
            raise TypeError(f"Give `size` and `group` {self._code.dimensions} numbers each.")
        if any(part < 1 or whole % part for whole, part in zip(sizes, groups, strict=True)):
            raise ValueError(f"The group {groups} does not divide the size {sizes}.")
        return device._launch(self._code, arguments, sizes, groups, sub_group_size)

    def spirv(self, device: Device, *, sub_group_size: int | None = None) -> Instructions:
        """The SPIR-V instructions that the kernel can reach."""
        return device._spirv(self._code, sub_group_size)

    def _usual_size(self, arguments: Sequence[Any]) -> int:
        """How many elements the first array has, where a vec or an marray is one."""
        for parameter, argument in zip(self._code.parameters, arguments, strict=True):
            if parameter.form == "array" and isinstance(argument, np.ndarray):
                element = parameter.element
                is_padded = element.padded and argument.shape[-1:] != (3,)
                return argument.size // (4 if is_padded else element.count or 1)
        return 1


class IllFormed(SuiteSnippet):
    def __call__(self, device: Device) -> None:
        """Check that the compiler refuses it."""
        __tracebackhide__ = True
        code, control = self._codes
        device._compile(control)
        is_refused = device._is_refused(code)
        tally.values += 1
        if not is_refused:
            shown = " ".join(code.body.split())
            raise Mismatch(f"`{shown}` compiles, but must not.", reason="compiles")


def _caller() -> tuple[Path, int]:
    """The nearest place on the stack outside this module."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return (Path(frame.f_code.co_filename), frame.f_lineno) if frame else (Path(), 0)
