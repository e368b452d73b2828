"""Compiling snippets on every core, ahead of the tests that call them."""

import contextlib
import threading
from collections.abc import Iterable
from queue import Empty, SimpleQueue

from syclspec.conformance.building.builder import BatchBuild
from syclspec.conformance.building.sources import Code
from syclspec.progress import Progress, Step, silent
from syclspec.toolchain.background import in_background


class BuildAhead:
    def __init__(
        self, compilations: Iterable[BatchBuild], jobs: int, progress: Progress = silent
    ) -> None:
        ordered = sorted(compilations, key=lambda each: -each.cost)
        self._unfinished = set(ordered)
        self._total = sum(len(each.codes) for each in ordered)
        self._progress = progress
        self._changed = threading.Condition()
        self._waiting: SimpleQueue[BatchBuild] = SimpleQueue()
        for compilation in ordered:
            self._waiting.put(compilation)
        self._report()
        for _ in range(min(jobs, len(ordered))):
            in_background(self._work)

    @property
    def is_done(self) -> bool:
        return not self._unfinished

    def first_ready(self, needs: dict[str, frozenset[Code]]) -> str:
        """Wait until all that one of these needs is compiled, and give its key."""
        with self._changed:
            while True:
                for key, codes in needs.items():
                    if all(codes.isdisjoint(each.codes) for each in self._unfinished):
                        return key
                self._changed.wait()

    def close(self) -> None:
        """Start no more."""
        with self._changed:
            self._unfinished.clear()
            self._changed.notify_all()

    def _work(self) -> None:
        with contextlib.suppress(Empty):
            while (compilation := self._waiting.get_nowait()) in self._unfinished:
                with contextlib.suppress(Exception):  # the test that needs it meets this again
                    compilation.run()
                with self._changed:
                    if compilation in self._unfinished:
                        self._unfinished.remove(compilation)
                        self._report()
                    self._changed.notify_all()

    def _report(self) -> None:
        if self._total:
            done = self._total - sum(len(each.codes) for each in self._unfinished)
            self._progress(Step("Compiling snippets", done, self._total))
