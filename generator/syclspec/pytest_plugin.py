"""What pytest loads on every run. The rest is loaded only once a `Suite` is collected."""

import sys
from collections import Counter
from typing import Any

import pytest

_LETTERS = {"untested": "u", "unsupported": "n", "inconclusive": "?", "timed": "t"}
_MARKERS = ("covers", "needs", "environments", "optimisation", "timed")


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("syclspec", "SYCL conformance tests")
    group.addoption("--sycl-device", metavar="FILTER", help="Only these dpctl devices.")
    group.addoption("--sycl-root", metavar="DIR", help="The SYCL implementation to test.")
    group.addoption("--sycl-baseline", metavar="FILE", help="The known failures.")
    group.addoption("--sycl-timeout", metavar="SECONDS", type=float, help="The limit for a call.")


def pytest_configure(config: pytest.Config) -> None:
    for marker in _MARKERS:
        config.addinivalue_line("markers", f"sycl_{marker}: set by syclspec.testing.{marker}")


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector) -> None:
    if "syclspec.testing" in sys.modules:
        from syclspec.conformance.plugin import hooks

        hooks.install(collector.config)


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: Any) -> tuple[str, str, Any] | None:
    status = getattr(report, "sycl_status", None)
    if status not in _LETTERS:
        return None
    return status, _LETTERS[status], (status.upper(), {"yellow": True})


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
