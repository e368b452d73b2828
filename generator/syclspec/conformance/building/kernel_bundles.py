"""Kernels that a run-time compiler builds, inside the runner."""

import json
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from syclspec.conformance.running.pool import RunnerPool, Variables
from syclspec.conformance.running.process import RunnerProcess
from syclspec.conformance.running.wire import text
from syclspec.conformance.verdicts import Crash, DoesNotBuild, SyclError
from syclspec.implementations.running import RuntimeCompiler
from syclspec.model import DeviceInfo
from syclspec.toolchain import host
from syclspec.toolchain.cache import cached, digest

_BUILD_SECONDS = 900
_RECIPE = "recipe.json"  # the source, then the options


def load_bundle(folder: Path, runner: RunnerProcess) -> None:
    """The runtime keeps its own cache in the folder, so only the first load compiles."""
    if folder not in runner.loaded:
        recipe = json.loads((folder / _RECIPE).read_bytes())
        runner.ask("build", *map(text, (folder, *recipe)), timeout=_BUILD_SECONDS)
        runner.loaded.add(folder)


@dataclass(frozen=True)
class BundleBuilder:
    compiler: RuntimeCompiler
    runners: RunnerPool

    def probe(self, device: DeviceInfo) -> None:
        """Raises if the device cannot build even an empty kernel."""

        def build(folder: Path) -> None:
            options = self.compiler.options((), "c++17")
            (folder / _RECIPE).write_text(json.dumps([self.compiler.probe, *options]))
            with closing(self.runners.start(device, {})) as runner:
                load_bundle(folder, runner)

        cached("device-probe", digest(self.runners.implementation.runtime.stamp, device), build)

    def build(self, code: str, device: DeviceInfo, standard: str) -> Path:
        """The folder to load. It holds the kernels' SPIR-V too."""
        implementation = self.runners.implementation
        headers = host.local_headers(code, ())
        support = self.compiler.support("".join([code, *headers.values()]))
        source = f"#include <sycl/sycl.hpp>\n{code}{support}"
        options = self.compiler.options(implementation.flags, standard)

        def build(folder: Path) -> None:
            (folder / _RECIPE).write_text(json.dumps([source, *options]))
            log = self._attempt(folder, device, self.compiler.front_end_only)
            if self.compiler.has_images(folder):
                log = self._attempt(folder, device, {})
            if log:
                raise DoesNotBuild(self.compiler.relabel(log, source).strip())

        toolchain = implementation.fingerprint, implementation.runtime.stamp
        return cached("kernels", digest(toolchain, device, source, headers, options), build)

    def _attempt(self, folder: Path, device: DeviceInfo, variables: Variables) -> str | None:
        """The compiler's complaints."""
        with closing(self.runners.start(device, variables)) as runner:
            try:
                load_bundle(folder, runner)
            except SyclError as error:
                if error.code != "build":
                    raise DoesNotBuild(error.message, crashed=True) from None
                return error.message
            except Crash as crash:
                raise DoesNotBuild(f"The kernel compiler failed. {crash}", crashed=True) from None
        return None
