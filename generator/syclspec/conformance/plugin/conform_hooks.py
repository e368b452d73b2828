"""Conformance tests under `syclspec conform`: a `Plan` in, and results out."""

import gc
import pickle
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from syclspec.conformance import spec_search
from syclspec.conformance.broken_tests import broken_test
from syclspec.conformance.device import Executor
from syclspec.conformance.judgement import Judgement, fill
from syclspec.conformance.plan import Contents, Ended, HeaderFacts, Plan, SuiteFile
from syclspec.conformance.plugin import items
from syclspec.conformance.plugin.assertions import tally
from syclspec.conformance.plugin.coverage import Coverage
from syclspec.conformance.plugin.hooks import TIMING, Hooks
from syclspec.conformance.plugin.suite import Suite
from syclspec.conformance.plugin.suite_files import SuiteModule, importing
from syclspec.conformance.verdicts import BrokenTest, DoesNotBuild, Unsupported
from syclspec.implementations.implementation import Implementation
from syclspec.model import DeviceInfo, Finding, Outcome, Result

_BLANKS = pytest.StashKey[dict[str, Result]]()


class ConformHooks(Hooks):
    shows_tracebacks = False

    def __init__(self, config: pytest.Config, plan: Plan) -> None:
        super().__init__(config)
        self.plan = plan
        self.timeout = plan.timeout
        self.against = plan.against
        self.contents: dict[str, Contents] = {}
        self._extensions = {each.name: each for each in plan.extensions}
        self._coverage: dict[str, Coverage] = {}
        self._too_new: dict[str, str] = {}
        self._notes: dict[str, None] = {}
        if plan.facts:
            self.learn(plan.facts)

    def learn(self, facts: HeaderFacts) -> None:
        self.headers.update(facts.headers)
        self._too_new = facts.too_new

    def take_notes(self) -> tuple[str, ...]:
        notes, self._notes = tuple(self._notes), {}
        return notes

    def implementation(self) -> Implementation:
        return self.plan.implementation

    def devices(self) -> tuple[DeviceInfo, ...]:
        return self.plan.devices

    def coverage(self, extension: str) -> Coverage | None:
        if extension in self._extensions and extension not in self._coverage:
            self._coverage[extension] = Coverage(self._extensions[extension])
        return self._coverage.get(extension)

    def plan_builds(self, executor: Executor) -> None:
        """`conform` has built them, but not for another machine or implementation."""
        is_other = executor.implementation is self.against
        for contents in self.contents.values():
            if contents.extension in self.headers and (contents.timed or not is_other):
                executor.builder.add(contents.codes)

    def pytest_collection(self, session: pytest.Session) -> bool | None:
        """Import just the plan's files."""
        if self.config.pluginmanager.has_plugin("dsession"):
            return None
        session.items = [item for file in self.plan.files for item in self._collect(session, file)]
        session.items.sort(key=lambda item: items.is_marked(item, "timed"))
        session.testscollected = len(session.items)
        self.config.hook.pytest_collection_finish(session=session)
        gc.freeze()  # or the collector keeps walking through all that has been loaded
        return True

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report: Any = yield
        if report.skipped:
            self._notes[f"{collector.path} was not run. {report.longrepr[2]}"] = None
        elif report.failed:
            report.sycl_event = pickle.dumps(_not_loaded(collector, report.call.excinfo.value))
        elif isinstance(collector, SuiteModule) and (finding := self._misnamed(collector, report)):
            report.outcome, report.longrepr, report.result = "failed", finding.message, []
            report.sycl_event = pickle.dumps(Ended(broken=finding))
        return report  # type: ignore[no-any-return]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        super().pytest_runtest_setup(item)
        blanks = item.stash[_BLANKS]
        if next(iter(blanks.values())).extension not in self.headers:
            blanks.clear()  # the extension is not implemented
        for name in blanks.keys() & self._too_new.keys():
            verdict = Judgement(Outcome.UNSUPPORTED, "needs-version", self._too_new[name])
            (blanks[name],) = fill([blanks[name]], verdict, 0)
        if all(blank.outcome is not Outcome.UNTESTED for blank in blanks.values()):
            raise Unsupported("Its results are decided already.")

    def conclude(
        self, item: pytest.Item, report: Any, judgement: Judgement, error: BaseException | None
    ) -> None:
        blanks = item.stash[_BLANKS]
        is_timed = items.is_marked(item, "timed")
        if is_timed and judgement.outcome is Outcome.FAIL:
            self._notes[f"The timed case {item.name} did not run. {judgement.message}"] = None
        ended = Ended(
            results=() if is_timed else tuple(fill([*blanks.values()], judgement, tally.values)),
            timings=(item.stash[TIMING],) if TIMING in item.stash else (),
            notes=self.take_notes(),
        )
        if judgement.is_broken:
            file, line = item.path, items.line_of(item, error)
            if isinstance(error, BrokenTest) and error.origin.rpartition(":")[2].isdecimal():
                name, _, number = error.origin.rpartition(":")
                file, line = Path(name), int(number)
            ended = replace(
                ended,
                broken=broken_test(file, line, judgement.message),
                extension=self.contents[str(item.path)].extension,
                declarations=tuple(blanks),
                log=error.log if isinstance(error, DoesNotBuild) else "",
            )
        report.outcome, report.longrepr = ("skipped", ("", 0, "")) if error else ("passed", None)
        report.sycl_event = pickle.dumps(ended)

    def _collect(self, session: pytest.Session, file: SuiteFile) -> list[pytest.Item]:
        with importing(file):
            module = SuiteModule.from_parent(session, path=Path(file.path), nodeid=file.path)
            module.top = Path(file.top)
            found = [*session.genitems(module)]
        suite = items.suite_of(module) if found else None
        if not (suite and (coverage := self.coverage(suite.extension))):
            return []
        if found := [item for item in found if self._is_wanted(item, coverage)]:
            self.contents[file.path] = self._contents(found, suite)
        return found

    def _misnamed(self, module: SuiteModule, report: pytest.CollectReport) -> Finding | None:
        try:
            suite = items.suite_of(module)
        except pytest.Collector.CollectError as error:
            return broken_test(module.path, 1, str(error))
        if not suite:
            uses_ours = "syclspec.testing" in module.path.read_text(errors="replace")
            message = "The file has no Suite at its top, so its tests were not run."
            remedy = 'Add `suite = Suite("<extension>")`.'
            is_broken = report.result and uses_ours
            return broken_test(module.path, 1, message, remedy) if is_broken else None
        name, places = suite.extension, self.plan.in_sight
        if name in self._extensions or spec_search.is_in_sight(name, places):
            return None
        remedy = spec_search.suggestion(name, places, self._extensions) + "Give its spec too."
        return broken_test(module.path, suite._line, f"No spec of {name} is in sight.", remedy)

    def _is_wanted(self, item: pytest.Item, coverage: Coverage) -> bool:
        claims = items.claims_of(item) if items.is_bundled(item) else []
        if claims and not coverage.resolve(claims) and (lack := next(self.complaints(item), None)):
            self._notes[
                f"A test of the bundled {item.path.name} was left out. It covers {lack}"
            ] = None
            return False
        blanks = item.stash[_BLANKS] = items.blank_results(item, coverage)
        return any(map(self.plan.selects, blanks.values()))

    def _contents(self, found: list[pytest.Item], suite: Suite) -> Contents:
        contents = Contents(suite.extension)
        for item in found:
            (contents.timed if items.is_marked(item, "timed") else contents.tests).append(
                item.nodeid
            )
            for code in items.codes_of(item, suite) if isinstance(item, pytest.Function) else ():
                contents.codes.setdefault(code, set()).add(tuple(item.stash[_BLANKS]))
        # A run of a few tests compiles only what they use.
        for code in () if self.plan.select else suite._codes:
            contents.codes.setdefault(code, set())
        return contents


def _not_loaded(collector: pytest.Collector, error: BaseException) -> Ended:
    error = error.__cause__ or error
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    is_plain = isinstance(error, pytest.Collector.CollectError | pytest.fail.Exception)
    message = f"The file cannot be loaded: {'' if is_plain else f'{type(error).__name__}: '}{said}"
    return Ended(broken=broken_test(collector.path, items.line_of(collector, error), message))
