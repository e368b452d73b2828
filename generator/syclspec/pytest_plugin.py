"""What pytest loads on every run. The rest is loaded only once a `Suite` is collected."""

import sys
from collections import Counter
from typing import Any

import pytest

_LETTERS = {"untested": "u", "unsupported": "n", "inconclusive": "?", "timed": "t"}
_MARKERS = ("covers", "needs", "environments", "optimisation", "timed")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("syclspec", "SYCL conformance tests")
    group.addoption("--sycl-device", metavar="FILTER", help="Only these devices.")
    group.addoption("--sycl-root", metavar="DIR", help="The SYCL implementation to test.")
    group.addoption("--sycl-baseline", metavar="FILE", help="The known failures.")
    group.addoption("--sycl-timeout", metavar="SECONDS", type=float, help="The limit for a call.")
    specs = "A spec, or a folder of them, that suites are for."
    group.addoption("--sycl-specs", metavar="PATH", action="append", default=[], help=specs)
    parser.addini("sycl_specs", f"{specs} They come after the bundled ones.", type="linelist")


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", f"sycl_{marker}: set by syclspec.testing.{marker}")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector) -> None:
    is_installed = collector.config.pluginmanager.has_plugin("syclspec-tests")
    if "syclspec.testing" in sys.modules and not is_installed:
        from syclspec.conformance.plugin.pytest_hooks import PytestHooks

        collector.config.pluginmanager.register(PytestHooks(collector.config), "syclspec-tests")


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: Any) -> tuple[str, str, Any] | None:
    status = getattr(report, "sycl_status", None)
    if status not in _LETTERS:
        return None
    return status, _LETTERS[status], (status.upper(), {"yellow": True})


def pytest_sessionfinish(session: pytest.Session) -> None:
    """A run in which no device could run anything is not a green one."""
    stats = getattr(session.config.pluginmanager.get_plugin("terminalreporter"), "stats", {})
    refused = (each.sycl_reason == "device-unusable" for each in stats.get("unsupported", ()))
    if any(refused) and not (session.exitstatus or stats.get("passed") or stats.get("xfailed")):
        session.exitstatus = pytest.ExitCode.INTERRUPTED


def pytest_terminal_summary(terminalreporter: Any) -> None:
    if lacking := terminalreporter.stats.get("unsupported"):
        terminalreporter.section("unsupported")
        for message, count in Counter(report.sycl_message for report in lacking).items():
            terminalreporter.line(f"[{count}] {message}")
    for status in ("timed", "inconclusive"):
        if reports := terminalreporter.stats.get(status):
            terminalreporter.section(status)
            for report in reports:
                terminalreporter.line(f"{report.nodeid}: {report.sycl_message}")
