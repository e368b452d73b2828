"""Sharing the suites out among pytest sessions, and going on when a test ends one."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from syclspec.conformance.broken_tests import broken_test
from syclspec.conformance.plan import (
    Collected,
    Contents,
    Ended,
    HeaderFacts,
    Idle,
    Order,
    Plan,
    Started,
    SuiteFile,
)
from syclspec.conformance.session import Session
from syclspec.errors import SyclspecError
from syclspec.toolchain.background import in_background

Listener = Callable[[object], None]

_RAN = (0, 1, 5)  # all passed, some failed, none was selected
_MOST_SESSIONS = 8  # each has runners, whose kernels use every core of a CPU device


class Worker:
    """Some files of the run, and the session that has imported them."""

    def __init__(self, files: Sequence[SuiteFile]) -> None:
        self.contents: dict[str, Contents] = {}
        self._files = tuple(files)
        self._session = Session()
        self._is_closed = False

    def start(self, plan: Plan, report: Callable[[Ended], None]) -> Future[None]:
        """Import the files, in the background. `contents` is then known."""
        self._plan = plan
        return in_background(lambda: self._load(lambda e: report(e) if type(e) is Ended else None))

    def run(self, tests: Sequence[str], facts: HeaderFacts, listen: Listener) -> None:
        while tests and (culprit := self._follow(Order(tuple(tests), facts), listen)):
            tests = tests[tests.index(culprit) + 1 :]
            self._files = tuple(file for file in self._files if file.path in self.contents)
            self._load(listen)

    def close(self) -> None:
        self._is_closed = True
        self._session.close()

    def _load(self, listen: Listener) -> None:
        while culprit := self._follow(replace(self._plan, files=self._files), listen):
            self._files = tuple(f for f in self._files if f.path != culprit.partition("::")[0])

    def _follow(self, message: Plan | Order, listen: Listener) -> str | None:
        """The file or the test that ended the session, if one did. A new one is then waiting."""
        last = None
        for event in self._session.ask(message):
            if isinstance(event, Collected | Idle):
                self.contents = event.files if isinstance(event, Collected) else self.contents
                self._session.is_busy = False
                return None
            last = event if isinstance(event, Started) else last
            listen(event)
        if self._is_closed:
            raise SyclspecError("The run was stopped.")
        _, ending = self._session.ending()
        if not last:
            raise SyclspecError(
                f"pytest {ending}.", "Run the suites with plain pytest to see more."
            )
        path, _, test = last.node.partition("::")
        cause = f"{test or 'Importing the file'} ended the process, which {ending}."
        listen(Ended(broken=broken_test(path, last.line, cause)))
        self._session.close()
        self._session = Session()
        return last.node


def share_out(files: Iterable[SuiteFile], jobs: int | None, cores: int) -> list[list[SuiteFile]]:
    """A file stays in one process, so its tests keep their order and may share state."""
    sizes = {file: _size(file) for file in files}
    count = min(jobs or min(cores, _MOST_SESSIONS), len(sizes))
    shares: list[list[SuiteFile]] = [[] for _ in range(count)]
    for file in sorted(sizes, key=lambda each: -sizes[each]):
        min(shares, key=lambda share: sum(sizes[each] for each in share)).append(file)
    return shares


def run_on_gateways(session: Session, plan: Plan, listen: Listener) -> None:
    for event in session.ask(plan):
        listen(event)
    status, ending = session.ending()
    if status not in _RAN:
        remedy = "Check that each --gateway can be reached and has syclspec installed."
        raise SyclspecError(f"pytest {ending}.", remedy)


def _size(file: SuiteFile) -> int:
    path = Path(file.path)
    return 1 + (path.stat().st_size if path.exists() else 0)
