"""Child processes that never outlive the run."""

import atexit
import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

running: set[int] = set()  # the leaders of the process groups that `end_all` ends


def run_to_end(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
    input: str = "",
) -> subprocess.CompletedProcess[str]:
    """Like `subprocess.run`, but an interrupt also ends the child's children, such as cc1plus."""
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        process_group=0,
    ) as process:
        running.add(process.pid)
        try:
            stdout, stderr = process.communicate(input, timeout)
        except BaseException:
            signal_group(process.pid)
            raise
        finally:
            running.discard(process.pid)
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def signal_group(leader: int, number: int | None = None) -> None:
    """Send a signal, by default SIGKILL, to whatever is left of a process group."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, number or signal.SIGKILL)


def describe_exit(status: int) -> str:
    """ "was killed by SIGSEGV", or "exited with status 3"."""
    names = {-number: number.name for number in signal.Signals}
    return f"was killed by {names[status]}" if status in names else f"exited with status {status}"


@atexit.register
def end_all() -> None:
    """End the processes that other threads are still waiting for."""
    for leader in tuple(running):
        signal_group(leader)


def core_count() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
