"""Running a `Plan` in a pytest of its own, which the user's pytest settings do not reach."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable

import msgspec

from syclspec.conformance.options import ConformOptions
from syclspec.conformance.plan import Event, Plan
from syclspec.errors import SyclspecError
from syclspec.toolchain.host_processes import describe_exit, signal_group

_RAN = (0, 1, 5)  # all passed, some failed, none was selected
_GRACE_SECONDS = 3
_ISOLATION = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
_ARGUMENTS = (
    *("-p", "syclspec.pytest_plugin", "-p", "syclspec.conformance.plugin.plan_hooks"),
    *(f"-pno:{name}" for name in ("cacheprovider", "junitxml", "doctest", "pastebin", "warnings")),
    *(f"-pno:{name}" for name in ("logging", "unraisableexception", "threadexception")),
    f"--config-file={os.devnull}",
    "--override-ini=enable_assertion_pass_hook=true",
    "--noconftest",
    "--continue-on-collection-errors",
    "--capture=sys",
    "--tb=line",
    "--no-summary",
    "-qq",
)


class Session:
    """pytest is started at once, since that takes a while, and waits for its plan."""

    def __init__(self, options: ConformOptions) -> None:
        self._options = options
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        reading, writing = os.pipe()
        self._events = os.fdopen(reading, "rb")
        arguments = [*_ARGUMENTS, f"--sycl-events={writing}", *_workers(options)]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pytest", *arguments],
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **_ISOLATION},
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            pass_fds=[writing],
            process_group=0,
        )
        os.close(writing)

    def run(self, plan: Plan, receive: Callable[[Event], None]) -> None:
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError), self._process.stdin as pipe:
            pipe.write(msgspec.json.encode(plan))
        for line in self._events:
            if line.endswith(b"\n"):
                receive(msgspec.json.decode(line, type=Event))
        if (status := self._process.wait()) not in _RAN:
            self._log.seek(0)
            last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise SyclspecError(
                f"pytest {describe_exit(status)}: {last_line.removeprefix('INTERNALERROR> ')}.",
                "Check that each --gateway can be reached and has syclspec installed."
                if self._options.gateways
                else "Run the suites with plain pytest to see more.",
            )

    def close(self) -> None:
        """An interrupt first, on which pytest ends the compilers that it started."""
        process = self._process
        try:
            if process.poll() is None and process.stdin and process.stdin.closed:
                signal_group(process.pid, signal.SIGINT)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_GRACE_SECONDS)
        finally:
            signal_group(process.pid)
            process.wait()
            for file in filter(None, (process.stdin, self._events, self._log)):
                file.close()


def _workers(options: ConformOptions) -> list[str]:
    jobs = options.jobs or (0 if options.gateways else 1)
    if jobs == 1 and not options.gateways:
        return []
    settings = "".join(f"//env:{name}={value}" for name, value in _ISOLATION.items())
    specs = (*["popen"] * jobs, *(f"{gateway}{settings}" for gateway in options.gateways))
    return ["-pxdist.plugin", "--dist=worksteal", *(f"--tx={spec}" for spec in specs)]
