"""Building and running snippets on a device."""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from syclspec.conformance.building.arguments import decode_result, encode, write_back
from syclspec.conformance.building.builder import Builder, needs_compiler, needs_runtime_compiler
from syclspec.conformance.building.kernel_bundles import load_bundle
from syclspec.conformance.building.sources import Code, Headers, Prelude
from syclspec.conformance.building.spirv import Instructions, reachable_instructions
from syclspec.conformance.running.pool import RunnerPool, Variables
from syclspec.conformance.running.process import RunnerProcess
from syclspec.conformance.running.program import NATIVE
from syclspec.conformance.running.wire import WireValue, integers, text
from syclspec.conformance.verdicts import Crash, DoesNotBuild, Inconclusive, SyclError, Unsupported
from syclspec.implementations.implementation import Implementation
from syclspec.implementations.running import RuntimeCall
from syclspec.model import DeviceInfo

DEFAULT_TIMEOUT = 60.0


class Executor:
    """The builder and the runner's processes for one implementation."""

    def __init__(self, implementation: Implementation, headers: Mapping[str, Headers]) -> None:
        self.implementation = implementation
        self.runners = RunnerPool(implementation)
        self.builder = Builder(self.runners, headers)
        self._refusals: dict[DeviceInfo, Unsupported | None] = {}

    def refusal(self, device: DeviceInfo) -> Unsupported | None:
        """Why no test can run on the device, if none can."""
        if device not in self._refusals:
            refusal = None
            try:
                self.runners.runner(device, {})
                if self.builder.bundles:
                    self.builder.bundles.probe(device)
            except (SyclError, Crash) as error:
                cause = error.message if isinstance(error, SyclError) else str(error)
                message = f"{device.name} cannot run SYCL kernels: {cause.strip()}"
                refusal = Unsupported(message, "device-unusable")
            except Unsupported as verdict:
                refusal = verdict
            self._refusals[device] = refusal
        return self._refusals[device]

    def close(self) -> None:
        self.runners.close()


@dataclass
class Device:
    """The device that one test runs on. What starts with `_` is for this package, not for tests."""

    _executor: Executor
    _info: DeviceInfo
    _extension: str = ""
    _timeout: float = DEFAULT_TIMEOUT
    environment: Variables = field(default_factory=dict)
    _calls: list[RuntimeCall] | None = None
    _last_arguments: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Device {self.filter}: {self.name}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise list a dataclass's fields."""
        printer.text(repr(self))

    @property
    def name(self) -> str:
        return self._info.name

    @property
    def filter(self) -> str:
        return self._info.filter

    @property
    def backend(self) -> str:
        return self._info.backend

    @property
    def sub_group_sizes(self) -> tuple[int, ...]:
        return self._info.sub_group_sizes

    def has(self, aspect: str) -> bool:
        """Whether the device has an aspect, such as "fp64"."""
        self._require_usable()
        if query := aspect_query(self._extension, aspect):
            return bool(self._request("call", query, None, (), ()))
        return bool(decode_result(self._ask("has", text(aspect.rpartition("::")[2]))))

    def macro(self, name: str) -> int | None:
        """A macro's value after `<sycl/sycl.hpp>`, or None if it is not defined."""
        return self._executor.builder.macro(self._extension, name)

    @contextmanager
    def trace(self) -> Iterator[list[RuntimeCall]]:
        """The calls that the SYCL runtime makes to the layer below it within the block."""
        implementation = self._executor.implementation
        if not implementation.running.tracing:
            raise Unsupported(f"{implementation.info.name} has no trace of its calls.", "no-trace")
        calls: list[RuntimeCall] = []
        self._calls = calls
        try:
            yield calls
        finally:
            self._calls = None
        if not calls:
            raise Unsupported("The runtime printed no trace of its calls.", "no-trace")

    def _call(self, code: Code, arguments: Sequence[Any] = ()) -> Any:
        """Run host code, write back its arrays, and give its result. A kernel is its `Code`."""
        return self._request("call", code, None, (), arguments)

    def _launch(
        self,
        code: Code,
        arguments: Sequence[Any],
        size: Sequence[int],
        group: Sequence[int],
        sub_group_size: int | None = None,
    ) -> float:
        """Run a kernel, write back its arrays, and give the seconds that it took."""
        self._require_size(sub_group_size)
        ranges = integers(*size), integers(*group), integers(sub_group_size or 0)
        return float(self._request("launch", code, sub_group_size, ranges, arguments))

    def _compile(self, code: Code, size: int | None = None) -> WireValue:
        """Build it, and give the library that holds it. A run-time compiler's kernel has none."""
        self._require_usable()
        builder = self._executor.builder
        if not builder.is_bundled(code):
            return text(builder.library(code, self._info, size))
        self._load(code, size)
        return text("")

    def _is_refused(self, code: Code) -> bool:
        """Whether the compiler rejects code that is meant to be ill-formed."""
        self._require_usable()
        try:
            self._executor.builder.folder(code, self._info, None)
        except DoesNotBuild as error:
            if error.crashed:
                raise
            return not error.linking
        return False

    def _spirv(self, code: Code, size: int | None) -> Instructions:
        self._require_usable()
        self._require_size(size)
        folder = self._executor.builder.folder(code, self._info, size)
        for image in sorted(folder.glob("*.spv")):
            if found := reachable_instructions(image.read_bytes(), code.name(size)):
                return found
        raise Unsupported(f"Kernels for {self.name} are not compiled to SPIR-V.", "no-spirv")

    def _require_usable(self) -> None:
        if refusal := self._executor.refusal(self._info):
            raise Unsupported(str(refusal), refusal.reason)

    def _require_size(self, size: int | None) -> None:
        if size and size not in self.sub_group_sizes:
            raise Unsupported(f"The device has no sub-groups of size {size}.", "no-sub-group-size")

    def _load(self, code: Code, size: int | None) -> WireValue:
        builder = self._executor.builder
        if not builder.is_bundled(code):
            raise needs_runtime_compiler()
        folder = builder.folder(code, self._info, size)
        try:
            load_bundle(folder, self._runner())
        except (SyclError, Crash) as error:
            raise Inconclusive(f"The compiled kernel does not load. {error}") from None
        return text(code.name(size))._replace(kind="k")

    def _request(
        self,
        command: str,
        code: Code,
        size: int | None,
        ranges: Sequence[WireValue],
        arguments: Sequence[Any],
    ) -> Any:
        library = self._compile(code, size)
        pairs = list(zip(code.parameters, arguments, strict=True))
        values = [
            self._load(argument, None)
            if parameter.form == "kernel"
            else encode(parameter, argument, exact=bool(code.dimensions))
            for parameter, argument in pairs
        ]
        if pairs:
            self._last_arguments = {
                parameter.name: argument.copy() if parameter.written else argument
                for parameter, argument in pairs
                if parameter.form != "kernel"
            }
        wanted_back = bytes(len(ranges)) + bytes(parameter.written for parameter, _ in pairs)
        head = WireValue("B", 1, wanted_back), library, text(code.name(size)), *ranges
        answer = self._ask(command, *head, *values)
        for parameter, argument in reversed(pairs):
            if parameter.written:
                write_back(parameter, argument, answer.pop())
        return decode_result(answer)

    def _runner(self) -> RunnerProcess:
        tracing = {} if self._calls is None else self._executor.implementation.running.tracing
        return self._executor.runners.runner(self._info, {**self.environment, **tracing})

    def _ask(self, command: str, *values: WireValue) -> list[WireValue]:
        runner = self._runner()
        runner.new_output()
        try:
            answer = runner.ask(command, *values, timeout=self._timeout)
        except (SyclError, Crash) as error:
            self._read_output(runner.new_output() if runner.alive else "", str(error))
            raise
        self._read_output(runner.new_output())
        return answer

    def _read_output(self, printed: str, error: str = "") -> None:
        implementation = self._executor.implementation
        running = implementation.running
        if not implementation.compiles_kernels and running.shows_missing_kernel(printed + error):
            raise needs_compiler(implementation.how_to_get_a_compiler) from None
        if self._calls is None:
            print(printed, end="", file=sys.stderr)
        else:
            self._calls += running.read_trace(printed)


def aspect_query(extension: str, aspect: str) -> Code | None:
    """None for an aspect that the runner answers for by itself."""
    name = aspect.rpartition("::")[2]
    if name in _runner_aspects():
        return None
    body = f"return q.get_device().has(::sycl::aspect::{name});"
    return Code(prelude=Prelude(extension=extension), signature="", body=body, origin="has()")


@cache
def _runner_aspects() -> frozenset[str]:
    return frozenset(re.findall(r"ASPECT\((\w+)\)", (NATIVE / "runner.cpp").read_text()))
