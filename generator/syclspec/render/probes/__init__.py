"""Declarations to sample calls and compile-time checks, as C++ text. Runs no compiler."""

from syclspec.render.probes.calls import Call
from syclspec.render.probes.checks import PRELUDE, Check, Depth, Probe, Role
from syclspec.render.probes.prober import Prober
from syclspec.render.probes.samples import Binding, Sample

__all__ = ["PRELUDE", "Binding", "Call", "Check", "Depth", "Probe", "Prober", "Role", "Sample"]
