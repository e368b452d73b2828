"""The pytest plugin through which `syclspec conform` runs a `Plan`, here and on xdist's workers."""

import contextlib
import gc
import importlib.util
import os
import select
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy.random  # noqa: F401 (suites use it, and it must load while bytecode is still cached)
import pytest

from syclspec.conformance.background import in_background
from syclspec.conformance.plan import Event, Plan, SuiteFile
from syclspec.conformance.plugin import items
from syclspec.conformance.plugin.assertions import tally
from syclspec.conformance.plugin.coverage import Coverage
from syclspec.conformance.plugin.hooks import NAME, TIMING, Hooks
from syclspec.conformance.plugin.outcomes import Judgement, fill
from syclspec.conformance.running.runners import Lab
from syclspec.conformance.verdicts import Unsupported, Verdict
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo, Outcome, Result

_BLANKS = pytest.StashKey[list[Result]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--sycl-events", type=int)


def pytest_configure(config: pytest.Config) -> None:
    # A shell's background job starts with SIGINT ignored, and `conform` stops pytest with it.
    if not hasattr(config, "workerinput"):
        signal.signal(signal.SIGINT, signal.default_int_handler)
    workerinput = getattr(config, "workerinput", None)
    text = workerinput["plan"] if workerinput else _read_plan()
    plan = msgspec.json.decode(text, type=Plan)
    config.pluginmanager.register(PlannedHooks(config, plan), NAME)
    if not workerinput:
        config.pluginmanager.register(Reporter(config.option.sycl_events, plan, text))


def _read_plan() -> str:
    """pytest starts while the headers are being checked, and is told what to run afterwards."""
    with os.fdopen(0, encoding="utf-8", closefd=False) as plan:
        return plan.read() or os._exit(0)


class PlannedHooks(Hooks):
    shows_tracebacks = False

    def __init__(self, config: pytest.Config, plan: Plan) -> None:
        super().__init__(config)
        self.plan = plan
        self.headers.update(plan.headers)
        self.timeout = plan.timeout
        self.is_selective = bool(plan.select)
        self.against = plan.against.implementation() if plan.against else None
        self._coverage.update({each.name: Coverage(each) for each in plan.extensions})
        self._notes: dict[str, None] = {}
        self._prebuilding: Future[None] | None = None

    @cached_property
    def implementation(self) -> Implementation:
        return self.plan.toolchain.implementation()

    @cached_property
    def devices(self) -> tuple[DeviceInfo, ...]:
        return self.plan.devices

    def coverage(self, extension: str) -> Coverage | None:
        return self._coverage.get(extension)

    def find_headers(self, item: pytest.Item, extension: str) -> None:
        """The plan has them all."""

    def macro(self, extension: str) -> str:
        coverage = self.coverage(extension)
        macro = coverage and coverage.extension.feature_macro
        return macro.name if macro else super().macro(extension)

    def has_compared(self, item: pytest.Item) -> bool:
        return tally.values > 0

    def pytest_assertion_pass(self) -> None:
        tally.values += 1

    def pytest_collection(self, session: pytest.Session) -> bool | None:
        """Import just the plan's files, each apart from the others, whatever lies around them."""
        if self.config.pluginmanager.has_plugin("dsession"):
            return None
        found: list[pytest.Item] = []
        for file in self.plan.files:
            with _importing(file):
                module = _SuiteModule.from_parent(session, path=Path(file.path), nodeid=file.path)
                module.top = Path(file.top)
                found += filter(self._is_wanted, session.genitems(module))
        session.items, session.testscollected = found, len(found)
        self.session = session
        is_alone = bool(found) and not hasattr(self.config, "workerinput")
        # What is built already runs while the rest is built, and timed cases when all is quiet.
        session.items = sorted(
            found, key=lambda i: (items.is_marked(i, "timed"), is_alone and self._must_wait(i))
        )
        self.config.hook.pytest_collection_finish(session=session)
        gc.freeze()  # or the collector keeps walking through all that has been loaded
        if is_alone:
            self.lab(self.implementation)
            self._prebuilding = in_background(self._prebuild)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        super().pytest_runtest_setup(item)
        if items.is_marked(item, "timed"):
            if self._prebuilding:
                self._prebuilding.result()
        elif all(blank.outcome is not Outcome.UNTESTED for blank in item.stash[_BLANKS]):
            raise Unsupported("Its results are decided already.")

    def conclude(
        self, item: pytest.Item, report: Any, judgement: Judgement, error: BaseException | None
    ) -> None:
        notes, self._notes = list(self._notes), {}
        event = Event(timings=(item.stash[TIMING],) if TIMING in item.stash else ())
        if not items.is_marked(item, "timed"):
            event = Event(results=tuple(fill(item.stash[_BLANKS], judgement, tally.values)))
        elif not event.timings and judgement.outcome is not Outcome.UNSUPPORTED:
            notes.append(f"The timed case {item.name} did not run. {judgement.message}")
        event = msgspec.structs.replace(event, notes=tuple(notes))
        report.outcome, report.longrepr = ("skipped", ("", 0, "")) if error else ("passed", None)
        report.sycl_event = msgspec.json.encode(event).decode()

    def _is_wanted(self, item: pytest.Item) -> bool:
        suite = items.suite_of(item)
        coverage = suite and self.coverage(suite.extension)
        if not suite:
            self._notes[f"{item.path} was not run, since it has no Suite at its top."] = None
        if not (suite and coverage):
            return False
        blanks = []
        for blank in items.blank_results(item, suite.extension, coverage):
            reason = self.plan.too_new.get(blank.id.rpartition(f"/{items.check_name(item)[0]}")[0])
            blanks.append(
                replace(blank, outcome=Outcome.UNSUPPORTED, message=reason) if reason else blank
            )
        item.stash[_BLANKS] = blanks
        for claim in items.claims_of(item):
            if blanks[0].spec and not coverage.resolve([claim]):
                note = (
                    f"{item.path.name} covers `{claim.pattern}`, which the spec does not declare."
                )
                self._notes[note] = None
        # A requirement's own id selects its tests too, or it would seem to have none.
        ids = (name for blank in blanks for name in (blank.id, *blank.requirements))
        return any((self.plan.select or "").lower() in name.lower() for name in ids)

    def _must_wait(self, item: pytest.Item) -> bool:
        suite, device = items.suite_of(item), items.device_of(item)
        if not (suite and device and isinstance(item, pytest.Function)):
            return False
        builder = self.lab(self.implementation).builder
        return not all(builder.was_built(c, device) for c in items.codes_of(item, suite, set()))

    def _prebuild(self) -> None:
        """Compile from the last suite backwards, while the tests start from the first."""
        with contextlib.closing(Lab(self.lab(self.implementation).builder)) as lab:
            for code in reversed([*lab.builder.codes]):
                # The test that needs it reports any trouble.
                with contextlib.suppress(Verdict, SyclspecError):
                    if not code.dimensions:
                        lab.builder.library(code)
                    for device in self.devices if code.dimensions else ():
                        if not lab.refusal(device):
                            user = partial(lab.worker, device, {})
                            lab.builder.kernel(code, device, code.sizes_on(device)[0], user)


class _SuiteModule(pytest.Module):
    """A suite's file, with the `conftest.py` files from its own top folder downwards."""

    top: Path

    def collect(self) -> Any:
        for folder in reversed(self.path.parents):
            path = folder / "conftest.py"
            name = f"{path}:suite"
            wanted = folder.is_relative_to(self.top) and path.is_file()
            spec = importlib.util.spec_from_file_location("conftest", path)
            if wanted and spec and spec.loader and not self.config.pluginmanager.has_plugin(name):
                module = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
                self.config.pluginmanager.register(module, name)
        return super().collect()


@contextlib.contextmanager
def _importing(file: SuiteFile) -> Iterator[None]:
    """Bytecode left by plain pytest does not report assertions that hold, so none is used."""
    path, modules, caching = [*sys.path], set(sys.modules), sys.pycache_prefix
    writing, sys.dont_write_bytecode, sys.pycache_prefix = sys.dont_write_bytecode, True, os.devnull
    sys.path[:0] = [str(Path(file.path).parent), file.top]
    try:
        yield
    finally:
        sys.path[:], sys.pycache_prefix, sys.dont_write_bytecode = path, caching, writing
        # Two suites may have modules of the same name.
        for name in set(sys.modules) - modules:
            if Path(getattr(sys.modules[name], "__file__", "") or "").is_relative_to(file.top):
                del sys.modules[name]


class Reporter:
    """Passes each test's results to `conform` as they come, one JSON line each."""

    def __init__(self, descriptor: int, plan: Plan, plan_text: str) -> None:
        os.set_inheritable(descriptor, False)
        self._events = os.fdopen(descriptor, "wb")
        self._files = {file.path: file for file in plan.files}
        self._plan_text = plan_text
        self._started = self._total = 0
        in_background(self._end_with_conform)

    def _end_with_conform(self) -> None:
        """Even if it is killed. Nobody reads the pipe then."""
        closed = select.poll()
        closed.register(self._events, 0)
        closed.poll()
        os.killpg(0, signal.SIGINT)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["plan"] = self._plan_text

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._total = len(ids)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._total = len(session.items)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self._send_trouble(report, "could not be loaded")

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._started += 1
        extension = self._files[nodeid.partition("::")[0]].extension
        self._send(Event(step=f"Test {self._started} of {self._total}: {extension}"))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if event := getattr(report, "sycl_event", None):
            self._send(msgspec.json.decode(event, type=Event))
        elif report.failed:
            self._send_trouble(report, "broke pytest")

    def _send_trouble(self, report: pytest.CollectReport | pytest.TestReport, what: str) -> None:
        path, _, test = report.nodeid.partition("::")
        if file := self._files.get(path):
            result = Result(
                id="/".join(filter(None, [file.extension, Path(path).name, test])),
                extension=file.extension,
                subject=items.macro_of(file.extension),
                outcome=Outcome.INCONCLUSIVE,
                message=f"{report.nodeid} {what}:\n{report.longreprtext}",
            )
            self._send(Event(results=(result,)))

    def _send(self, event: Event) -> None:
        self._events.write(msgspec.json.encode(event) + b"\n")
        self._events.flush()
