"""The exceptions that end a test with an outcome."""

from typing import ClassVar

from syclspec.model import Outcome


class Verdict(Exception):
    outcome: ClassVar[Outcome]


class Untested(Verdict):
    outcome = Outcome.UNTESTED


class Unsupported(Verdict):
    outcome = Outcome.UNSUPPORTED


class Inconclusive(Verdict):
    outcome = Outcome.INCONCLUSIVE


class DoesNotBuild(Inconclusive):
    def __init__(self, log: str, *, linking: bool = False) -> None:
        super().__init__(f"The test's C++ does not {'link' if linking else 'compile'}:\n{log}")
        self.log = log
        self.linking = linking


class Crash(Verdict):
    """The process that ran the SYCL code died or hung."""

    outcome = Outcome.FAIL


class Mismatch(AssertionError):
    def __init__(self, message: str, inputs: str = "") -> None:
        super().__init__(message + (f"\nInputs: {inputs}" if inputs else ""))
        self.message = message
        self.inputs = inputs


class SyclError(Exception):
    """The C++ threw. `code` names the `sycl::errc`, or is None for another kind of exception."""

    def __init__(self, code: str | None, message: str) -> None:
        kind = f"sycl::exception with errc::{code}" if code else "an exception"
        super().__init__(f"The code threw {kind}: {message.rstrip().removesuffix('.')}.")
        self.code = code
        self.message = message
