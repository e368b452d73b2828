"""Comparisons that are counted, so that a test that compared nothing is no pass."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from syclspec.conformance.verdicts import Mismatch, SyclError, Unsupported, Untested


@dataclass
class Tally:
    values: int = 0


tally = Tally()  # of the running test


def expect(actual: Any, expected: Any, /, **inputs: Any) -> None:
    """Compare numbers or arrays exactly; NaN equals NaN. `expected` is broadcast to `actual`.

    A failure shows the first mismatch, and each of `inputs` at that place.
    """
    __tracebackhide__ = True
    actual, expected = np.asarray(actual), np.asarray(expected)
    try:
        if expected.size and not actual.size:
            raise ValueError  # broadcasting would let an empty result match any one value
        expected = np.broadcast_to(expected, actual.shape)
    except ValueError:
        tally.values += 1
        message = f"Got {_show(actual)} of shape {actual.shape}, but expected {_show(expected)}."
        raise Mismatch(message, describe(inputs)) from None
    tally.values += actual.size
    wrong = np.asarray(actual != expected)
    if actual.dtype.kind == "f" and expected.dtype.kind == "f":
        wrong &= ~(np.isnan(actual) & np.isnan(expected))
    if not wrong.any():
        return
    place = tuple(int(n) for n in np.unravel_index(wrong.argmax(), wrong.shape))
    message = f"Got {_show(actual[place])}, but expected {_show(expected[place])}"
    if place:
        message += f", at {list(place)}; {wrong.sum():,} of {wrong.size:,} values differ"
    there = {name: _at(value, wrong.shape, place) for name, value in inputs.items()}
    raise Mismatch(f"{message}.", describe(there))


@contextmanager
def raises(code: str) -> Iterator[None]:
    """Expect a `sycl::exception` whose `errc` has this name, such as "invalid"."""
    __tracebackhide__ = True
    name = code.rpartition("::")[2]
    try:
        yield
    except SyclError as error:
        tally.values += 1
        if error.code != name:
            raise Mismatch(f"Expected errc::{name}. {error}") from None
    else:
        tally.values += 1
        raise Mismatch(f"Expected a sycl::exception with errc::{name}, but nothing was thrown.")


def untested(reason: str = "This test is not written yet.") -> NoReturn:
    """End the test as `untested`: it is not written yet, or no test can exist."""
    raise Untested(reason)


def unsupported(reason: str) -> NoReturn:
    """End the test as `unsupported`: the device lacks something that it needs."""
    raise Unsupported(reason)


def describe(inputs: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={_show(value)}" for name, value in inputs.items())


def _at(value: Any, shape: tuple[int, ...], place: tuple[int, ...]) -> Any:
    try:
        return np.broadcast_to(value, shape)[place] if np.ndim(value) else value
    except ValueError:
        return value


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return " ".join(np.array2string(value, threshold=12, separator=", ").split())
    if isinstance(value, np.unsignedinteger) and value > 255:
        return f"{value} ({int(value):#x})"
    return repr(value.item() if isinstance(value, np.generic | np.ndarray) else value)
