"""The child process in which libclang runs."""

import os
import pickle
import resource
import signal
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from syclspec.errors import SyclspecError
from syclspec.toolchain import libclang
from syclspec.toolchain.diagnostics import Diagnostic, diagnostics_of

MAX_BYTES = 3 * 2**30  # of address space
# A process that waits, as for a named pipe that a source includes, uses no processor time.
WAIT_FACTOR = 30


class ClangCrash(SyclspecError):
    """libclang crashed, passed a limit, or gave up on a source without a diagnostic."""


@dataclass(frozen=True)
class Request:
    path: str
    arguments: tuple[str, ...]
    unsaved: tuple[tuple[str, str], ...]
    options: int
    seconds: float  # of processor time
    read: Callable[[Any], Any] | None = None


Answer = tuple[tuple[Diagnostic, ...], Any]


def serve(requests: int, answers: int, library: str) -> None:
    """Answer each request with an `Answer` or an exception, until the parent hangs up."""
    allowed, hard = resource.getrlimit(resource.RLIMIT_AS)
    limit = MAX_BYTES if allowed == resource.RLIM_INFINITY else min(allowed, MAX_BYTES)
    resource.setrlimit(resource.RLIMIT_AS, (limit, hard))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    failure = None
    try:
        libclang.load(Path(library) if library else None)
    except SyclspecError as error:
        failure = error
    with os.fdopen(requests, "rb") as incoming, os.fdopen(answers, "wb") as outgoing:
        while incoming.peek(1):
            message = pickle.load(incoming)
            try:
                answer = pickle.dumps(failure or _answer(pickle.loads(message)))
            except MemoryError:
                raise
            except Exception as error:
                error.add_note(f"In libclang's process:\n{traceback.format_exc()}")
                answer = pickle.dumps(error)
            _set_timers(0)
            pickle.dump(answer, outgoing)
            outgoing.flush()
    os._exit(0)


def _answer(request: Request) -> Answer | ClangCrash:
    clang = libclang.cindex()
    _set_timers(request.seconds)
    try:
        # Declarations from the precompiled header are left out of `unit.cursor`'s children.
        unit = clang.Index.create(excludeDecls=True).parse(
            os.fsencode(request.path),
            [os.fsencode(argument) for argument in request.arguments],
            list(request.unsaved),
            request.options,
        )
    except clang.TranslationUnitLoadError:
        return ClangCrash("libclang could not read the source.", "Check -I and -D.")
    _set_timers(request.seconds)
    return tuple(diagnostics_of(unit)), request.read(unit) if request.read else None


def _set_timers(seconds: float) -> None:
    """Neither signal has a handler, so each ends the process whatever libclang is doing."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * WAIT_FACTOR)
