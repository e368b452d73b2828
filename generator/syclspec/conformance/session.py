"""A pytest of `conform`'s own, which the user's pytest settings do not reach."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from typing import Any

from syclspec.toolchain.cache import cache_root
from syclspec.toolchain.host_processes import describe_exit, signal_group

_GRACE_SECONDS = 3
_ISOLATION = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
_UNUSED = (
    *("cacheprovider", "junitxml", "doctest", "pastebin", "warnings", "logging"),
    *("unraisableexception", "threadexception", "faulthandler"),
)
_ARGUMENTS = (
    *("-p", "syclspec.pytest_plugin", "-p", "syclspec.conformance.plugin.conform_session"),
    *(f"-pno:{name}" for name in _UNUSED),
    f"--config-file={os.devnull}",
    "--noconftest",
    "--continue-on-collection-errors",
    "--capture=sys",
    "--tb=line",
    "--no-summary",
    "-qq",
)


class Session:
    """pytest is started at once, since that takes a while, and waits for its plan."""

    def __init__(self, workers: Sequence[str] = ()) -> None:
        """`workers` are xdist's specs of the processes that are to run the tests in its place."""
        self.is_busy = False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        ours, theirs = socket.socketpair()
        self._channel: Connection[Any, Any] = Connection(ours.detach())
        settings = "".join(f"//env:{name}={value}" for name, value in _ISOLATION.items())
        xdist = ["-pxdist.plugin", "--dist=worksteal", *(f"--tx={w}{settings}" for w in workers)]
        arguments = [*_ARGUMENTS, f"--sycl-channel={theirs.fileno()}", *(xdist if workers else ())]
        defaults = {
            "OPENBLAS_NUM_THREADS": "1",
            "HYPOTHESIS_STORAGE_DIRECTORY": str(cache_root() / "hypothesis"),
        }
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pytest", *arguments],
                env={**defaults, **os.environ, **_ISOLATION, "PYTHONOPTIMIZE": ""},
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                process_group=0,
            )

    def ask(self, message: object) -> Iterator[object]:
        """What it says after that, until it ends."""
        self.is_busy = True
        with contextlib.suppress(EOFError, OSError):
            self._channel.send(message)
            while True:
                yield self._channel.recv()

    def ending(self) -> tuple[int, str]:
        """Once it has stopped answering: its status, and how it ended in words."""
        status = self._process.wait()
        self._log.seek(0)
        last_line = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        cause = last_line.removeprefix("INTERNALERROR> ").removesuffix(".")
        return status, describe_exit(status) + (f": {cause}" if cause.strip(".sF") else "")

    def close(self) -> None:
        """An interrupt first, on which pytest ends the compilers that it started."""
        process = self._process
        try:
            if self.is_busy and process.poll() is None:
                signal_group(process.pid, signal.SIGINT)
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_GRACE_SECONDS)
        finally:
            signal_group(process.pid)
            process.wait()
            self._channel.close()
            self._log.close()
