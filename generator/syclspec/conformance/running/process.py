"""The process of native/runner.cpp. SYCL code runs there, so a crash or hang costs one test."""

import contextlib
import os
import select
import signal
import struct
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from syclspec.conformance.running.wire import WireValue, text
from syclspec.conformance.verdicts import Crash, Inconclusive, SyclError, Unsupported
from syclspec.toolchain.cache import cached, digest
from syclspec.toolchain.host_processes import describe_exit, running, signal_group

_COUNT = struct.Struct("=Q")
_HEAD = struct.Struct("=cBQ")
_LAST_WORDS = 1500


class RunnerProcess:
    def __init__(self, program: Path, environment: Mapping[str, str]) -> None:
        self.loaded: set[Path] = set()  # the batches of kernels that it holds
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (closed by `close`)
        self._read_so_far = 0
        their_input, requests = os.pipe()
        self._replies, their_output = os.pipe()
        self._requests = os.fdopen(requests, "wb")
        self._process = subprocess.Popen(
            [program, str(their_input), str(their_output)],
            env=environment,
            cwd=cached("scratch", digest(), lambda _: None),  # for what the runtime leaves behind
            pass_fds=(their_input, their_output),
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            process_group=0,
        )
        running.add(self._process.pid)
        os.close(their_input)
        os.close(their_output)

    @property
    def alive(self) -> bool:
        return not self._output.closed

    def ask(self, command: str, *values: WireValue, timeout: float) -> list[WireValue]:
        """Send a request and wait for its answer. After a `Crash`, the process is gone."""
        deadline = time.monotonic() + timeout
        try:
            self._send([text(command), *values])
            answer = [self._value(deadline) for _ in range(*_COUNT.unpack(self._read(8, deadline)))]
        except TimeoutError:
            hung = f"hung: it was stopped with SIGKILL after {timeout:g} s"
            raise Crash(self._last_words(hung), "timeout") from None
        except (EOFError, BrokenPipeError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            status = self._process.returncode
            if status == -signal.SIGKILL:  # no fault in a program raises this signal
                killed = "was killed from outside, perhaps for want of memory"
                raise Inconclusive(self._last_words(killed)) from None
            ended = "broke off" if status is None else describe_exit(status)
            raise Crash(self._last_words(ended)) from None
        except BaseException:
            self.close()
            raise
        if answer and answer[0].kind == "!":
            code, message = (value.text for value in answer)
            if code != "trouble":
                raise SyclError(code or None, message)
            if "ignored the sub-group size" in message:
                raise Unsupported(message, "no-sub-group-size")
            raise Inconclusive(message)
        return answer

    def new_output(self) -> str:
        """What the process has printed since this was last asked."""
        descriptor = self._output.fileno()
        size = os.fstat(descriptor).st_size
        printed = os.pread(descriptor, size - self._read_so_far, self._read_so_far)
        self._read_so_far = size
        return printed.decode(errors="replace")

    def close(self) -> None:
        if not self.alive:
            return
        signal_group(self._process.pid)
        running.discard(self._process.pid)
        self._process.wait()
        with contextlib.suppress(BrokenPipeError):
            self._requests.close()
        os.close(self._replies)
        self._output.close()

    def _last_words(self, how: str) -> str:
        printed = self.new_output()[-_LAST_WORDS:].strip()
        self.close()
        return f"The SYCL code {how}." + (f" It printed:\n{printed}" if printed else "")

    def _send(self, values: list[WireValue]) -> None:
        self._requests.write(_COUNT.pack(len(values)))
        for kind, width, data in values:
            self._requests.write(_HEAD.pack(kind.encode(), width, len(data)))
            self._requests.write(data)
        self._requests.flush()

    def _value(self, deadline: float) -> WireValue:
        kind, width, size = _HEAD.unpack(self._read(_HEAD.size, deadline))
        return WireValue(kind.decode(), width, self._read(size, deadline))

    def _read(self, size: int, deadline: float) -> bytes:
        waiting = select.poll()
        waiting.register(self._replies, select.POLLIN)
        chunks = []
        while size:
            if not waiting.poll(min(max(deadline - time.monotonic(), 0), 1e6) * 1000):
                raise TimeoutError
            if not (chunk := os.read(self._replies, min(size, 2**16))):
                raise EOFError
            chunks.append(chunk)
            size -= len(chunk)
        return b"".join(chunks)
