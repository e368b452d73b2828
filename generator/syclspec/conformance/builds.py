"""Building snippets against one implementation."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from syclspec.conformance import sources
from syclspec.conformance.batches import Batches
from syclspec.conformance.sources import Code, Prelude
from syclspec.conformance.verdicts import Crash, DoesNotBuild, SyclError, Unsupported
from syclspec.conformance.worker import Worker, build_runner, integers, text
from syclspec.model import DeviceInfo
from syclspec.toolchain import host
from syclspec.toolchain.cache import cached, digest
from syclspec.toolchain.devices import driver_environment
from syclspec.toolchain.implementation import Implementation, stamp

Built = TypeVar("Built")

_START_SECONDS = 120
_BUILD_SECONDS = 900
_LOG_CHARACTERS = 6000
# The runner enters a batch's folder to build it, so the runtime's own cache lands there.
_RUNTIME_CACHE = {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": "runtime-cache"}
_STOP_AT_THE_DRIVER = {"SYCL_PROGRAM_APPEND_COMPILE_OPTIONS": "-no-such-option"}


@dataclass(frozen=True)
class KernelBatch:
    folder: Path  # holds its SPIR-V too
    source: str
    options: tuple[str, ...]

    def load(self, worker: Worker) -> None:
        values = map(text, (self.folder, self.source, *self.options))
        worker.ask("build", *values, timeout=_BUILD_SECONDS)


class Builder:
    def __init__(self, implementation: Implementation, references: Mapping[str, str]) -> None:
        self.implementation = implementation
        self._references = references
        self.codes: dict[Code, None] = {}
        self._libraries: dict[str, Batches[Path]] = {}
        self._kernels: dict[str, Batches[KernelBatch]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def add(self, codes: Iterable[Code]) -> None:
        """Have these compiled along with the first of their kind that is needed."""
        self.codes = self.codes | dict.fromkeys(codes)

    @cached_property
    def runner(self) -> Path:
        return build_runner(self.implementation)

    def start(self, device: DeviceInfo, settings: Mapping[str, str | None]) -> Worker:
        """A new process on the device, with these environment variables set or unset."""
        merged = {**os.environ, **driver_environment(), **_RUNTIME_CACHE, **settings}
        worker = Worker(self.runner, {k: v for k, v in merged.items() if v is not None})
        try:
            names = map(text, (device.backend, device.name, device.driver))
            worker.ask("open", *names, integers(device.namesakes_before), timeout=_START_SECONDS)
        except SyclError as error:
            worker.close()
            raise Unsupported(f"{device.name} cannot be opened: {error.message}.") from None
        return worker

    def library(self, code: Code) -> Path:
        build = partial(self._build_library, code.prelude, self._reference(code))
        return self._batch(self._libraries, build, code, None, None)

    def kernel(self, code: Code, device: DeviceInfo, sub_group_size: int | None) -> KernelBatch:
        def build(units: str) -> KernelBatch:
            source = sources.kernel_file(code.prelude, self._reference(code), units)
            return self._build_kernels(source, code.prelude, device)

        return self._batch(self._kernels, build, code, device, sub_group_size)

    def why_no_kernels(self, device: DeviceInfo, worker: Worker) -> str | None:
        """Why the device cannot run even an empty kernel, if it cannot."""

        def probe(folder: Path) -> None:
            KernelBatch(folder, sources.PROBE_KERNEL, ()).load(worker)

        try:
            cached("device-probe", digest(self._runtime, device, sources.PROBE_KERNEL), probe)
        except SyclError as error:
            return error.message.strip()
        except Crash as crash:
            return str(crash)
        return None

    @cached_property
    def _runtime(self) -> str:
        return stamp([host.runtime_root(self.implementation) / "lib/libsycl.so"])

    def _reference(self, code: Code) -> str | None:
        return self._references.get(code.prelude.extension)

    def _batch(
        self,
        groups: dict[str, Batches[Built]],
        build: Callable[[str], Built],
        code: Code,
        device: DeviceInfo | None,
        size: int | None,
    ) -> Built:
        prelude, reference = code.prelude, self._reference(code)
        key = digest(
            self.implementation.fingerprint, device, prelude.text, prelude.headers, reference
        )
        batches = groups.setdefault(key, Batches(key, build))

        def units() -> dict[str, str]:
            found = {}
            for each in self.codes:
                alike = each.prelude == prelude and self._reference(each) == reference
                if alike and bool(each.dimensions) == bool(device):
                    sized = device and each.per_sub_group_size and device.sub_group_sizes
                    found |= {each.name(n): each.source(n) for n in sized or (None,)}
            return found | {code.name(size): code.source(size)}

        try:
            with self._locks.setdefault(key, threading.Lock()):
                return batches.built(code.name(size), units)
        except DoesNotBuild as error:
            log = error.log.replace(f"{code.name(size)}body", "snippet")
            log = log.replace(code.name(size), f"<snippet at {code.origin}>")
            raise DoesNotBuild(log[:_LOG_CHARACTERS], linking=error.linking) from None

    def _build_library(self, prelude: Prelude, reference: str | None, units: str) -> Path:
        source = sources.host_file(prelude, reference, units)
        try:
            return host.build_library(
                self.implementation, source, include_dirs=prelude.include_dirs
            )
        except host.BuildError as error:
            raise DoesNotBuild(error.log, linking=error.linking) from None

    def _build_kernels(self, source: str, prelude: Prelude, device: DeviceInfo) -> KernelBatch:
        # The -I outranks the headers that are embedded in the run-time compiler.
        flags = [flag for flag in self.implementation.flags if flag.startswith(("-I", "-D"))]
        options = (*flags, *(f"-I{folder}" for folder in prelude.include_dirs), "-w")

        def attempt(batch: KernelBatch, settings: dict[str, str]) -> str | None:
            worker = self.start(device, {"SYCL_DUMP_IMAGES": "1", **settings})
            try:
                batch.load(worker)
            except SyclError as error:
                if error.code != "build":  # perhaps no fault of the code's, so not remembered
                    raise DoesNotBuild(error.message) from None
                return sources.relabel(error.message, source)
            except Crash as crash:
                raise DoesNotBuild(f"The kernel compiler failed. {crash}") from None
            finally:
                worker.close()
            return None

        def build(folder: Path) -> None:
            # The runtime caches IR, and native code by its SPIR-V; but fresh IR and cached IR give
            # different SPIR-V. So a first build, which the driver refuses, only caches the IR.
            batch = KernelBatch(folder, source, options)
            log = attempt(batch, _STOP_AT_THE_DRIVER)
            if images := list(folder.glob("sycl_*")):
                for image in images:
                    image.unlink()
                log = attempt(batch, {})
            if log:
                (folder / "compile.log").write_text(log)

        headers = host.local_headers(source, prelude.include_dirs)
        key = digest(
            self.implementation.fingerprint, self._runtime, device, source, headers, options
        )
        folder = cached("kernels", key, build)
        if (log := folder / "compile.log").exists():
            raise DoesNotBuild(log.read_text().strip())
        return KernelBatch(folder, source, options)
