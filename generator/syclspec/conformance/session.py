"""Running a `Plan` in a pytest of its own, which the user's pytest settings do not reach."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import msgspec

from syclspec.conformance.options import ConformOptions
from syclspec.conformance.plan import Event, Plan
from syclspec.errors import SyclspecError
from syclspec.toolchain.host_processes import describe_exit, signal_group

_RAN = (0, 1, 5)  # all passed, some failed, none was selected
_GRACE_SECONDS = 3
_ISOLATION = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
_ARGUMENTS = (
    *("-p", "syclspec.pytest_plugin", "-p", "syclspec.conformance.driver"),
    *(f"-pno:{name}" for name in ("cacheprovider", "junitxml", "doctest", "pastebin", "warnings")),
    f"--config-file={os.devnull}",
    "--override-ini=enable_assertion_pass_hook=true",
    "--noconftest",
    "--continue-on-collection-errors",
    "--capture=sys",
    "--tb=line",
    "-qq",
)


def run_session(plan: Plan, options: ConformOptions, receive: Callable[[Event], None]) -> None:
    with tempfile.TemporaryDirectory(prefix="syclspec-") as folder:
        plan_file, log_file = Path(folder, "plan.json"), Path(folder, "pytest.log")
        plan_file.write_bytes(msgspec.json.encode(plan))
        reading, writing = os.pipe()
        arguments = [f"--sycl-plan={plan_file}", f"--sycl-events={writing}", *_workers(options)]
        with log_file.open("wb") as log, os.fdopen(reading, "rb") as events:
            try:
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", "pytest", *_ARGUMENTS, *arguments],
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **_ISOLATION},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[writing],
                    process_group=0,
                )
            finally:
                os.close(writing)
            try:
                for line in events:
                    if line.endswith(b"\n"):
                        receive(msgspec.json.decode(line, type=Event))
                process.wait()
            finally:
                _stop(process)
        if process.returncode not in _RAN:
            last_lines = log_file.read_text(errors="replace").strip().splitlines()[-8:]
            raise SyclspecError(
                f"pytest {describe_exit(process.returncode)}:\n" + "\n".join(last_lines) + "\n",
                "Check that each --gateway can be reached and has syclspec installed."
                if options.gateways
                else "Run the suites with plain pytest to see more.",
            )


def _workers(options: ConformOptions) -> list[str]:
    jobs = options.jobs or (0 if options.gateways else 1)
    if jobs == 1 and not options.gateways:
        return []
    settings = "".join(f"//env:{name}={value}" for name, value in _ISOLATION.items())
    specs = (*["popen"] * jobs, *(f"{gateway}{settings}" for gateway in options.gateways))
    return ["-pxdist.plugin", "--dist=worksteal", *(f"--tx={spec}" for spec in specs)]


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """An interrupt first, on which pytest ends the compilers that it started."""
    try:
        if process.poll() is None:
            signal_group(process.pid, signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
    finally:
        signal_group(process.pid)
        process.wait()
