"""The main job: validate the headers, then run the checks and tests on each device."""

import importlib.util
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType

from msgspec import structs

from syclspec import bundled
from syclspec.config import Config
from syclspec.conformance.assembly import assemble
from syclspec.conformance.devices import find_devices
from syclspec.conformance.discovery import find_suites
from syclspec.conformance.options import ConformOptions, Interrupted
from syclspec.conformance.plan import Ended, HeaderFacts, Plan, SuiteFile
from syclspec.conformance.running.program import build_runner
from syclspec.conformance.timings import with_comparison
from syclspec.conformance.workers import Worker, share_out
from syclspec.documents import read_json
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import (
    INSTALL_DEVICE_EXTRA,
    Implementation,
    find_implementation,
)
from syclspec.model import Extension, Outcome, Run, Status
from syclspec.progress import Progress, silent
from syclspec.toolchain.background import in_background
from syclspec.toolchain.host_processes import core_count, end_all


def conform(
    extensions: Iterable[Extension],
    implementation: Implementation,
    config: Config,
    options: ConformOptions,
    *,
    references: Mapping[str, Path] = MappingProxyType({}),
    progress: Progress = silent,
) -> Run:
    """Ctrl-C raises `Interrupted`, which holds the run so far."""
    _require_packages(options)
    against = _against(options.against, config)
    run = Run(implementation=implementation.info, results=())
    job = _Job(tuple(extensions), implementation, config, options, references, progress, run)
    try:
        with ExitStack() as started:
            job.carry_out(started, against if isinstance(against, Implementation) else None)
    except KeyboardInterrupt:
        job.run = replace(job.run, interrupted=True)
        run = job.assembled()  # before the processes end, which is no verdict on them
        end_all()
        raise Interrupted(run) from None
    if not against:
        return job.assembled()
    other = against if isinstance(against, Run) else against.info
    return with_comparison(job.assembled(), other, str(options.against))


@dataclass
class _Job:
    extensions: tuple[Extension, ...]
    implementation: Implementation
    config: Config
    options: ConformOptions
    references: Mapping[str, Path]
    progress: Progress
    run: Run
    files: tuple[SuiteFile, ...] = ()
    ended: list[Ended] = field(default_factory=list)

    def carry_out(self, started: ExitStack, against: Implementation | None) -> None:
        """What takes long runs side by side: the suites' import, the headers and the runner."""
        implementation, options = self.implementation, self.options
        in_sight = self._places_in_sight()
        names = {extension.name for extension in self.extensions}
        ours = [bundled.SUITES] if options.bundled_suites else []
        self.files = find_suites([*ours, *self.config.tests], names, in_sight)
        shares = [] if options.gateways else share_out(self.files, options.jobs, core_count())
        workers = [started.enter_context(closing(Worker(share))) for share in shares]
        # Read here, once, since threads share them.
        _ = implementation.runtime, implementation.compiler, implementation.fingerprint
        runner = in_background(lambda: build_runner(implementation))
        devices = find_devices(implementation, self.config.device)
        self.run = replace(self.run, devices=devices)
        plan = Plan(
            implementation=implementation,
            against=against,
            devices=devices,
            extensions=self.extensions,
            in_sight=in_sight,
            select=options.select,
            timeout=options.timeout,
        )
        loading = [worker.start(plan, self.ended.append) for worker in workers]
        self._validate()
        for each in loading:
            each.result()
        from syclspec.conformance.schedule import Schedule  # needs NumPy

        facts = self._header_facts()
        schedule = Schedule(plan, facts, self.run.results, self.ended.append, self.progress)
        started.enter_context(closing(schedule))
        schedule.build(workers, self.config, options.jobs or core_count())
        if facts.headers:
            if not runner.done():
                self.progress("Building the test runner, once for this implementation")
            runner.result()
        schedule.run(workers)
        if options.gateways:
            schedule.run_on_gateways(
                self.files, [*["popen"] * (options.jobs or 0), *options.gateways]
            )

    def assembled(self) -> Run:
        run = replace(self.run, notes=(*self.run.notes, *self._notes()))
        return assemble(run, self.extensions, [*self.ended], self.files)

    def _validate(self) -> None:
        from syclspec.validate import validate  # loaded while the sessions start

        validated = validate(
            self.extensions,
            self.implementation,
            self.config,
            references=self.references,
            progress=self.progress,
        )
        self.run = replace(validated, devices=self.run.devices)

    def _header_facts(self) -> HeaderFacts:
        """Snippets follow what `validate` read, so that both judge the same code."""
        results = self.run.results
        # A removed extension's macro passes by its absence.
        absent = {r.extension for r in results if r.outcome is Outcome.NOT_IMPLEMENTED}
        headers = {}
        for each in self.run.extensions:
            reference = [str(self.references[each.name])] if each.name in self.references else []
            if each.name not in absent:
                ordered = *self.implementation.includes, *reference, *each.headers
                headers[each.name] = tuple(dict.fromkeys(ordered))
        too_new = {r.id: r.message for r in results if r.outcome is Outcome.UNSUPPORTED}
        return HeaderFacts(headers, too_new)

    def _places_in_sight(self) -> tuple[Path, ...]:
        """A run of one spec must not blame the suites of its neighbours."""
        folders = dict.fromkeys(Path(each.file).resolve().parent for each in self.extensions)
        around = [f.parent for f in folders if f.name in set(Status)]
        places = *self.config.paths, *folders, *around, bundled.SPECS, self.config.root or Path()
        return tuple(dict.fromkeys(place.resolve() for place in places))

    def _notes(self) -> Iterable[str]:
        if note := self.implementation.runtime_note:
            yield note
        used = {file.top for file in self.files}
        for place in self.config.tests:
            if place.is_dir() and not any(place.resolve().is_relative_to(top) for top in used):
                yield f"{place} has no test_*.py with a Suite for these extensions."


def _require_packages(options: ConformOptions) -> None:
    for name in ("numpy", "ml_dtypes", "pytest", *(["xdist"] if options.gateways else [])):
        if not importlib.util.find_spec(name):
            raise SyclspecError(f"{name} is not installed.", INSTALL_DEVICE_EXTRA)


def _against(place: Path | None, config: Config) -> Implementation | Run | None:
    if not place:
        return None
    if place.is_dir():
        return find_implementation(structs.replace(config, sycl_root=place))
    remedy = "Give --against an implementation's root, or the output of `conform --format json`."
    return read_json(place, Run, "a file of results", remedy)
