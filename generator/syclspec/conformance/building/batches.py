"""Compiling many snippets at once, and after an edit only those that changed."""

import math
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from syclspec.conformance.building.records import Records
from syclspec.conformance.building.sources import Unit, by_opening
from syclspec.conformance.verdicts import DoesNotBuild
from syclspec.cpp.tokens import tokenize
from syclspec.toolchain.host_processes import core_count

Batch = tuple[Unit, ...]
_Item = TypeVar("_Item")

# With fewer, reading the headers takes most of the time. With more, memory runs short.
_FEWEST_UNITS, _MOST_UNITS = 80, 400
_ERROR = re.compile(r"^.*\berror: ", re.MULTILINE)
_CONTEXT = re.compile(r"\berror: |: (?:[Ii]n (?:\w+ )?function|In instantiation|At global)")


class Batches:
    """The units that one compiler builds in one way."""

    def __init__(self, key: str, build: Callable[[Batch], Path], *, ill_formed: bool) -> None:
        """`build` gives a folder of the cache. Units that are `ill_formed` need no message."""
        self._records = Records(key)
        self._build = build
        self._ill_formed = ill_formed
        self._locks: dict[Batch, threading.Lock] = {}

    def is_settled(self, unit: Unit) -> bool:
        return self._records.find(unit) is not None

    def built(self, unit: Unit, find_batch: Callable[[], Batch]) -> Path:
        """The folder that holds the unit, which is built along with its batch if need be."""
        if not self.is_settled(unit):
            self._records.read()
        if not self.is_settled(unit):
            self.settle(find_batch())
        outcome = self._records.find(unit)
        assert outcome
        if isinstance(outcome, DoesNotBuild):
            raise outcome
        return outcome

    def settle(self, batch: Batch, *, doubtful: bool = False) -> None:
        """Divide a batch that fails, until each unit is built or shown to be at fault.

        An error in a `doubtful` unit is expected, so it is not put down to sharing a file.
        """
        with self._locks.setdefault(batch, threading.Lock()):
            self._records.read()
            pending = [tuple(unit for unit in batch if not self.is_settled(unit))]
            while pending:
                if units := pending.pop():
                    try:
                        self._records.add_build(units, partial(self._build, units))
                    except DoesNotBuild as error:
                        pending += self._divided(units, error, doubtful)

    def _divided(self, units: Batch, error: DoesNotBuild, doubtful: bool) -> list[Batch]:
        """What to try next. The units that the error is enough to blame are recorded."""
        groups = by_opening(units)
        named = tuple(unit for unit in units if unit.name in error.log)
        if len(units) == 1 or (self._ill_formed and named and not error.linking):
            blamed = dict.fromkeys(named or units, error)
        elif unclosed := tuple(unit for unit in units if _is_unclosed(unit)):
            return [_without(units, unclosed), *((unit,) for unit in unclosed)]
        elif doubtful and (own := dict(_own_errors(named, error))):
            blamed = own
        elif len(groups) > 1:
            # Sharing a file may be the cause, so each gets another try with its own prelude.
            suspects = [u for u in units if u in named or f"{u.opening.label}:" in error.log]
            if not suspects:
                return [sum(map(tuple, half), ()) for half in _halves([*groups.values()])]
            return [_without(units, suspects), *map(tuple, by_opening(suspects).values())]
        elif fault := self._fault_of_prelude(units, error):
            blamed = dict.fromkeys(units, fault)
        elif not (blamed := dict(_own_errors(named, error))):
            if not named:
                return [*map(tuple, _halves(units))]
            return [_without(units, named), *((unit,) for unit in named)]
        self._records.add_failures(blamed)
        return [_without(units, blamed)]

    def _fault_of_prelude(self, units: Batch, error: DoesNotBuild) -> DoesNotBuild | None:
        first = _ERROR.search(error.log)
        before = error.log if error.linking or not first else error.log[: first.end()]
        if not any(unit.name in before for unit in units):
            try:
                self._build((replace(units[0], source=""),))
            except DoesNotBuild as fault:
                return fault
        return None


def batches_of(units: Iterable[Unit]) -> list[Batch]:
    """Enough to keep every core busy. A suite's units stay together where they fit in one."""
    groups = by_opening(dict.fromkeys(units))
    total = sum(map(len, groups.values()))
    cores = math.ceil(core_count() / 2)  # host code and kernels are built side by side
    room = max(math.ceil(total / max(cores, math.ceil(total / _MOST_UNITS))), _FEWEST_UNITS)
    apart: list[list[Unit]] = []
    shared: list[list[Unit]] = []
    for opening, group in sorted(groups.items(), key=lambda pair: -len(pair[1])):
        count = max(round(len(group) / room), 1)
        for part in (group[start::count] for start in range(count)):
            if not opening.can_share:
                apart.append(part)
            elif shared and len(least := min(shared, key=len)) + len(part) / 2 <= room:
                least += part
            else:
                shared.append(part)
    return [*map(tuple, (*shared, *apart))]


def _own_errors(units: Batch, error: DoesNotBuild) -> Iterator[tuple[Unit, DoesNotBuild]]:
    """Of the units whose lines hold an error or instantiate one, or whose symbols are missing."""
    passages: list[str] = []
    for line in error.log.splitlines(keepends=True):
        # g++ says what needed a template before the error in it, and Clang afterwards.
        is_pending = passages and "required from" in passages[-1] and "error: " not in passages[-1]
        if not passages or (_CONTEXT.search(line) and not is_pending):
            passages.append("")
        passages[-1] += line
    for unit in units:
        own = rf"{unit.name}:.*(?:error: |required from here|requested here|called by)"
        own = rf"in function `[^\n']*{unit.name}" if error.linking else own
        if log := "".join(each for each in passages if re.search(own, each)):
            yield unit, DoesNotBuild(log.strip(), linking=error.linking)


def _is_unclosed(unit: Unit) -> bool:
    """Such a unit makes errors in those that follow it."""
    tokens = tokenize(unit.source)
    pairs = ("()", "[]", "{}")
    is_unpaired = any(
        tokens.count(left) != tokens.count(right) for left, right in map(tuple, pairs)
    )
    return is_unpaired or unit.source.count("/*") > unit.source.count("*/")


def _without(units: Batch, others: Iterable[Unit]) -> Batch:
    left_out = set(others)
    return tuple(unit for unit in units if unit not in left_out)


def _halves(items: Sequence[_Item]) -> tuple[Sequence[_Item], Sequence[_Item]]:
    return items[: len(items) // 2], items[len(items) // 2 :]
