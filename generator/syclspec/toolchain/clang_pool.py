"""The processes in which libclang runs: one for each core, started early and used again."""

import contextlib
import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from syclspec.toolchain.cache import cannot_write
from syclspec.toolchain.clang_worker import MAX_BYTES, WAIT_FACTOR, Answer, ClangCrash, Request
from syclspec.toolchain.compiler import compiler_environment
from syclspec.toolchain.host_processes import core_count, describe_exit, running, signal_group

_MAX_WORKERS = 8
_START = (
    "import sys; sys.path[:] = sys.argv[4:]; from syclspec.toolchain.clang_worker import serve; "
    "serve(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])"
)
_SETTINGS = {
    "LIBCLANG_DISABLE_CRASH_RECOVERY": "1",  # which would go on with a damaged heap
    "MALLOC_ARENA_MAX": "1",  # each further arena counts against the limit of memory
}
_NO_MEMORY = re.compile("out of memory|bad_alloc|MemoryError|Allocation failed")
_NO_ROOM = re.compile(r"IO failure on output stream: (.*)")
_SIMPLIFY = "Look for a template or a constant expression that does not end."


class _Worker:
    def __init__(self, library: Path | None) -> None:
        self.library = library
        self.is_used = False
        try:
            self._output = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        except OSError as error:
            raise cannot_write(error.strerror) from None
        their_input, requests = os.pipe()
        answers, their_output = os.pipe()
        self._requests, self._answers = os.fdopen(requests, "wb"), os.fdopen(answers, "rb")
        pipes = their_input, their_output
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *map(str, pipes), library or "", *sys.path],
            env={**compiler_environment(), **_SETTINGS, "PYTHONUTF8": "1"},
            pass_fds=pipes,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            process_group=0,
        )
        running.add(self._process.pid)
        os.close(their_input)
        os.close(their_output)

    def ask(self, message: bytes) -> bytes | None:
        """None if the process has ended."""
        try:
            pickle.dump(message, self._requests)
            self._requests.flush()
            return bytes(pickle.load(self._answers))
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self._process.wait()
            return None

    def close(self) -> tuple[int, str]:
        """Its exit status and the last that it printed."""
        if self._process.returncode is None:
            signal_group(self._process.pid)
        running.discard(self._process.pid)
        with contextlib.suppress(BrokenPipeError), self._answers, self._requests:
            pass
        with self._output:
            self._output.seek(0)
            return self._process.wait(), self._output.read()[-2000:].decode(errors="replace")


class _Pool:
    def __init__(self) -> None:
        self.size = min(core_count(), _MAX_WORKERS)
        self.places = threading.BoundedSemaphore(self.size)
        self.lock = threading.Lock()
        self.idle: list[_Worker] = []
        self.has_started = False

    def take(self, library: Path | None) -> _Worker:
        with self.lock:
            self.has_started = True
            for worker in reversed(self.idle):
                if worker.library == library:
                    self.idle.remove(worker)
                    return worker
        return _Worker(library)


_pools: dict[int, _Pool] = {}  # by process, so that a forked caller does not share its parent's


def start_workers(library: Path | None) -> None:
    """Have them start up while the caller does something else."""
    pool = _pool()
    with pool.lock:
        if not pool.has_started:
            pool.has_started = True
            pool.idle += (_Worker(library) for _ in range(pool.size))


def ask(library: Path | None, request: Request) -> Answer:
    """Raises `ClangCrash`, or what `request.read` raised. Safe in threads."""
    pool, message = _pool(), pickle.dumps(request)
    with pool.places:
        worker = pool.take(library)
        while (reply := _exchange(worker, message)) is None:
            status, printed = worker.close()
            # Only a kill from outside, or a limit that earlier requests used up, is tried again.
            if not (worker.is_used and -status in (signal.SIGKILL, signal.SIGXCPU)):
                raise _failure(status, printed, request.seconds)
            worker = _Worker(library)
        worker.is_used = True
        with pool.lock:
            pool.idle.append(worker)
    answer: Answer | Exception = pickle.loads(reply)
    if isinstance(answer, Exception):
        raise answer
    return answer


def _pool() -> _Pool:
    return _pools.get(os.getpid()) or _pools.setdefault(os.getpid(), _Pool())


def _exchange(worker: _Worker, message: bytes) -> bytes | None:
    try:
        return worker.ask(message)
    except BaseException:
        worker.close()
        raise


def _failure(status: int, printed: str, seconds: float) -> Exception:
    if full := _NO_ROOM.search(printed):
        return cannot_write(full[1])
    if status == -signal.SIGPROF:
        return ClangCrash(f"libclang passed its limit of {seconds:.0f} s.", _SIMPLIFY)
    if status == -signal.SIGALRM:
        cause = f"libclang gave no answer in {seconds * WAIT_FACTOR:.0f} s."
        return ClangCrash(cause, "Look for an #include of something that is not a file.")
    if _NO_MEMORY.search(printed):
        return ClangCrash(f"libclang passed its limit of {MAX_BYTES >> 30} GiB.", _SIMPLIFY)
    last = printed.strip().rpartition("\n")[2]
    return ClangCrash(f"libclang {describe_exit(status)}{f': {last}' if last else ''}.", _SIMPLIFY)
