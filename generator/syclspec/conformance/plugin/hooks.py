"""The fixtures and hooks that run conformance tests. This is all of them under plain pytest."""

import ast
import inspect
import itertools
import shlex
import statistics
import textwrap
from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from typing import Any

import pytest
from msgspec import structs

from syclspec import bundled
from syclspec.baseline import mark_results, read_baseline
from syclspec.config import Config
from syclspec.config_file import load_config
from syclspec.conformance.building.builds import Builder
from syclspec.conformance.plugin import items
from syclspec.conformance.plugin.assertions import describe, tally
from syclspec.conformance.plugin.coverage import Coverage
from syclspec.conformance.plugin.outcomes import Judgement, fill, judge
from syclspec.conformance.running.runners import Device, Lab
from syclspec.conformance.timings import REPETITIONS, compared
from syclspec.conformance.verdicts import Inconclusive, SyclError, Unsupported, Untested, Verdict
from syclspec.errors import SyclspecError
from syclspec.implementations.devices import find_devices
from syclspec.implementations.implementation import Implementation, find_implementation
from syclspec.model import DeviceInfo, Extension, Outcome, Run, Status, Timing

NAME = "syclspec-tests"
TIMING = pytest.StashKey[Timing]()
_DEVICE = pytest.StashKey[Device]()
_NOTHING_COMPARED = "The test compared nothing. Check something with expect, raises or assert."


def install(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin(NAME):
        config.pluginmanager.register(Hooks(config), NAME)


class Hooks:
    """`syclspec conform` overrides where the settings come from and where the results go."""

    shows_tracebacks = True

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.headers: dict[str, tuple[str, ...]] = {}
        self.timeout: float | None = config.getoption("sycl_timeout")
        # A run of a few tests compiles only what they use.
        self.is_selective = bool(config.option.keyword) or any("::" in a for a in config.args)
        self.against: Implementation | None = None
        self._coverage: dict[str, Coverage | None] = {}
        self._labs: dict[Implementation, Lab] = {}

    @cached_property
    def settings(self) -> Config:
        """From syclspec's own configuration file, then from pytest's command line."""
        given = {"device": self.config.getoption("sycl_device")}
        for name, option in (("sycl_root", "sycl_root"), ("baseline", "sycl_baseline")):
            path = self.config.getoption(option)
            given[name] = path and self.config.invocation_params.dir / path
        return structs.replace(load_config(), **{k: v for k, v in given.items() if v})

    @cached_property
    def implementation(self) -> Implementation:
        return find_implementation(self.settings)

    @cached_property
    def devices(self) -> tuple[DeviceInfo, ...] | SyclspecError:
        try:
            return find_devices(self.settings.device)
        except SyclspecError as error:
            return error

    def coverage(self, extension: str) -> Coverage | None:
        """With no spec named, the bundled one says what a test covers."""
        if extension not in self._coverage:
            from syclspec.extract import read_spec

            path = next(bundled.SPECS.glob(f"*/{extension}.a*doc"), None)
            spec = read_spec(path, Config()) if path else None
            self._coverage[extension] = Coverage(spec.extension) if spec else None
        return self._coverage[extension]

    def find_headers(self, item: pytest.Item, extension: str) -> None:
        """A bundled suite tests our own implementation of its extension, if there is one."""
        if extension in self.headers:
            return
        file = str(bundled.SPECS / extension)
        ours = Extension(name=extension, file=file, status=Status.UNKNOWN, feature_macro=None)
        reference = item.path.is_relative_to(bundled.SUITES) and bundled.reference_header(ours)
        self.headers[extension] = (
            *self.settings.includes,
            *([str(reference)] if reference else ()),
        )

    def macro(self, extension: str) -> str:
        return items.macro_of(extension)

    def lab(self, implementation: Implementation) -> Lab:
        if implementation not in self._labs:
            lab = self._labs[implementation] = Lab(Builder(implementation, self.headers))
            seen: set[int] = set()
            for item in self.session.items:
                if isinstance(item, pytest.Function) and (suite := items.suite_of(item)):
                    self.find_headers(item, suite.extension)
                    lab.builder.add(items.codes_of(item, suite, seen))
                    if not self.is_selective and id(suite) not in seen:
                        seen.add(id(suite))
                        lab.builder.add(suite._codes)
        return self._labs[implementation]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self.session = session

    def pytest_unconfigure(self) -> None:
        for lab in self._labs.values():
            lab.close()

    @pytest.hookimpl(tryfirst=True)  # so that the device comes first in an id
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "device" not in metafunc.fixturenames or not items.suite_of(metafunc.definition):
            return
        if isinstance(self.devices, SyclspecError):
            raise pytest.Collector.CollectError(str(self.devices))
        own = " ".join(
            str(mark.args[:1]) for mark in metafunc.definition.iter_markers("parametrize")
        )
        if "sub_group_size" in metafunc.fixturenames and "sub_group_size" not in own:
            pairs = [(d, size) for d in self.devices for size in d.sub_group_sizes or (0,)]
            ids = [f"{device.filter}-sg{size}" for device, size in pairs]
            metafunc.parametrize(("device", "sub_group_size"), pairs, indirect=["device"], ids=ids)
        else:
            ids = [device.filter for device in self.devices]
            metafunc.parametrize("device", self.devices, indirect=True, ids=ids)
        marks = metafunc.definition.iter_markers("sycl_environments")
        if matrix := {name: values for mark in marks for name, values in mark.kwargs.items()}:
            rows = [dict(zip(matrix, v, strict=True)) for v in itertools.product(*matrix.values())]
            ids = [
                ",".join(f"{k}={'unset' if v is None else v}" for k, v in r.items()) for r in rows
            ]
            metafunc.parametrize("sycl_environment", rows, ids=ids)

    @pytest.fixture
    def sycl_environment(self) -> dict[str, str | None]:
        """The variables that `environments` sets for this test."""
        return {}

    @pytest.fixture
    def device(
        self, request: pytest.FixtureRequest, sycl_environment: dict[str, str | None]
    ) -> Device:
        """Each SYCL device in turn."""
        suite = items.suite_of(request.node)
        if not suite:
            pytest.fail('Put `suite = Suite("<extension>")` at the top of the file.', pytrace=False)
        lab = self.lab(self.implementation)
        timeout = self.timeout or suite.timeout
        device = Device(lab, request.param, suite.extension, timeout, sycl_environment)
        for mark in request.node.iter_markers("sycl_needs"):
            self._require(device, **mark.kwargs)
        if request.node.callspec.params.get("sub_group_size") == 0:
            raise Unsupported("The device reports no sub-group size.")
        request.node.stash[_DEVICE] = device
        return device

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        tally.values = 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if not (items.is_marked(pyfuncitem, "timed") and _DEVICE in pyfuncitem.stash):
            return None
        ours = pyfuncitem.stash[_DEVICE]
        devices = [ours]
        if self.against:
            devices.append(replace(ours, _lab=self.lab(self.against)))
        names = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: pyfuncitem.funcargs[name] for name in names if name != "device"}
        # The implementations take turns, so that a busy spell slows both.
        rounds = [
            [float(pyfuncitem.obj(device=device, **arguments)) for device in devices]
            for _ in range(1 + REPETITIONS)
        ]
        seconds, *others = zip(*rounds[1:], strict=True)
        case, parameter = items.check_name(pyfuncitem)
        timing = Timing(
            extension=ours._extension,
            case=case.removeprefix("test_"),
            parameter=parameter,
            device=ours.filter,
            seconds=seconds,
        )
        pyfuncitem.stash[TIMING] = compared(timing, others[0] if others else ())
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        error = call.excinfo.value if call.excinfo else None
        decisive = call.when == "call" or (call.when == "setup" and error)
        if not (decisive and (items.suite_of(item) or isinstance(error, Verdict))):
            return (yield)
        error = self._refusal(item, error) or error
        brief = error and (isinstance(error, Verdict | SyclError) or not self.shows_tracebacks)
        if brief:
            call.excinfo = None  # formatting a traceback takes pytest longer than a test does
        report = yield
        if brief:
            report.outcome, report.longrepr = "failed", str(error)
        self.conclude(item, report, self._judge(item, error), error)
        return report

    def conclude(
        self, item: pytest.Item, report: Any, judgement: Judgement, error: BaseException | None
    ) -> None:
        """Say what happened in pytest's own terms."""
        status, message = str(judgement.outcome), judgement.message
        if TIMING in item.stash:
            status, message = "timed", f"{statistics.median(item.stash[TIMING].seconds):.3g} s"
        elif judgement.outcome is Outcome.FAIL:
            known = self._known(item, judgement)
            report.sections.append(("inputs", judgement.inputs or "none"))
            report.sections.append(("to repeat", self._repeat(item)))
            if known:
                report.outcome, report.wasxfail = "skipped", known
            return
        elif judgement.outcome is Outcome.PASS or (error and not isinstance(error, Verdict)):
            return
        report.outcome, report.sycl_status, report.sycl_message = "skipped", status, message
        report.longrepr = str(item.path), (item.location[1] or 0) + 1, f"{status}: {message}"

    def has_compared(self, item: pytest.Item) -> bool:
        """Plain pytest does not tell of assertions that held, so this reads the source."""
        if tally.values:
            return True
        source = textwrap.dedent(inspect.getsource(item.obj))  # type: ignore[attr-defined]
        try:
            return any(isinstance(node, ast.Assert) for node in ast.walk(ast.parse(source)))
        except SyntaxError:  # a string's lines kept a method from being dedented
            return "assert " in source

    def _refusal(self, item: pytest.Item, error: BaseException | None) -> Unsupported | None:
        """On a device that runs no kernels, however a test ended says nothing.

        This is asked last, so that a test that is not written yet builds nothing.
        """
        device = item.stash.get(_DEVICE, None)
        if not device or isinstance(error, Untested | Unsupported | SyclspecError):
            return None
        try:
            refusal = device._lab.refusal(device._info)
        except (Verdict, SyclspecError):
            return None
        return Unsupported(refusal) if refusal else None

    def _judge(self, item: pytest.Item, error: BaseException | None) -> Judgement:
        device = item.stash.get(_DEVICE, None)
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            return Judgement(Outcome.UNTESTED, f"The test was skipped: {error}")
        if isinstance(error, pytest.fail.Exception):
            error = AssertionError(str(error)) if device else Inconclusive(str(error))
        if error is None:
            if self.has_compared(item):
                return Judgement(Outcome.PASS)
            return Judgement(Outcome.INCONCLUSIVE, _NOTHING_COMPARED)
        judgement = judge(error)
        if device and isinstance(error, SyclError):
            device._lab.close()  # commands that the snippet left behind must not meet the next test
        if device and not judgement.inputs:
            return replace(judgement, inputs=describe(device._last_arguments))
        return judgement

    def _require(
        self,
        device: Device,
        aspects: tuple[str, ...],
        backends: tuple[str, ...],
        sub_group_size: int | None,
        version: int | None,
    ) -> None:
        if backends and device.backend not in (b.removeprefix("ext_oneapi_") for b in backends):
            wanted = " or ".join(backends)
            raise Unsupported(f"This needs the backend {wanted}; the device's is {device.backend}.")
        if sub_group_size and sub_group_size not in device.sub_group_sizes:
            raise Unsupported(f"The device has no sub-groups of size {sub_group_size}.")
        macro = self.macro(device._extension)
        # An API that ships without its macro claims no earlier version, so its tests run.
        if version and 0 < (claimed := device.macro(macro) or 0) < version:
            raise Unsupported(f"This needs version {version}, and {macro} is {claimed}.")
        for aspect in aspects:
            if not device.has(aspect):
                raise Unsupported(f"The device lacks the aspect {aspect}.")

    def _known(self, item: pytest.Item, judgement: Judgement) -> str | None:
        """The baseline's reason for this failure, if it knows it."""
        named, suite = self.settings.baseline, items.suite_of(item)
        if not suite or not (named or bundled.BASELINE.exists()):
            return None
        try:
            baseline = read_baseline(named or bundled.BASELINE)
        except SyclspecError as error:
            raise pytest.UsageError(str(error)) from None
        blanks = items.blank_results(item, suite.extension, self.coverage(suite.extension))
        device = items.device_of(item)
        run = Run(
            implementation=self.implementation.info,
            devices=(device,) if device else (),
            results=tuple(fill(blanks, judgement, 0)),
        )
        marked = mark_results(run, baseline, partial=True).results
        return marked[0].known_reason or "known" if all(r.known for r in marked) else None

    def _repeat(self, item: pytest.Item) -> str:
        root = self.config.getoption("sycl_root")
        node = f"{item.path}::{item.nodeid.partition('::')[2]}"
        return shlex.join(["pytest", node, *([f"--sycl-root={root}"] if root else [])])
