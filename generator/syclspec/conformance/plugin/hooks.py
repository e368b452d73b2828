"""The fixtures and hooks that run conformance tests, under plain pytest and `conform` alike."""

import inspect
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import pytest

from syclspec.conformance.building.sources import Headers
from syclspec.conformance.comparison import describe
from syclspec.conformance.device import Device, Executor
from syclspec.conformance.judgement import HELD, Judgement, judge
from syclspec.conformance.plugin import items, property_tests
from syclspec.conformance.plugin.assert_trace import counting_asserts
from syclspec.conformance.plugin.assertions import tally
from syclspec.conformance.plugin.coverage import Coverage
from syclspec.conformance.timings import REPETITIONS, compared
from syclspec.conformance.verdicts import BrokenTest, SyclError, Unsupported, Untested, Verdict
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo, Outcome, Timing

NAME = "syclspec-tests"
TIMING = pytest.StashKey[Timing]()
_DEVICE = pytest.StashKey[Device]()
_NOTHING_COMPARED = "The test compared nothing. Check something with expect, raises or assert."


class Hooks(ABC):
    """A subclass says where the settings come from and where the results go."""

    shows_tracebacks: bool

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.headers: dict[str, Headers] = {}
        self.timeout: float | None = None
        self.against: Implementation | None = None
        self._executors: dict[Implementation, Executor] = {}

    @abstractmethod
    def implementation(self) -> Implementation: ...

    @abstractmethod
    def devices(self) -> tuple[DeviceInfo, ...]: ...

    @abstractmethod
    def coverage(self, extension: str) -> Coverage | None: ...

    @abstractmethod
    def plan_builds(self, executor: Executor) -> None:
        """Tell a new executor which snippets to compile together."""

    @abstractmethod
    def conclude(
        self, item: pytest.Item, report: Any, judgement: Judgement, error: BaseException | None
    ) -> None: ...

    def executor(self, implementation: Implementation) -> Executor:
        if implementation not in self._executors:
            self._executors[implementation] = Executor(implementation, self.headers)
            self.plan_builds(self._executors[implementation])
        return self._executors[implementation]

    def complaints(self, item: pytest.Item) -> Iterator[str]:
        """About each name or clause that the item covers, and that its spec does not have."""
        suite = items.suite_of(item)
        if suite and (coverage := self.coverage(suite.extension)):
            yield from filter(None, map(coverage.complaint, items.claims_of(item)))

    def pytest_unconfigure(self) -> None:
        for executor in self._executors.values():
            executor.close()

    @pytest.hookimpl(tryfirst=True)  # so that the device comes first in an id
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "device" not in metafunc.fixturenames or not items.suite_of(metafunc.definition):
            return
        devices = self.devices()
        own = " ".join(
            str(mark.args[:1]) for mark in metafunc.definition.iter_markers("parametrize")
        )
        if "sub_group_size" in metafunc.fixturenames and "sub_group_size" not in own:
            pairs = [(d, size) for d in devices for size in d.sub_group_sizes or (0,)]
            ids = [f"{device.filter}-sg{size}" for device, size in pairs]
            metafunc.parametrize(("device", "sub_group_size"), pairs, indirect=["device"], ids=ids)
        else:
            metafunc.parametrize("device", devices, indirect=True, ids=[d.filter for d in devices])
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
        executor = self.executor(self.implementation())
        timeout = self.timeout or suite.timeout
        device = Device(executor, request.param, suite.extension, timeout, sycl_environment)
        for mark in request.node.iter_markers("sycl_needs"):
            self._require(device, **mark.kwargs)
        if request.node.callspec.params.get("sub_group_size") == 0:
            raise Unsupported("The device reports no sub-group size.", "no-sub-group-size")
        request.node.stash[_DEVICE] = device
        return device

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        tally.values = 0
        if not (isinstance(item, pytest.Function) and items.suite_of(item)):
            return
        # A bundled suite serves many texts of its extension, and each may lack a name.
        if not items.is_bundled(item) and (complaint := next(self.complaints(item), None)):
            raise BrokenTest(f"The test covers {complaint}", "covers-nothing")
        property_tests.prepare(item)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        if not items.suite_of(item) or items.is_marked(item, "timed"):
            return (yield)
        with counting_asserts(item.path):
            yield
        if not tally.values:
            raise BrokenTest(_NOTHING_COMPARED, "compares-nothing")

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if not (items.is_marked(pyfuncitem, "timed") and _DEVICE in pyfuncitem.stash):
            return None
        ours = pyfuncitem.stash[_DEVICE]
        devices = [ours]
        if self.against:
            devices.append(replace(ours, _executor=self.executor(self.against)))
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
        raised = call.excinfo.value if call.excinfo else None
        decisive = call.when == "call" or (call.when == "setup" and raised)
        if not (decisive and (items.suite_of(item) or isinstance(raised, Verdict))):
            return (yield)
        error = raised and property_tests.first_error(raised)
        error = self._refusal(item, error) or error
        brief = error and (isinstance(error, Verdict | SyclError) or not self.shows_tracebacks)
        if brief:
            call.excinfo = None  # formatting a traceback takes pytest longer than a test does
        report = yield
        if brief:
            report.outcome, report.longrepr = "failed", str(error)
        judgement = self._judge(item, error)
        if raised and (shrunk := property_tests.shrunk_input(raised)):
            judgement = replace(judgement, inputs=shrunk)
        self.conclude(item, report, judgement, error)
        return report

    def _refusal(self, item: pytest.Item, error: BaseException | None) -> Unsupported | None:
        """On a device that runs no kernels, however a test ended says nothing.

        This is asked last, so that a test that is not written yet builds nothing.
        """
        device = item.stash.get(_DEVICE, None)
        if not device or isinstance(error, Untested | Unsupported | SyclspecError):
            return None
        try:
            return device._executor.refusal(device._info)
        except (Verdict, SyclspecError):
            return None

    def _judge(self, item: pytest.Item, error: BaseException | None) -> Judgement:
        if error is None:
            return HELD
        if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
            return Judgement(Outcome.UNTESTED, "skipped", f"The test was skipped: {error}")
        device = item.stash.get(_DEVICE, None)
        if isinstance(error, pytest.fail.Exception):
            has_run = device and not inspect.iscoroutinefunction(getattr(item, "obj", None))
            error = AssertionError(str(error)) if has_run else BrokenTest(str(error))
        judgement = judge(error)
        if device and isinstance(error, SyclError):
            if aspect := _lacking_aspect(device, error):
                message = f"A kernel needs the aspect {aspect}, which the device lacks."
                judgement = Judgement(Outcome.UNSUPPORTED, "needs-aspect", message)
            device._executor.close()  # commands that it left behind must not meet the next test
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
            message = f"This needs the backend {wanted}; the device's is {device.backend}."
            raise Unsupported(message, "needs-backend")
        device._require_size(sub_group_size)
        coverage = self.coverage(device._extension)
        stated = coverage and coverage.extension.feature_macro
        macro = stated.name if stated else device._extension.upper()
        # An API that ships without its macro claims no earlier version, so its tests run.
        if version and 0 < (claimed := device.macro(macro) or 0) < version:
            message = f"This needs version {version}, and {macro} is {claimed}."
            raise Unsupported(message, "needs-version")
        for aspect in aspects:
            if not device.has(aspect):
                raise Unsupported(f"The device lacks the aspect {aspect}.", "needs-aspect")


def _lacking_aspect(device: Device, error: SyclError) -> str | None:
    """Core SYCL demands this exception of a kernel that uses what its device does not have."""
    named = re.search(r"\b(?:fp16|fp64|atomic64|image)\b", error.message)
    if error.code == "kernel_not_supported" and named and not device.has(named[0]):
        return named[0]
    return None
