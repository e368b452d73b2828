"""Under plain pytest, a test that ends the process must not end it with status 0."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_STATUS = 2


class ExitGuard:
    def __init__(self) -> None:
        self._running = ""
        self._process = os.getpid()
        self._errors = os.dup(2)
        self._exit = os._exit
        self._libc = ctypes.CDLL(None)
        self._handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda _: self._refuse())
        # The third argument is the key by which `close` takes the handler back.
        self._libc["__cxa_atexit"](self._handler, None, self._handler)

    @contextmanager
    def watching(self, test: str) -> Iterator[None]:
        self._running = test
        os._exit = self._exit_now
        try:
            yield
        finally:
            os._exit = self._exit
            self._running = ""

    def close(self) -> None:
        self._libc["__cxa_finalize"](self._handler)
        os.close(self._errors)

    def _exit_now(self, status: int) -> NoReturn:
        self._refuse()
        self._exit(status)

    def _refuse(self) -> None:
        if self._running and os.getpid() == self._process:
            os.write(self._errors, f"\nerror: {self._running} ended the process.\n".encode())
            self._exit(_STATUS)
