"""What conformance tests are written with. See docs/writing-tests.md."""

from ml_dtypes import bfloat16

from syclspec.conformance.device import Device
from syclspec.conformance.plugin.assertions import expect, raises, unsupported, untested
from syclspec.conformance.plugin.markers import covers, environments, needs, optimisation, timed
from syclspec.conformance.plugin.suite import Suite
from syclspec.conformance.verdicts import SyclError

__all__ = [
    "Device",
    "Suite",
    "SyclError",
    "bfloat16",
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
