"""What conformance tests are written with. See docs/writing-tests.md."""

from typing import TYPE_CHECKING

from syclspec.conformance.building.arguments import numpy_type
from syclspec.conformance.device import Device
from syclspec.conformance.plugin.assertions import expect, raises, unsupported, untested
from syclspec.conformance.plugin.markers import covers, environments, needs, optimisation, timed
from syclspec.conformance.plugin.suite import Suite
from syclspec.conformance.verdicts import SyclError

if TYPE_CHECKING:
    from ml_dtypes import bfloat16
else:

    def __getattr__(name: str) -> object:
        if name != "bfloat16":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return numpy_type(name)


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
