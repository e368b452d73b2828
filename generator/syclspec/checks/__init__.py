"""Declarations to sample calls and compile-time checks, as C++ text. Runs no compiler."""

from syclspec.checks.calls import WrittenCall
from syclspec.checks.check import HELPERS, PRELUDE, Check, Expect, Role
from syclspec.checks.probe import Depth, Probe
from syclspec.checks.prober import Prober
from syclspec.checks.reasons import ReasonCode
from syclspec.checks.samples import Binding, Sample

__all__ = [
    "HELPERS",
    "PRELUDE",
    "Binding",
    "Check",
    "Depth",
    "Expect",
    "Probe",
    "Prober",
    "ReasonCode",
    "Role",
    "Sample",
    "WrittenCall",
]
