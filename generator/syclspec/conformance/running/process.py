"""The process of native/runner.cpp. SYCL code runs there, so a crash or hang costs one test."""

import contextlib
import os
import select
import struct
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from syclspec.conformance.verdicts import Crash, Inconclusive, SyclError
from syclspec.errors import SyclspecError
from syclspec.implementations.implementation import Implementation
from syclspec.toolchain import host
from syclspec.toolchain.cache import cached, digest
from syclspec.toolchain.host_processes import describe_exit, running, signal_group

NATIVE = Path(__file__).with_name("native")
_COUNT = struct.Struct("=Q")
_HEAD = struct.Struct("=cBQ")
_LAST_WORDS = 1500


class Value(NamedTuple):
    """See native/call.hpp for the kinds."""

    kind: str
    width: int
    data: bytes


def text(content: str | Path) -> Value:
    return Value("s", 1, os.fsencode(content))


def integers(*numbers: int) -> Value:
    return Value("I", 8, struct.pack(f"={len(numbers)}q", *numbers))


def build_runner(implementation: Implementation) -> Path:
    root = host.runtime_root(implementation)
    if root != implementation.root:
        # It is built for the runtime, so that copies of only the headers share one.
        implementation = Implementation(root, cxx=implementation.cxx)
    source = (NATIVE / "runner.cpp").read_text()
    try:
        return host.build_program(implementation, source, include_dirs=[NATIVE])
    except host.BuildError as error:
        raise SyclspecError(
            f"The program that runs tests does not build here:\n{error.log[:_LAST_WORDS]}\n",
            "It needs DPC++ 2025.3 or later. `syclspec validate` checks any headers.",
            root,
        ) from None


class Worker:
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

    def ask(self, command: str, *values: Value, timeout: float) -> list[Value]:
        """Send a request and wait for its answer. After a `Crash`, the worker is gone."""
        deadline = time.monotonic() + timeout
        try:
            self._send([text(command), *values])
            answer = [self._value(deadline) for _ in range(*_COUNT.unpack(self._read(8, deadline)))]
        except TimeoutError:
            raise self._crash(f"hung: it was stopped with SIGKILL after {timeout:g} s") from None
        except (EOFError, BrokenPipeError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            status = self._process.returncode
            raise self._crash("broke off" if status is None else describe_exit(status)) from None
        except BaseException:
            self.close()
            raise
        if answer and answer[0].kind == "!":
            code, message = (value.data.decode(errors="replace") for value in answer)
            raise Inconclusive(message) if code == "trouble" else SyclError(code or None, message)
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

    def _crash(self, how: str) -> Crash:
        last_words = self.new_output()[-_LAST_WORDS:].strip()
        self.close()
        return Crash(f"The SYCL code {how}." + (f" It printed:\n{last_words}" * bool(last_words)))

    def _send(self, values: list[Value]) -> None:
        self._requests.write(_COUNT.pack(len(values)))
        for kind, width, data in values:
            self._requests.write(_HEAD.pack(kind.encode(), width, len(data)))
            self._requests.write(data)
        self._requests.flush()

    def _value(self, deadline: float) -> Value:
        kind, width, size = _HEAD.unpack(self._read(_HEAD.size, deadline))
        return Value(kind.decode(), width, self._read(size, deadline))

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
