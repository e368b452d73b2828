"""What conformance tests are written with. See docs/writing-tests.md."""

from syclspec.conformance.checks import expect, raises, unsupported, untested
from syclspec.conformance.lab import Device
from syclspec.conformance.markers import covers, environments, needs, optimisation, timed
from syclspec.conformance.snippets import Suite
from syclspec.conformance.verdicts import SyclError

__all__ = [
    "Device",
    "Suite",
    "SyclError",
    "covers",
    "environments",
    "expect",
    "needs",
    "optimisation",
    "raises",
    "timed",
    "unsupported",
    "untested",
]
