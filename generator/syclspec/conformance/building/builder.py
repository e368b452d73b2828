"""Building snippets against one implementation."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from syclspec.conformance.building.batches import Batch, Batches, batches_of
from syclspec.conformance.building.kernel_bundles import BundleBuilder
from syclspec.conformance.building.records import contents_of
from syclspec.conformance.building.sources import Code, Headers, Opening, Unit, file_of
from syclspec.conformance.running.pool import RunnerPool
from syclspec.conformance.running.program import NATIVE, runtime_compiler
from syclspec.conformance.verdicts import DoesNotBuild, Inconclusive, Unsupported
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo
from syclspec.toolchain import host
from syclspec.toolchain.cache import digest
from syclspec.toolchain.host_processes import run_to_end

_LOG_CHARACTERS = 6000
_TEMPLATES = 5  # how much longer than a snippet's text a prelude's takes to compile


class _Way(NamedTuple):
    """Equal for snippets that can share a file."""

    device: DeviceInfo | None  # None for host code
    standard: str
    ill_formed: bool
    doubtful: bool


@dataclass(frozen=True, eq=False)
class BatchBuild:
    codes: frozenset[Code]
    cost: int  # for starting the longest first
    run: Callable[[], None]


class Builder:
    def __init__(self, runners: RunnerPool, headers: Mapping[str, Headers]) -> None:
        """`headers` are read after `<sycl/sycl.hpp>`, by the name of the extension."""
        self.implementation = runners.implementation
        compiler = runtime_compiler(self.implementation)
        self.bundles = BundleBuilder(compiler, runners) if compiler else None
        self._codes: dict[Code, bool] = {}  # whether each is doubtful
        self._runners = runners
        self._headers = headers
        self._batches: dict[_Way, Batches] = {}
        self._openings: dict[Opening, Opening] = {}
        self._folders: dict[object, Path] = {}
        self._variants: dict[str, Implementation] = {}
        self._macros: dict[Headers, dict[str, str]] = {}

    def add(self, codes: Iterable[Code], *, doubtful: bool = False) -> None:
        """Have these compiled together. `doubtful` ones may not compile, and are kept apart."""
        for code in codes:
            self._codes[code] = doubtful and self._codes.get(code, True)

    def compilations(self, devices: Sequence[DeviceInfo]) -> Iterator[BatchBuild]:
        """Those that the added snippets still need. They can run side by side."""
        ways = (self._way(code, device) for code in self._codes for device in devices)
        for way in dict.fromkeys(ways):
            units, batches = self._units(way), self._batches_for(way)
            for batch in batches_of(units):
                if left := [unit for unit in batch if not batches.is_settled(unit)]:
                    codes = frozenset(code for unit in left for code in units[unit])
                    cost = sum(len(unit.source) for unit in left)
                    cost += sum(_TEMPLATES * each.size for each in {unit.opening for unit in left})
                    yield BatchBuild(
                        codes, cost, partial(batches.settle, batch, doubtful=way.doubtful)
                    )

    def is_bundled(self, code: Code) -> bool:
        """Whether the run-time compiler builds it."""
        return bool(code.dimensions) and self._has_bundles(self._standard(code))

    def library(
        self, code: Code, device: DeviceInfo | None = None, size: int | None = None
    ) -> Path:
        """Of host code; or, given its device, of a kernel as a lambda."""
        return self.folder(code, device, size) / host.LIBRARY

    def folder(self, code: Code, device: DeviceInfo | None, size: int | None) -> Path:
        """That of the snippet's library or bundle."""
        if (code, device, size) not in self._folders:
            if lack := self._lack(code):
                raise lack
            self._folders[code, device, size] = self._built(code, self._way(code, device), size)
        return self._folders[code, device, size]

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

    def _built(self, code: Code, way: _Way, size: int | None) -> Path:
        unit = self._unit(code, size)

        def find_batch() -> Batch:
            return next((each for each in batches_of(self._units(way)) if unit in each), (unit,))

        try:
            return self._batches_for(way).built(unit, find_batch)
        except DoesNotBuild as error:
            log = error.log.replace(f"{unit.name}body", "snippet")
            log = log.replace(unit.name, f"<snippet at {Path(code.origin).name}>")
            log = re.sub(r"prelude_[0-9a-f]{32}", "prelude", log)
            if missing := re.findall(r"undefined reference to .*", log):
                log = "\n".join(dict.fromkeys(missing))
            raise DoesNotBuild(
                log[:_LOG_CHARACTERS],
                linking=error.linking,
                crashed=error.crashed,
                origin=code.origin,
            ) from None

    def _lack(self, code: Code) -> Unsupported | None:
        """What the compiler would need in order to build it."""
        needs_lambda = code.kernels or (code.dimensions and not self.is_bundled(code))
        if needs_lambda and not self.implementation.compiles_kernels:
            return needs_compiler(self.implementation.how_to_get_a_compiler)
        if not self.bundles and re.search(r"\bkernel\b[\s&]+\w", code.signature):
            return needs_runtime_compiler()
        standard = self._standard(code)
        if code.library and code.library not in host.library_macros(self._in(standard)):
            compiler = self.implementation.compiler.version
            message = f"The library of {compiler} lacks {code.library} in {standard.upper()}."
            return Unsupported(message, "needs-library")
        return None

    def _in(self, standard: str) -> Implementation:
        if standard not in self._variants:
            is_usual = standard == self.implementation.standard
            usual = self.implementation
            self._variants[standard] = usual if is_usual else replace(usual, std=standard)
        return self._variants[standard]

    def _has_bundles(self, standard: str) -> bool:
        """A SYCL compiler's library is the likelier to have what a later standard adds."""
        is_later = standard != self.implementation.standard
        return bool(self.bundles) and not (is_later and self.implementation.compiles_kernels)

    def _standard(self, code: Code) -> str:
        usual = self.implementation.standard
        return f"c++{code.standard}" if code.standard > int(usual[-2:]) else usual

    def _way(self, code: Code, device: DeviceInfo | None) -> _Way:
        device = device if code.dimensions else None
        return _Way(device, self._standard(code), code.ill_formed, self._codes.get(code, False))

    def _unit(self, code: Code, size: int | None) -> Unit:
        prelude = code.prelude
        opening = Opening(self._headers.get(prelude.extension, ()), prelude.text, prelude.shared)
        compiler = self.bundles.compiler if self.bundles and self.is_bundled(code) else None
        opening = self._openings.setdefault(opening, opening)
        return Unit(opening, code.name(size), code.source(size, compiler))

    def _units(self, way: _Way) -> dict[Unit, list[Code]]:
        units: dict[Unit, list[Code]] = {}
        for code in [*self._codes]:
            is_alike = bool(code.dimensions) == bool(way.device) and not self._lack(code)
            if is_alike and self._way(code, way.device) == way:
                for size in code.sizes_on(way.device):
                    units.setdefault(self._unit(code, size), []).append(code)
        return units

    def _batches_for(self, way: _Way) -> Batches:
        way = way._replace(doubtful=False)  # another process may not know of the doubt
        if way not in self._batches:
            implementation = self.implementation
            build = partial(self._build_library, way)
            if way.device and self._has_bundles(way.standard):
                build = partial(self._build_bundle, way)
            ours = contents_of(sorted(NATIVE.iterdir())), implementation.running.host_support()
            support = self.bundles and self.bundles.compiler.support("bfloat16")
            key = digest(host.toolchain_key(implementation), way, ours, support)
            self._batches.setdefault(way, Batches(key, build, ill_formed=way.ill_formed))
        return self._batches[way]

    def _build_library(self, way: _Way, units: Batch) -> Path:
        implementation = self._in(way.standard)
        kernels = implementation.compiles_kernels
        ours = host.include_lines([str(NATIVE / ("launch.hpp" if way.device else "call.hpp"))])
        support = "" if kernels else implementation.running.host_support()
        try:
            library = host.build_library(
                implementation, ours + support + file_of(units), kernels=kernels
            )
        except host.BuildError as error:
            raise DoesNotBuild(error.log, linking=error.linking) from None
        if implementation.runtime.archives:
            environment = {**os.environ, **self._runners.environment}
            loading = run_to_end([self._runners.program, library], env=environment)
            if "undefined reference" in loading.stdout:
                raise DoesNotBuild(loading.stdout.strip(), linking=True)
        return library.parent

    def _build_bundle(self, way: _Way, units: Batch) -> Path:
        assert self.bundles and way.device
        self.bundles.probe(way.device)
        return self.bundles.build(file_of(units), way.device, way.standard)


def needs_compiler(remedy: str) -> Unsupported:
    cause = "The code needs a kernel lambda or functor, which a host compiler cannot build."
    return Unsupported(f"{cause} {remedy}", "needs-compiler")


def needs_runtime_compiler() -> Unsupported:
    cause = "The test makes a sycl::kernel from source, which needs a run-time compiler."
    return Unsupported(cause, "needs-runtime-compiler")
