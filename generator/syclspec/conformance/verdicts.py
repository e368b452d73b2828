"""The exceptions that end a test with an outcome."""

from typing import ClassVar

from syclspec.model import Outcome


class Verdict(Exception):
    outcome: ClassVar[Outcome]
    reason: str  # the result's code

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason or self.reason


class Untested(Verdict):
    outcome, reason = Outcome.UNTESTED, "not-written"


class Unsupported(Verdict):
    outcome, reason = Outcome.UNSUPPORTED, "need-not-met"


class Inconclusive(Verdict):
    """Something around the test's code went wrong, so a part of the job was not done."""

    outcome, reason = Outcome.INCONCLUSIVE, "could-not-run"


class BrokenTest(Inconclusive):
    """The test itself is at fault."""

    reason = "broken-test"
    origin = ""  # "file:line", if that is not the test's own


class DoesNotBuild(BrokenTest):
    def __init__(
        self, log: str, *, linking: bool = False, crashed: bool = False, origin: str = ""
    ) -> None:
        verb = "link" if linking else "compile"
        super().__init__(f"The test's C++ does not {verb}:\n{log}", f"does-not-{verb}")
        self.log = log
        self.linking = linking
        self.crashed = crashed  # the compiler gave no answer
        self.origin = origin


class Crash(Verdict):
    """The process that ran the SYCL code died or hung."""

    outcome, reason = Outcome.FAIL, "crash"


class Mismatch(AssertionError):
    def __init__(self, message: str, inputs: str = "", reason: str = "wrong-value") -> None:
        super().__init__(message + (f"\nInputs: {inputs}" if inputs else ""))
        self.message = message
        self.inputs = inputs
        self.reason = reason


class SyclError(Exception):
    """The C++ threw. `code` names the `sycl::errc`, or is None for another kind of exception."""

    def __init__(self, code: str | None, message: str) -> None:
        kind = f"sycl::exception with errc::{code}" if code else "an exception"
        super().__init__(f"The code threw {kind}: {message.rstrip().removesuffix('.')}.")
        self.code = code
        self.message = message
