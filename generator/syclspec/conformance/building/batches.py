"""Compiling many snippets at once, and after an edit only those that changed."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from syclspec.conformance.verdicts import DoesNotBuild
from syclspec.errors import SyclspecError
from syclspec.files import write_atomically
from syclspec.toolchain.cache import cached, digest

_Built = TypeVar("_Built")
_REMEMBERED = 100


@dataclass(frozen=True)
class _Batch:
    units: dict[str, str]  # the source of each unit, by a name that errors in it will mention


class Batches(Generic[_Built]):
    """The units that share a prelude and a compiler."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._built: dict[str, _Built] = {}
        self._lock = threading.Lock()

    @cached_property
    def from_earlier_runs(self) -> set[str]:
        return {name for batch in self._earlier() for name in batch.units}

    def built(
        self, name: str, find_units: Callable[[], dict[str, str]], build: Callable[[str], _Built]
    ) -> _Built:
        """The build that holds the unit `name`, made along with any other units that have none.

        `build` must cache by its source.
        """
        if name in self._built:  # without waiting for another thread's build
            return self._built[name]
        with self._lock:
            if name in self._built:
                return self._built[name]
            units, earlier = find_units(), self._earlier()
            holding = [batch for batch in earlier if batch.units.get(name) == units[name]]
            if holding:
                best = max(holding, key=lambda batch: len(batch.units.items() & units.items()))
                with contextlib.suppress(DoesNotBuild):
                    self._attempt(best.units, build)
                if name not in self._built:
                    self._attempt({name: units[name]}, build)
            else:
                done = {unit for batch in earlier for unit in batch.units.items()}
                self._isolate(
                    name,
                    {n: source for n, source in units.items() if (n, source) not in done},
                    build,
                )
        return self._built[name]

    def _isolate(self, name: str, units: dict[str, str], build: Callable[[str], _Built]) -> None:
        """Narrow a batch that fails, until `name` builds or is shown to fail by itself."""
        while True:
            try:
                self._attempt(units, build)
                return
            except DoesNotBuild as error:
                if len(units) == 1:
                    self._remember(_Batch(units))
                    raise
                suspects = {each for each in units if each in error.log}
            if name in suspects:
                units = {name: units[name]}
            elif suspects:
                units = {each: source for each, source in units.items() if each not in suspects}
            else:
                build("")  # if the prelude is at fault, nothing will build
                names = list(units)
                middle = len(names) // 2
                half = names[:middle] if name in names[:middle] else names[middle:]
                units = {each: units[each] for each in half}

    def _attempt(self, units: dict[str, str], build: Callable[[str], _Built]) -> None:
        built = build("".join(units.values()))
        self._remember(_Batch(units))
        self._built = dict.fromkeys(units, built) | self._built

    def _folder(self) -> Path:
        return cached("batches", self._key, lambda _: None)

    def _earlier(self) -> list[_Batch]:
        batches = []
        for path in sorted(self._folder().glob("*.json")):
            with contextlib.suppress(OSError, msgspec.DecodeError):
                batches.append(msgspec.json.decode(path.read_bytes(), type=_Batch))
        return batches

    def _remember(self, batch: _Batch) -> None:
        folder = self._folder()
        # Forgetting costs only time, and another process may be tidying up too.
        with contextlib.suppress(OSError, SyclspecError):
            write_atomically(folder / f"{digest(batch.units)}.json", msgspec.json.encode(batch))
            paths = sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime)
            for path in paths[:-_REMEMBERED]:
                path.unlink()
