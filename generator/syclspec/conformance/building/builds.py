"""Building snippets against one implementation."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from syclspec.conformance.building import sources
from syclspec.conformance.building.batches import Batches
from syclspec.conformance.building.sources import Code, Prelude
from syclspec.conformance.running.process import Worker, build_runner, integers, text
from syclspec.conformance.verdicts import Crash, DoesNotBuild, Inconclusive, SyclError, Unsupported
from syclspec.implementations.dpcpp.cpu_driver import driver_environment
from syclspec.implementations.implementation import Implementation, stamp
from syclspec.model import DeviceInfo
from syclspec.toolchain import host
from syclspec.toolchain.cache import cached, digest

Built = TypeVar("Built")
Headers = tuple[str, ...]

_START_SECONDS = 120
_BUILD_SECONDS = 900
_LOG_CHARACTERS = 6000
# The runner enters a batch's folder to build it, so the runtime's own cache lands there.
_RUNTIME_CACHE = {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": "runtime-cache"}
_STOP_AT_THE_DRIVER = {
    "SYCL_DUMP_IMAGES": "1",
    "SYCL_PROGRAM_APPEND_COMPILE_OPTIONS": "-no-such-option",
}


@dataclass(frozen=True)
class KernelBatch:
    folder: Path  # holds its SPIR-V too
    source: str
    options: tuple[str, ...]

    def load(self, worker: Worker) -> None:
        if self.folder not in worker.loaded:
            values = map(text, (str(self.folder), self.source, *self.options))
            worker.ask("build", *values, timeout=_BUILD_SECONDS)
            worker.loaded.add(self.folder)


class Builder:
    def __init__(self, implementation: Implementation, headers: Mapping[str, Headers]) -> None:
        """`headers` are read after `<sycl/sycl.hpp>`, by the name of the extension."""
        self.implementation = implementation
        self._headers = headers
        self.codes: dict[Code, None] = {}
        self._libraries: dict[object, Batches[Path]] = {}
        self._kernels: dict[object, Batches[KernelBatch]] = {}
        self.drivers: dict[DeviceInfo, str] = {}  # of the devices that have been opened
        self._refusals: dict[DeviceInfo, str | None] = {}
        self._macros: dict[Headers, dict[str, str]] = {}
        self._locks: dict[str, threading.Lock] = {}

    def add(self, codes: Iterable[Code]) -> None:
        """Have these compiled along with the first of their kind that is needed."""
        self.codes.update(dict.fromkeys(codes))

    @cached_property
    def runner(self) -> Path:
        return build_runner(self.implementation)

    @cached_property
    def _environment(self) -> dict[str, str]:
        # A runtime may open its adapters by their bare names.
        libraries = [str(host.runtime_root(self.implementation) / "lib")]
        search = os.pathsep.join(filter(None, [*libraries, os.environ.get("LD_LIBRARY_PATH")]))
        return {**driver_environment(), **_RUNTIME_CACHE, "LD_LIBRARY_PATH": search}

    def start(self, device: DeviceInfo, settings: Mapping[str, str | None]) -> Worker:
        """A new process on the device, with these environment variables set or unset."""
        merged = {**os.environ, **self._environment, **settings}
        worker = Worker(self.runner, {k: v for k, v in merged.items() if v is not None})
        try:
            names = map(text, (device.backend, device.name, device.driver))
            (driver,) = worker.ask(
                "open", *names, integers(device.namesakes_before), timeout=_START_SECONDS
            )
            self.drivers[device] = driver.data.decode(errors="replace")
        except SyclError as error:
            worker.close()
            raise Unsupported(f"{device.name} cannot be opened: {error.message}.") from None
        return worker

    def library(self, code: Code) -> Path:
        build = partial(self._build_library, code.prelude, self._further(code))
        return self._batch(self._libraries, build, code, None, None)

    def kernel(
        self, code: Code, device: DeviceInfo, sub_group_size: int | None, user: Callable[[], Worker]
    ) -> KernelBatch:
        """A new batch is finished in the worker that is to use it."""

        def build(units: str) -> KernelBatch:
            source = sources.kernel_file(code.prelude, self._further(code), units)
            return self._build_kernels(source, code.prelude, device, user)

        return self._batch(self._kernels, build, code, device, sub_group_size)

    def was_built(self, code: Code, device: DeviceInfo) -> bool:
        """Whether an earlier run compiled it."""
        if not code.dimensions:
            return code.name() in self._group(self._libraries, code, None).from_earlier_runs
        name = code.name(code.sizes_on(device)[0])
        return name in self._group(self._kernels, code, device).from_earlier_runs

    def macro(self, extension: str, name: str) -> int | None:
        further = self._headers.get(extension, ())
        if further not in self._macros:
            self._macros[further] = host.defined_macros(self.implementation, further)
        macros = self._macros[further]
        if name not in macros:
            return None
        body = macros.get(macros[name], macros[name])
        try:
            return int(body.strip("() ").rstrip("uUlL") or "0", 0)
        except ValueError:
            raise Inconclusive(f"{name} is `{body}`, which is not a number.") from None

    def refusal(self, device: DeviceInfo, worker: Callable[[], Worker]) -> str | None:
        """Why the device cannot run even an empty kernel, if it cannot."""

        def probe(folder: Path) -> None:
            KernelBatch(folder, sources.PROBE_KERNEL, ()).load(worker())

        with self._locks.setdefault(device.filter, threading.Lock()):
            if device not in self._refusals:
                refusal = None
                try:
                    worker()
                    cached("device-probe", digest(self._runtime, device), probe)
                except (SyclError, Crash) as error:
                    reason = error.message if isinstance(error, SyclError) else str(error)
                    refusal = f"{device.name} cannot run SYCL kernels: {reason.strip()}"
                except Unsupported as verdict:
                    refusal = str(verdict)
                self._refusals[device] = refusal
        return self._refusals[device]

    @cached_property
    def _runtime(self) -> str:
        return stamp([host.runtime_root(self.implementation) / "lib/libsycl.so"])

    def _further(self, code: Code) -> Headers:
        return self._headers.get(code.prelude.extension, ())

    def _group(
        self, groups: dict[object, Batches[Built]], code: Code, device: DeviceInfo | None
    ) -> Batches[Built]:
        kind = device, code.prelude, self._further(code)
        if kind not in groups:
            key = digest(
                self.implementation.fingerprint,
                device,
                kind[-1],
                code.prelude.text,
                code.prelude.headers,
            )
            groups.setdefault(kind, Batches(key))
        return groups[kind]

    def _batch(
        self,
        groups: dict[object, Batches[Built]],
        build: Callable[[str], Built],
        code: Code,
        device: DeviceInfo | None,
        size: int | None,
    ) -> Built:
        prelude, further = code.prelude, self._further(code)
        batches = self._group(groups, code, device)

        def units() -> dict[str, str]:
            found: dict[str, str] = {}
            for each in [*self.codes]:
                alike = each.prelude == prelude and self._further(each) == further
                if alike and bool(each.dimensions) == bool(device):
                    found |= {each.name(n): each.source(n) for n in each.sizes_on(device)}
            return found | {code.name(size): code.source(size)}

        try:
            return batches.built(code.name(size), units, build)
        except DoesNotBuild as error:
            log = error.log.replace(f"{code.name(size)}body", "snippet")
            log = log.replace(code.name(size), f"<snippet at {code.origin}>")
            if missing := re.findall(r"undefined reference to .*", log):
                log = "\n".join(dict.fromkeys(missing))
            raise DoesNotBuild(log[:_LOG_CHARACTERS], linking=error.linking) from None

    def _build_library(self, prelude: Prelude, further: Headers, units: str) -> Path:
        source = sources.host_file(prelude, further, units)
        try:
            return host.build_library(
                self.implementation, source, include_dirs=prelude.include_dirs
            )
        except host.BuildError as error:
            raise DoesNotBuild(error.log, linking=error.linking) from None

    def _build_kernels(
        self, source: str, prelude: Prelude, device: DeviceInfo, user: Callable[[], Worker]
    ) -> KernelBatch:
        # The -I outranks the headers that are embedded in the run-time compiler.
        flags = [flag for flag in self.implementation.flags if flag.startswith(("-I", "-D"))]
        options = (*flags, *(f"-I{folder}" for folder in prelude.include_dirs), "-w")

        def attempt(folder: Path, worker: Worker) -> str | None:
            try:
                KernelBatch(folder, source, options).load(worker)
            except SyclError as error:
                if error.code != "build":  # perhaps no fault of the code's, so not remembered
                    raise DoesNotBuild(error.message) from None
                return sources.relabel(error.message, source)
            except Crash as crash:
                raise DoesNotBuild(f"The kernel compiler failed. {crash}") from None
            return None

        def build(folder: Path) -> None:
            # The runtime caches IR, and native code by its SPIR-V; but fresh IR and cached IR give
            # different SPIR-V. So a first build, which the driver refuses, only caches the IR.
            with closing(self.start(device, _STOP_AT_THE_DRIVER)) as worker:
                log = attempt(folder, worker)
            if any(folder.glob("sycl_*")):
                log = attempt(folder, user())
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
