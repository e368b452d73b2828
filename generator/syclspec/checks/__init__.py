"""Declarations to sample calls and compile-time checks, as C++ text. Runs no compiler."""

from syclspec.checks.calls import Call
from syclspec.checks.probe import PRELUDE, Check, Depth, Probe, Role
from syclspec.checks.prober import Prober
from syclspec.checks.samples import Binding, Sample

__all__ = ["PRELUDE", "Binding", "Call", "Check", "Depth", "Probe", "Prober", "Role", "Sample"]
