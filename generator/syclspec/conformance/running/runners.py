"""The processes that run snippets on devices, for one implementation."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from syclspec.conformance.building.arguments import decode_result
from syclspec.conformance.building.builds import Builder
from syclspec.conformance.building.sources import Code, Prelude
from syclspec.conformance.running.process import Value, Worker, text
from syclspec.conformance.running.trace import Call, read_trace
from syclspec.conformance.verdicts import Inconclusive, Unsupported
from syclspec.model import DeviceInfo

DEFAULT_TIMEOUT = 60.0
_PROCESSES_KEPT = 6
Settings = Mapping[str, str | None]


class Lab:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self._workers: dict[object, Worker] = {}  # the most recently used is last

    def refusal(self, device: DeviceInfo) -> str | None:
        """Why no test can run on the device, if none can."""
        return self.builder.refusal(device, lambda: self.worker(device, {}))

    def worker(self, device: DeviceInfo, settings: Settings) -> Worker:
        key = device, frozenset(settings.items())
        worker = self._workers.pop(key, None)
        if not (worker and worker.alive):
            worker = self.builder.start(device, settings)
        self._workers[key] = worker
        if len(self._workers) > _PROCESSES_KEPT:
            self._workers.pop(next(iter(self._workers))).close()
        return worker

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()


@dataclass
class Device:
    """The device that one test runs on."""

    _lab: Lab
    _info: DeviceInfo
    _extension: str = ""
    _timeout: float = DEFAULT_TIMEOUT
    environment: Settings = field(default_factory=dict)
    _calls: list[Call] | None = None
    _last_arguments: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Device {self.filter}: {self.name}>"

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
        return bool(self._fact(aspect_query(self._extension, aspect)))

    def macro(self, name: str) -> int | None:
        """A macro's value after `<sycl/sycl.hpp>`, or None if it is not defined."""
        return self._lab.builder.macro(self._extension, name)

    @contextmanager
    def trace(self) -> Iterator[list[Call]]:
        """The Unified Runtime calls that snippets make within the block."""
        calls: list[Call] = []
        self._calls = calls
        try:
            yield calls
        finally:
            self._calls = None
        if not calls:
            raise Inconclusive("The runtime printed no trace under SYCL_UR_TRACE=2.")

    @property
    def _builder(self) -> Builder:
        if refusal := self._lab.refusal(self._info):
            raise Unsupported(refusal)
        return self._lab.builder

    def _worker(self) -> Worker:
        tracing = {} if self._calls is None else {"SYCL_UR_TRACE": "2"}
        return self._lab.worker(self._info, {**self.environment, **tracing})

    def _ask(self, command: str, *values: Value) -> list[Value]:
        worker = self._worker()
        worker.new_output()
        try:
            return worker.ask(command, *values, timeout=self._timeout)
        finally:
            if worker.alive and self._calls is not None:
                self._calls += read_trace(worker.new_output())
            elif worker.alive:
                print(worker.new_output(), end="", file=sys.stderr)

    def _fact(self, code: Code) -> Any:
        library = self._builder.library(code)
        return decode_result(self._ask("call", text(""), text(library), text(code.name())))


def aspect_query(extension: str, aspect: str) -> Code:
    name = aspect.rpartition("::")[2]
    body = f"return q.get_device().has(::sycl::aspect::{name});"
    return Code(prelude=Prelude(extension=extension), signature="", body=body, origin="has()")
