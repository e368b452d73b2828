"""The plugin that `syclspec conform` loads into each pytest that it starts, and talks to."""

import os
import pickle
import select
import signal
from multiprocessing.connection import Connection
from typing import Any

import numpy.random  # noqa: F401 (suites use it, and it must load while bytecode is still cached)
import pytest

from syclspec.conformance.broken_tests import broken_test
from syclspec.conformance.plan import Collected, Ended, Idle, Order, Started
from syclspec.conformance.plugin.conform_hooks import ConformHooks
from syclspec.conformance.plugin.hooks import NAME
from syclspec.toolchain.background import in_background


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--sycl-channel", type=int)


def pytest_configure(config: pytest.Config) -> None:
    if given := getattr(config, "workerinput", None):
        config.pluginmanager.register(ConformHooks(config, pickle.loads(given["plan"])), NAME)
        return
    # A shell's background job starts with SIGINT ignored, and `conform` stops pytest with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.set_inheritable(config.option.sycl_channel, False)
    channel = Connection(config.option.sycl_channel)
    hooks = ConformHooks(config, _receive(channel))
    config.pluginmanager.register(hooks, NAME)
    config.pluginmanager.register(Messenger(channel, hooks))


def _receive(channel: "Connection[Any, Any]") -> Any:
    try:
        return channel.recv()
    except (EOFError, OSError):
        os._exit(0)


class Messenger:
    def __init__(self, channel: "Connection[Any, Any]", hooks: ConformHooks) -> None:
        self._channel = channel
        self._hooks = hooks
        in_background(self._end_with_conform)

    def _end_with_conform(self) -> None:
        """Even if it is killed."""
        closed = select.poll()
        closed.register(self._channel, 0)
        closed.poll()
        os.killpg(0, signal.SIGINT)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["plan"] = pickle.dumps(self._hooks.plan)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self._channel.send(len(ids))

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        self._channel.send(Started(collector.nodeid))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if self._hooks.plan.facts:
            return  # xdist shares the tests out
        self._channel.send(Ended(notes=self._hooks.take_notes()))
        self._channel.send(Collected(self._hooks.contents))
        items = {item.nodeid: item for item in session.items}
        while True:
            order: Order = _receive(self._channel)
            self._hooks.learn(order.facts)
            wanted = [items[name] for name in order.tests]
            for item, following in zip(wanted, [*wanted[1:], None], strict=True):
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            self._channel.send(Idle())

    def pytest_runtest_logstart(self, nodeid: str, location: tuple[str, int | None, str]) -> None:
        self._channel.send(Started(nodeid, (location[1] or 0) + 1))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._pass_on(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._pass_on(report)

    def _pass_on(self, report: pytest.CollectReport | pytest.TestReport) -> None:
        if event := getattr(report, "sycl_event", None):
            self._channel.send_bytes(event)
        elif report.failed:
            path, _, test = report.nodeid.partition("::")
            cause = report.longreprtext.strip().rpartition("\n")[2]
            line = ((isinstance(report, pytest.TestReport) and report.location[1]) or 0) + 1
            self._channel.send(Ended(broken=broken_test(path, line, f"{test} broke: {cause}")))
