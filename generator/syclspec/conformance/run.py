"""The main job: validate the headers, then run the checks and tests on each device."""

import importlib.util
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from msgspec import structs

from syclspec import bundled
from syclspec.checks import Prober
from syclspec.config import Config
from syclspec.conformance.assembly import assemble
from syclspec.conformance.background import in_background
from syclspec.conformance.discovery import find_suites
from syclspec.conformance.options import ConformOptions
from syclspec.conformance.plan import Event, Plan, Toolchain
from syclspec.conformance.running.process import build_runner
from syclspec.conformance.session import Session
from syclspec.conformance.timings import compared_with_saved
from syclspec.documents import read_json
from syclspec.errors import SyclspecError
from syclspec.implementations.devices import find_devices
from syclspec.implementations.dpcpp.runtime_versions import check_headers_runtime
from syclspec.implementations.implementation import (
    INSTALL_DEVICE_EXTRA,
    Implementation,
    find_implementation,
)
from syclspec.model import CheckedExtension, Extension, Result, Run, Timing
from syclspec.progress import Progress, silent
from syclspec.toolchain.host_processes import end_all
from syclspec.validate import validate

if TYPE_CHECKING:
    from syclspec.conformance.running.runners import Lab

_SECONDS_BETWEEN_STEPS = 1


def conform(
    extensions: Iterable[Extension],
    implementation: Implementation,
    config: Config,
    options: ConformOptions,
    *,
    references: Mapping[str, Path] = MappingProxyType({}),
    progress: Progress = silent,
) -> Run:
    """After Ctrl-C, the run so far is returned, marked as interrupted."""
    job = _Job(tuple(extensions), implementation, config, options, references, progress)
    try:
        job.carry_out()
    except KeyboardInterrupt:
        job.run = replace(job.run, interrupted=True)
        job.stopped = True
        end_all()
    finally:
        job.stopped = True
        if job.session:
            job.session.close()
    run = replace(job.run, timings=tuple(job.timings), notes=(*job.run.notes, *sorted(job.notes)))
    return assemble(run, job.results, job.extensions, config)


class _Job:
    def __init__(
        self,
        extensions: tuple[Extension, ...],
        implementation: Implementation,
        config: Config,
        options: ConformOptions,
        references: Mapping[str, Path],
        progress: Progress,
    ) -> None:
        self.extensions = extensions
        self.implementation = implementation
        self.config = config
        self.options = options
        self.references = references
        self.progress = progress
        self.run = Run(implementation=implementation.info, results=())
        self.results: list[Result] = []
        self.timings: list[Timing] = []
        self.notes: dict[str, None] = {}
        self.stopped = False
        self.session: Session | None = None
        self._last_step = 0.0

    def carry_out(self) -> None:
        self._require_packages()
        against = self._against()
        names = {extension.name for extension in self.extensions}
        files = find_suites([bundled.SUITES, *self.config.tests], names)
        self._note_folders_without_tests({file.top for file in files})
        runtime = check_headers_runtime(self.implementation).parents[1]
        if runtime != self.implementation.root:
            self.notes[f"{self.implementation.root} has no runtime, so {runtime}'s was used."] = (
                None
            )
        self.session = Session(self.options) if files else None
        # Read here, once, since threads share them.
        _ = self.implementation.compiler, self.implementation.fingerprint
        devices = find_devices(self.config.device)
        self.run = replace(self.run, devices=devices)
        runner = in_background(lambda: build_runner(self.implementation))
        validated = validate(
            self.extensions,
            self.implementation,
            self.config,
            references=self.references,
            progress=self.progress,
        )
        self.run = replace(validated, devices=devices)
        implemented = {r.extension for r in validated.results if r.outcome != "not-implemented"}
        if not implemented:
            return
        if not runner.done():
            self.progress("Building the test runner, once for this implementation")
        runner.result()
        plan = Plan(
            toolchain=Toolchain.of(self.implementation),
            against=Toolchain.of(against) if isinstance(against, Implementation) else None,
            devices=devices,
            extensions=tuple(each for each in self.extensions if each.name in implemented),
            headers={each.name: self._headers(each) for each in validated.extensions},
            too_new={r.id: r.message for r in validated.results if r.outcome == "unsupported"},
            files=tuple(file for file in files if file.extension in implemented),
            select=self.options.select,
            timeout=self.options.timeout,
        )
        automatic = in_background(lambda: self._run_automatic_checks(plan))
        if self.session and plan.files:
            self.progress("Running the tests; those not in the cache are compiled first")
            self.session.run(plan, self._receive)
        automatic.result()
        if against:
            self._compare_timings(against)

    def _headers(self, extension: CheckedExtension) -> tuple[str, ...]:
        """What `validate` read after `<sycl/sycl.hpp>`, so that both judge the same code."""
        named = (str(Path(h).resolve()) if Path(h).is_file() else h for h in self.config.includes)
        reference = self.references.get(extension.name)
        return tuple(
            dict.fromkeys([*named, *([str(reference)] * bool(reference)), *extension.headers])
        )

    def _run_automatic_checks(self, plan: Plan) -> None:
        from syclspec.conformance.automatic import automatic_checks  # these need NumPy
        from syclspec.conformance.building.builds import Builder
        from syclspec.conformance.running.runners import Lab

        validated = {result.id: result for result in self.run.results}
        wanted = (plan.select or "").lower()
        checks = [
            check
            for extension in plan.extensions
            for check in automatic_checks(
                Prober(extension, self.extensions, self.config.samples), validated
            )
            if any(wanted in name.lower() for name in (check.blank.id, *check.blank.requirements))
        ]
        lab = Lab(Builder(self.implementation, plan.headers))
        lab.builder.add(code for check in checks for code in check.codes)
        try:
            self._note_devices(lab)
            for check in checks:
                results = list(check.results(lab, plan.devices))
                if self.stopped:  # an interrupt ends its processes, which is no verdict
                    return
                self.results.extend(results)
        finally:
            lab.close()

    def _note_devices(self, lab: "Lab") -> None:
        refusals = {device: lab.refusal(device) for device in self.run.devices}
        drivers = lab.builder.drivers
        if not drivers:
            raise SyclspecError(
                f"No device can be used. {' '.join(map(str, refusals.values()))}",
                "Check that the implementation has an adapter and a driver for one.",
            )
        for device, refusal in refusals.items():
            if refusal:
                self.notes[f"{device.filter} is unsupported: {refusal}"] = None
            elif drivers[device] != device.driver:
                note = f"{device.filter} ran on the implementation's own driver, {drivers[device]}."
                self.notes[note] = None

    def _receive(self, event: Event) -> None:
        self.results.extend(event.results)
        self.timings += event.timings
        self.notes.update(dict.fromkeys(event.notes))
        if event.step and time.monotonic() > self._last_step + _SECONDS_BETWEEN_STEPS:
            self._last_step = time.monotonic()
            self.progress(event.step)

    def _require_packages(self) -> None:
        parallel = self.options.gateways or (self.options.jobs or 1) > 1
        for name in ("dpctl", "numpy", "pytest", *(["xdist"] if parallel else [])):
            if not importlib.util.find_spec(name):
                raise SyclspecError(f"{name} is not installed.", INSTALL_DEVICE_EXTRA)

    def _note_folders_without_tests(self, used: set[str]) -> None:
        for place in self.config.tests:
            if place.is_dir() and not any(place.resolve().is_relative_to(top) for top in used):
                self.notes[f"{place} has no test_*.py with a Suite for these extensions."] = None

    def _against(self) -> Implementation | Run | None:
        place = self.options.against
        if not place:
            return None
        if place.is_dir():
            return find_implementation(structs.replace(self.config, sycl_root=place))
        remedy = (
            "Give --against an implementation's root, or the output of `conform --format json`."
        )
        return read_json(place, Run, "a file of results", remedy)

    def _compare_timings(self, against: Implementation | Run) -> None:
        if isinstance(against, Run):
            self.timings = list(compared_with_saved(self.timings, against.timings))
        other = against.implementation if isinstance(against, Run) else against.info
        name = f"{other.name} {other.version} ({self.options.against})"
        if any(timing.ratio for timing in self.timings):
            self.notes[f"The ratios of the timed cases are against {name}."] = None
        else:
            self.notes[f"No timed case of this run could be compared with {name}."] = None
