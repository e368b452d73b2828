"""Sharing work among processes.

A pool from `concurrent.futures` takes longer to import and start than a dozen specs take to lint.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import BinaryIO, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_PROCESS = 8  # fewer do not repay a fork
_MAX_PROCESSES = 8


def map_in_processes(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """`[work(item) for item in items]`. `work` must have no effect but its result."""
    count = max(1, min(_usable_processors(), len(items) // _ITEMS_PER_PROCESS, _MAX_PROCESSES))
    shares = [items[start::count] for start in range(count)]
    children = [_start(work, share) for share in shares[1:]]
    try:
        results = [[work(item) for item in shares[0]]]
        for child, share in zip(children, shares[1:], strict=True):
            # A share that failed is done again here, where its exception can be seen.
            results.append(_received(child) or [work(item) for item in share])
    finally:
        for _, pipe in filter(None, children):
            pipe.close()
        for process, _ in filter(None, children):
            with suppress(ChildProcessError):
                os.waitpid(process, 0)
    return [results[index % count][index // count] for index in range(len(items))]


def _usable_processors() -> int:
    """Forking is safe only on Linux, and only while there is no other thread."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0))


def _start(work: Callable[[_Item], object], share: Sequence[_Item]) -> tuple[int, BinaryIO] | None:
    reading, writing = os.pipe()
    pipe = os.fdopen(reading, "rb")
    with os.fdopen(writing, "wb") as outlet:
        try:
            process = os.fork()
        except OSError:
            pipe.close()
            return None
        if process == 0:
            try:
                pipe.close()
                outlet.write(pickle.dumps([work(item) for item in share]))
                outlet.flush()
            finally:
                os._exit(0)
    return process, pipe


def _received(child: tuple[int, BinaryIO] | None) -> list[_Result] | None:
    try:
        return pickle.load(child[1]) if child else None
    except (EOFError, pickle.UnpicklingError):
        return None
