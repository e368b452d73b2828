"""The runner's processes for one implementation: one for each device and environment."""

import os
import struct
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from syclspec.conformance.running.process import RunnerProcess
from syclspec.conformance.running.program import build_runner, runtime_compiler
from syclspec.conformance.running.wire import integers, text
from syclspec.conformance.verdicts import SyclError, Unsupported, Verdict
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo

Variables = Mapping[str, str | None]  # None unsets one

_START_SECONDS = 120
_PROCESSES_KEPT = 6
_FACTS_OF_A_DEVICE = 5


class RunnerPool:
    def __init__(self, implementation: Implementation) -> None:
        self.implementation = implementation
        self.drivers: dict[DeviceInfo, str] = {}  # of the devices that have been opened
        self._kept: dict[object, RunnerProcess] = {}  # the most recently used is last

    @cached_property
    def program(self) -> Path:
        return build_runner(self.implementation)

    @cached_property
    def environment(self) -> dict[str, str]:
        compiler = runtime_compiler(self.implementation)
        ours = compiler.environment if compiler else {}
        return {**self.implementation.environment(), **ours}

    def list_devices(self) -> tuple[DeviceInfo, ...]:
        remedy = "Check that the implementation has a backend and a driver for one."
        try:
            with closing(self._launch({})) as runner:
                answer = runner.ask("list", timeout=_START_SECONDS)
        except (SyclError, Verdict) as error:
            raise SyclspecError(f"The devices cannot be listed. {error}", remedy) from None
        if not answer:
            raise SyclspecError(f"{self.implementation.info.name} finds no device.", remedy)
        devices, before = [], Counter[object]()
        for start in range(0, len(answer), _FACTS_OF_A_DEVICE):
            *texts, sizes = answer[start : start + _FACTS_OF_A_DEVICE]
            backend, type, name, driver = (each.text for each in texts)
            devices.append(
                DeviceInfo(
                    name=name,
                    filter=f"{backend}:{type}:{before[backend, type]}",
                    driver=driver,
                    sub_group_sizes=tuple(n for (n,) in struct.iter_unpack("=Q", sizes.data)),
                    namesakes_before=before[backend, name, driver],
                )
            )
            before.update([(backend, type), (backend, name, driver)])
        return tuple(devices)

    def start(self, device: DeviceInfo, variables: Variables) -> RunnerProcess:
        """A new process on the device, which the caller closes."""
        runner = self._launch(variables)
        names = map(text, (device.backend, device.name, device.driver))
        try:
            (driver,) = runner.ask(
                "open", *names, integers(device.namesakes_before), timeout=_START_SECONDS
            )
        except SyclError as error:
            runner.close()
            message = f"{device.name} cannot be opened: {error.message}."
            raise Unsupported(message, "device-unusable") from None
        self.drivers[device] = driver.text
        return runner

    def runner(self, device: DeviceInfo, variables: Variables) -> RunnerProcess:
        """A process that is kept for later calls."""
        key = device, frozenset(variables.items())
        runner = self._kept.pop(key, None)
        if not (runner and runner.alive):
            runner = self.start(device, variables)
        self._kept[key] = runner
        if len(self._kept) > _PROCESSES_KEPT:
            self._kept.pop(next(iter(self._kept))).close()
        return runner

    def close(self) -> None:
        while self._kept:
            self._kept.popitem()[1].close()

    def _launch(self, variables: Variables) -> RunnerProcess:
        merged = {**os.environ, **self.environment, **variables}
        return RunnerProcess(self.program, {k: v for k, v in merged.items() if v is not None})
