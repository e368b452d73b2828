"""The checks that are linked or run, and the sample calls that they and the skeletons make."""

from syclspec.checks.runtime.check import TRIAL_HEADER, Derivation, Obstacle, RuntimeCheck
from syclspec.checks.runtime.deriver import Deriver
from syclspec.checks.runtime.linking import LINK_PRELUDE
from syclspec.checks.runtime.sample_call import Inputs, NoSample, NumberUse, SampleCall

__all__ = [
    "LINK_PRELUDE",
    "TRIAL_HEADER",
    "Derivation",
    "Deriver",
    "Inputs",
    "NoSample",
    "NumberUse",
    "Obstacle",
    "RuntimeCheck",
    "SampleCall",
]
