"""Checks that are counted, so that a test that compared nothing is no pass."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from syclspec.conformance.comparison import Bounds, compare, describe, show
from syclspec.conformance.verdicts import Mismatch, SyclError, Unsupported, Untested

_ERRORS = (
    *("success", "runtime", "kernel", "accessor", "nd_range", "event", "kernel_argument", "build"),
    *("invalid", "memory_allocation", "platform", "profiling", "feature_not_supported"),
    *("kernel_not_supported", "backend_mismatch"),
)


@dataclass
class ValueCount:
    values: int = 0


tally = ValueCount()  # of the running test


def expect(
    actual: Any,
    expected: Any,
    /,
    *,
    ulp: Any = None,
    rtol: Any = None,
    atol: Any = None,
    **inputs: Any,
) -> None:
    """Compare numbers or arrays. `expected` is broadcast to `actual`.

    With no bound they must be the same: NaN equals NaN, and -0.0 differs from 0.0. Otherwise each
    must be within one of the bounds. A failure shows each of `inputs` at the place of the mismatch.
    """
    __tracebackhide__ = True
    is_approx = type(expected).__name__.startswith("Approx")
    tally.values += np.size(actual) or (not is_approx and np.size(expected) > 0)
    if not is_approx:
        compare(actual, expected, Bounds(ulp, rtol, atol), inputs)
    elif expected != actual:
        raise Mismatch(f"Got {show(actual)}, but expected {expected}.", describe(inputs))


@contextmanager
def raises(code: str) -> Iterator[None]:
    """Expect a `sycl::exception` whose `errc` has this name, such as "invalid"."""
    __tracebackhide__ = True
    name = code.rpartition("::")[2]
    if not (name in _ERRORS or name.isdecimal()):
        raise ValueError(f"`{code}` is no sycl::errc. They are: {', '.join(_ERRORS)}.")
    try:
        yield
    except SyclError as error:
        tally.values += 1
        if error.code != name:
            raise Mismatch(f"Expected errc::{name}. {error}", reason="wrong-errc") from None
    else:
        tally.values += 1
        message = f"Expected a sycl::exception with errc::{name}, but nothing was thrown."
        raise Mismatch(message, reason="does-not-throw")


def untested(reason: str = "This test is not written yet.") -> NoReturn:
    """End the test as `untested`: it is not written yet, or no test can exist."""
    raise Untested(reason)


def unsupported(reason: str) -> NoReturn:
    """End the test as `unsupported`: the device lacks something that it needs."""
    raise Unsupported(reason)
