"""Conformance tests under plain pytest: its options in, and its own outcomes out."""

import shlex
import statistics
from collections.abc import Generator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest
from msgspec import structs

from syclspec import bundled
from syclspec.baseline import mark_results, read_baseline
from syclspec.config import Config
from syclspec.config_file import load_config
from syclspec.conformance import spec_search
from syclspec.conformance.broken_tests import as_consequence
from syclspec.conformance.building.ahead import BuildAhead
from syclspec.conformance.device import Executor
from syclspec.conformance.devices import find_devices
from syclspec.conformance.judgement import Judgement, fill
from syclspec.conformance.plugin import items
from syclspec.conformance.plugin.coverage import Coverage
from syclspec.conformance.plugin.exit_guard import ExitGuard
from syclspec.conformance.plugin.hooks import TIMING, Hooks
from syclspec.conformance.verdicts import BrokenTest, DoesNotBuild
from syclspec.errors import SyclspecError
from syclspec.extract import read_spec
from syclspec.implementations.implementation import Implementation, find_implementation
from syclspec.model import DeviceInfo, Outcome, Result, Run
from syclspec.toolchain.host_processes import core_count


class PytestHooks(Hooks):
    shows_tracebacks = True

    def __init__(self, config: pytest.Config) -> None:
        super().__init__(config)
        self.timeout = config.getoption("sycl_timeout")
        self._items: list[pytest.Item] = []
        self._coverage: dict[str, Coverage | None] = {}
        self._validated: dict[str, tuple[Result, ...]] = {}
        self._ahead: BuildAhead | None = None
        self._guard: ExitGuard | None = None

    @cached_property
    def _settings(self) -> Config:
        """From syclspec's own configuration file, then from pytest's command line."""
        given = {"device": self.config.getoption("sycl_device")}
        for name, option in (("sycl_root", "sycl_root"), ("baseline", "sycl_baseline")):
            path = self.config.getoption(option)
            given[name] = path and self.config.invocation_params.dir / path
        return structs.replace(load_config(), **{k: v for k, v in given.items() if v})

    @cached_property
    def _implementation(self) -> Implementation:
        return find_implementation(self._settings)

    @cached_property
    def _devices(self) -> tuple[DeviceInfo, ...] | SyclspecError:
        try:
            return find_devices(self._implementation, self._settings.device)
        except SyclspecError as error:
            return error

    @cached_property
    def _places(self) -> tuple[Path, ...]:
        """Where specs are looked for, in order."""
        here = self.config.invocation_params.dir
        named = [here / path for path in self.config.getoption("sycl_specs")]
        later = [self.config.rootpath / path for path in self.config.getini("sycl_specs")]
        return *named, *self._settings.paths, bundled.SPECS, *later, here, self.config.rootpath

    def implementation(self) -> Implementation:
        return self._implementation

    def devices(self) -> tuple[DeviceInfo, ...]:
        if isinstance(self._devices, SyclspecError):
            raise pytest.Collector.CollectError(str(self._devices))
        return self._devices

    def coverage(self, extension: str) -> Coverage | None:
        if extension not in self._coverage:
            path = spec_search.find_spec(extension, self._places)
            spec = read_spec(path, self._settings).extension if path else None
            self._coverage[extension] = Coverage(spec) if spec else None
        return self._coverage[extension]

    def plan_builds(self, executor: Executor) -> None:
        # A run of a few tests compiles only what they use.
        is_selective = self.config.option.keyword or any("::" in each for each in self.config.args)
        suites = {}
        for item in self._items:
            suite = items.suite_of(item)
            if suite and isinstance(item, pytest.Function) and self.coverage(suite.extension):
                self._find_headers(item, suite.extension)
                executor.builder.add(items.codes_of(item, suite))
                suites[id(suite)] = suite
        for suite in () if is_selective else suites.values():
            executor.builder.add(suite._codes)
        if len(suites) > 1 and not hasattr(self.config, "workerinput"):
            self._ahead = BuildAhead(executor.builder.compilations(self.devices()), core_count())

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._items = session.items

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if (suite := items.suite_of(item)) and not self.coverage(suite.extension):
            name = suite.extension
            if items.is_bundled(item):
                pytest.skip(f"needs a spec of {name}, from ../shared or --sycl-specs")
            remedy = f"{spec_search.suggestion(name, self._places)}Name it with --sycl-specs."
            raise BrokenTest(f"No spec of {name} is in sight. {remedy}", "no-spec")
        super().pytest_runtest_setup(item)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        if not items.suite_of(item):
            return (yield)
        self._guard = self._guard or ExitGuard()
        with self._guard.watching(item.nodeid):
            return (yield)

    def pytest_unconfigure(self) -> None:
        if self._ahead:
            self._ahead.close()
        if self._guard:
            self._guard.close()
        super().pytest_unconfigure()

    def conclude(
        self, item: pytest.Item, report: Any, judgement: Judgement, error: BaseException | None
    ) -> None:
        """Say what happened in pytest's own terms."""
        if isinstance(error, DoesNotBuild) and (explained := self._explained(item, error)):
            judgement = explained
        elif judgement.is_broken:
            return  # it fails
        status, message = str(judgement.outcome), judgement.message
        if TIMING in item.stash:
            status, message = "timed", f"{statistics.median(item.stash[TIMING].seconds):.3g} s"
        elif judgement.outcome is Outcome.FAIL:
            report.sections.append(("inputs", judgement.inputs or "none"))
            report.sections.append(("to repeat", self._repeat(item)))
            if known := self._known(item, judgement):
                report.outcome, report.wasxfail = "skipped", known
            return
        elif judgement.reason in ("held", "skipped"):
            return
        report.outcome, report.sycl_status, report.sycl_message = "skipped", status, message
        report.sycl_reason = judgement.reason
        report.longrepr = str(item.path), items.line_of(item), f"{status}: {message}"

    def _find_headers(self, item: pytest.Item, extension: str) -> None:
        """A bundled suite tests our own implementation of its extension, if there is one."""
        coverage = self.coverage(extension)
        if coverage and extension not in self.headers:
            reference = items.is_bundled(item) and bundled.reference_header(coverage.extension)
            own = [str(reference)] if reference else []
            self.headers[extension] = (*self._implementation.includes, *own)

    def _blanks(self, item: pytest.Item) -> dict[str, Result]:
        suite = items.suite_of(item)
        coverage = suite and self.coverage(suite.extension)
        return items.blank_results(item, coverage) if coverage else {}

    def _explained(self, item: pytest.Item, error: DoesNotBuild) -> Judgement | None:
        """Only now are the headers checked, since that takes a while."""
        from syclspec.validate import validate

        suite = items.suite_of(item)
        if not (suite and (coverage := self.coverage(suite.extension))):
            return None
        name, extension = suite.extension, coverage.extension
        if name not in self._validated:
            reference = bundled.reference_header(extension)
            references = {name: reference} if reference else {}
            try:
                run = validate(
                    [extension], self._implementation, self._settings, references=references
                )
            except SyclspecError:
                return None
            self._validated[name] = run.results
        return as_consequence(error.log, name, self._blanks(item), self._validated[name])

    def _known(self, item: pytest.Item, judgement: Judgement) -> str | None:
        """The baseline's reason for this failure, if it knows it."""
        if not (blanks := self._blanks(item)):
            return None
        try:
            baseline = read_baseline(self._settings.baseline or bundled.BASELINE)
        except SyclspecError as error:
            raise pytest.UsageError(str(error)) from None
        device = items.device_of(item)
        run = Run(
            implementation=self._implementation.info,
            devices=(device,) if device else (),
            results=tuple(fill([*blanks.values()], judgement, 0)),
        )
        marked = mark_results(run, baseline, partial=True).results
        return marked[0].known_reason or "known" if all(r.known for r in marked) else None

    def _repeat(self, item: pytest.Item) -> str:
        given = {
            "root": [self.config.getoption("sycl_root")],
            "specs": self.config.option.sycl_specs,
        }
        options = [f"--sycl-{name}={each}" for name in given for each in given[name] if each]
        return shlex.join(["pytest", f"{item.path}::{item.nodeid.partition('::')[2]}", *options])
