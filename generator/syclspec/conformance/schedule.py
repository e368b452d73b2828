"""Compiling all of a run's snippets together, and running each file once its own are built."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from syclspec.checks import Prober
from syclspec.checks.runtime import Deriver
from syclspec.config import Config
from syclspec.conformance.broken_tests import is_likely_to_stop_code
from syclspec.conformance.building.ahead import BuildAhead
from syclspec.conformance.derived import DerivedCheck, derived_checks, link_results
from syclspec.conformance.device import Executor
from syclspec.conformance.plan import Ended, HeaderFacts, Plan, Started, SuiteFile
from syclspec.conformance.session import Session
from syclspec.conformance.workers import Worker, run_on_gateways
from syclspec.model import Finding, Result, Severity
from syclspec.progress import Progress, Step
from syclspec.toolchain.background import in_background


class Schedule:
    def __init__(
        self,
        plan: Plan,
        facts: HeaderFacts,
        validated: Sequence[Result],
        report: Callable[[Ended], None],
        progress: Progress,
    ) -> None:
        self._plan = plan
        self._facts = facts
        self._validated = {result.id: result for result in validated}
        self._report = report
        self._progress = progress
        self._executor = Executor(plan.implementation, facts.headers)
        self._derivers: list[Deriver] = []
        self._checks: list[DerivedCheck] = []
        self._ahead = BuildAhead((), 0)
        self._done = self._total = 0
        self._is_closed = False

    def build(self, workers: Sequence[Worker], config: Config, jobs: int) -> None:
        """Start deriving checks and compiling, in the background."""
        builder = self._executor.builder
        lacking = {name for name, each in self._validated.items() if is_likely_to_stop_code(each)}
        for contents in (each for worker in workers for each in worker.contents.values()):
            self._total += len(contents.tests) + len(contents.timed)
            if contents.extension in self._facts.headers:
                for code, uses in contents.codes.items():
                    is_doubtful = bool(uses) and not any(map(lacking.isdisjoint, uses))
                    builder.add([code], doubtful=is_doubtful)
        compilations = builder.compilations(self._plan.devices)
        self._unbuilt = {code for each in compilations for code in each.codes}
        self._planned = in_background(partial(self._derive_and_compile, config, jobs))

    def run(self, workers: Sequence[Worker]) -> None:
        testing = [in_background(partial(self._run_tests, worker)) for worker in workers]
        for task in (*map(in_background, (self._link, self._run_checks)), *testing):
            task.result()
        for worker in workers:  # one after another, now that all is quiet
            timed = [name for contents in worker.contents.values() for name in contents.timed]
            worker.run(timed, self._facts, self._listen)

    def run_on_gateways(self, files: tuple[SuiteFile, ...], gateways: Sequence[str]) -> None:
        # What was found out about the implementation here need not hold on another machine.
        unexamined = replace(self._plan.implementation)
        plan = replace(self._plan, implementation=unexamined, files=files, facts=self._facts)
        with closing(Session(gateways)) as session:
            run_on_gateways(session, plan, self._listen)

    def close(self) -> None:
        self._is_closed = True
        self._ahead.close()
        self._executor.close()

    def _derive_and_compile(self, config: Config, jobs: int) -> None:
        extensions, builder = self._plan.extensions, self._executor.builder
        self._derivers = [
            Deriver(Prober(each, extensions, config.samples), extensions, self._validated)
            for each in extensions
            if each.name in self._facts.headers
        ]
        derived = (check for deriver in self._derivers for check in derived_checks(deriver))
        self._checks = [check for check in derived if self._plan.selects(check.blank)]
        self._total += len(self._checks)
        builder.add(code for check in self._checks for code in check.codes)
        if not self._is_closed:
            self._ahead = BuildAhead(builder.compilations(self._plan.devices), jobs, self._progress)

    def _link(self) -> None:
        self._planned.result()
        plan, headers = self._plan, self._facts.headers
        results = link_results(plan.implementation, self._derivers, headers, plan.selects)
        self._listen(Ended(results=tuple(results)))

    def _run_checks(self) -> None:
        if not self._facts.headers:
            return
        self._try_devices()
        self._planned.result()
        self._ahead.first_ready({"": frozenset(c for each in self._checks for c in each.codes)})
        for check in self._checks:
            if self._is_closed:
                return
            self._listen(Started("::"))
            self._listen(Ended(results=tuple(check.results(self._executor, self._plan.devices))))

    def _run_tests(self, worker: Worker) -> None:
        needs = {path: frozenset(contents.codes) for path, contents in worker.contents.items()}
        for path in [path for path, codes in needs.items() if codes.isdisjoint(self._unbuilt)]:
            del needs[path]
            worker.run(worker.contents[path].tests, self._facts, self._listen)
        self._planned.result()
        while needs:
            del needs[path := self._ahead.first_ready(needs)]
            worker.run(worker.contents[path].tests, self._facts, self._listen)

    def _listen(self, event: object) -> None:
        if self._is_closed:  # an interrupt ends processes, which is no verdict
            return
        if isinstance(event, Ended):
            self._report(event)
        elif isinstance(event, int):  # how many tests the gateways have
            self._done, self._total = 0, event
        elif isinstance(event, Started) and "::" in event.node:
            self._done += 1
            if self._planned.done() and self._ahead.is_done:
                self._progress(Step("Running tests", min(self._done, self._total), self._total))

    def _try_devices(self) -> None:
        refusals = {device: self._executor.refusal(device) for device in self._plan.devices}
        if all(refusals.values()):
            nothing_ran = Finding(
                rule="no-device",
                severity=Severity.ERROR,
                file="",
                line=1,
                message=f"No device could run anything. {' '.join(map(str, refusals.values()))}",
                remedy="`syclspec doctor --kernels` tries each device.",
            )
            self._listen(Ended(broken=nothing_ran))
            return
        for device, refusal in refusals.items():
            if refusal:
                self._listen(Ended(notes=(f"{device.filter} is unsupported: {refusal}",)))
            elif (driver := self._executor.runners.drivers[device]) != device.driver:
                note = f"{device.filter} ran on the implementation's own driver, {driver}."
                self._listen(Ended(notes=(note,)))
